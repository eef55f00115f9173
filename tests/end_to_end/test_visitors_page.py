"""The visitors' page, on a network that fails."""

import time

import cv2
import numpy as np
import pytest
from conftest import osc_message, wait_until
from relay import DROP, SIGN_IN_PAGE
from web import CAPTION, steps


def says(phone, words):
    wait_until(lambda: words in phone.part("#caption").text)


def opened(phone):
    phone.get(phone.relay.url)
    says(phone, CAPTION)


def test_a_touch_frightens_birds_a_caption_stays_text_and_the_page_outlives_a_restart(site, phone):
    program = site.serve("--headless", "--save-take=take.jsonl")
    phone.get(phone.relay.url)
    wait_until(lambda: phone.part("#caption").text == CAPTION)
    assert not phone.find_elements("css selector", "img") and not any(step["swarm"]["fear"] for step in steps(site))
    x, y, *_ = max(steps(site)[-1]["flocks"], key=lambda flock: flock["count"])["centroid"]
    phone.touch("touchStart", (390 * x / 1920, 390 + 390 * (y - 540) / 1920))
    wait_until(lambda: steps(site)[-1]["swarm"]["fear"] > 0.02)
    phone.keep("visitors")
    assert steps(site)[-1]["visitors"][0]["position"] == pytest.approx([x, y], abs=8)
    assert (cv2.imread(str(site.folder / "visitors.png"))[:600].min(2) > 200).sum() > 300
    phone.touch("touchEnd")
    wait_until(lambda: "visitors" not in steps(site)[-1])

    site.kill(program)
    wait_until(lambda: "Looking for" in phone.part("#caption").text)
    site.serve()
    wait_until(lambda: phone.part("#caption").text == CAPTION)
    phone.touch("touchStart", (100, 100), (300, 500))
    wait_until(lambda: site.status()["visitors"] == 2)


def test_the_page_outlives_a_sign_in_page_and_owns_up_to_a_touch_that_is_not_taken(site, phone):
    site.serve("--headless", "--set=visitors.timeout=600")
    opened(phone)
    phone.relay.meddle = lambda *request: SIGN_IN_PAGE
    says(phone, "Looking for")
    for answer in (SIGN_IN_PAGE, DROP):
        phone.relay.meddle = lambda method, *rest: answer if method == "POST" else None
        says(phone, CAPTION)
        phone.touch("touchStart", (200, 400))
        says(phone, "did not get through")
        phone.touch("touchEnd")
    phone.relay.meddle = lambda *request: None
    for number in range(64):
        site.send_from(f"127.0.1.{number + 1}", osc_message("/flocksong/visitor", 1, 0.5, 0.5))
    wait_until(lambda: site.status()["visitors"] == 64)
    phone.touch("touchStart", (200, 400))
    says(phone, "full")
    phone.touch("touchEnd")
    site.order(open=False)
    says(phone, "The piece is closed")


def test_quick_taps_are_all_taken_and_a_hidden_page_lifts_its_finger(site, phone):
    site.serve("--headless", "--save-take=take.jsonl")
    opened(phone)
    for _ in range(20):
        phone.touch("touchStart", (200, 400))
        phone.touch("touchEnd")
        time.sleep(0.15)
    wait_until(lambda: len({each["id"] for step in steps(site) for each in step.get("visitors", [])}) == 20)
    wait_until(lambda: site.status()["visitors"] == 0)
    phone.touch("touchStart", (200, 400))
    wait_until(lambda: site.status()["visitors"] == 1)
    phone.switch_to.new_window("tab")
    wait_until(lambda: site.status()["visitors"] == 0)


@pytest.mark.parametrize("preset", ["murmuration", "falcon"])
def test_in_the_sky_the_ripple_is_on_the_birds_and_a_touch_there_frightens_them(site, phone, preset):
    site.serve("--headless", "--save-take=take.jsonl", "--set=swarm.count=1000", source=preset)
    phone.get(phone.relay.url)
    phone.execute_script("""const arc = CanvasRenderingContext2D.prototype.arc;
        CanvasRenderingContext2D.prototype.arc = function (x, y, ...rest) {
          window.ripple = [x, y];
          arc.call(this, x, y, ...rest);
        };""")
    wait_until(lambda: phone.execute_script("return window.ripple"))
    phone.keep(preset)
    x, y = phone.execute_script("return window.ripple")
    phone.touch("touchStart", (x, y))
    step = wait_until(lambda: [each for each in steps(site) if "visitors" in each and each["swarm"]["fear"]])[0]
    apart = np.subtract(step["visitors"][0]["position"], step["swarm"]["centroid"])
    assert np.linalg.norm(apart) < step["swarm"]["diameter"] / 2
