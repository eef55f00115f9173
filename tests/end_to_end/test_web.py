"""The visitors' and the staff's pages, in a real browser at a phone's size, and what the server must withstand."""

import http.client
import json
import os
import re
import shutil
import socket
import threading
import time
from datetime import date, timedelta

import cv2
import numpy as np
import pytest
from conftest import ONLY_THE_INPUT, level_db, osc_message, wait_until
from relay import Relay
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

CAPTION = "<img src=x onerror=alert(1)> & «starlings»"
SHOW = f"""kind = "show"
version = 2
kiosk = true
home_after = 1
scene = [{{ name = "<b>first</b>", caption = "{CAPTION}" }}, {{ preset = "glass" }}]"""


@pytest.fixture
def site(rig):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (rig.folder / "show.toml").write_text(SHOW)

    def serve(*arguments, source="show.toml", api="none"):
        (rig.folder / "status.json").unlink(missing_ok=True)
        return rig.play(source, f"--web={port}", f"--audio-api={api}", "--midi-api=none",
                        *(arguments or ["--headless"]))

    def ask(path, body=None, key=None, address="127.0.0.1", **headers):
        line = http.client.HTTPConnection("127.0.0.1", port, timeout=5, source_address=(address, 0))
        line.request("GET" if body is None else "POST", path, body,
                     {**({"Authorization": f"Bearer {key}"} if key else {}), **headers})
        answer = line.getresponse()
        return answer.status, answer.read()

    rig.web_port, rig.url, rig.serve, rig.ask = port, f"http://127.0.0.1:{port}/", serve, ask
    rig.key = lambda: (rig.folder / "config/flocksong/web-key").read_text().strip()
    rig.order = lambda **words: ask("/api/staff", json.dumps(words), rig.key())
    return rig


@pytest.fixture
def phone(site):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-sync",
                 "disable-component-update", "disable-dev-shm-usage", f"user-data-dir={site.folder}/browser",
                 "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*", *["no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument("--" + flag)
    options.add_experimental_option("mobileEmulation",
                                    {"deviceMetrics": {"width": 390, "height": 780, "pixelRatio": 1}})
    browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    browser.part = lambda selector: browser.find_element("css selector", selector)
    browser.touch = lambda kind, *places: browser.execute_cdp_cmd(
        "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in places]})
    browser.keep = lambda name: browser.save_screenshot(str(site.folder / f"{name}.png"))
    yield browser
    browser.quit()


def steps(site):
    return [line for line in site.lines("take.jsonl") if "swarm" in line]


def test_a_touch_frightens_birds_a_caption_stays_text_and_the_page_outlives_a_restart(site, phone):
    program = site.serve("--headless", "--save-take=take.jsonl")
    phone.get(site.url)
    wait_until(lambda: phone.part("#caption").text == CAPTION)
    assert not phone.find_elements("css selector", "img") and not any(step["swarm"]["fear"] for step in steps(site))
    x, y, *_ = max(steps(site)[-1]["flocks"], key=lambda flock: flock["count"])["centroid"]
    phone.touch("touchStart", (390 * x / 1920, 780 * y / 1080))
    wait_until(lambda: steps(site)[-1]["swarm"]["fear"] > 0.02)
    phone.keep("visitors")
    assert steps(site)[-1]["visitors"][0]["position"] == pytest.approx([x, y], abs=6)
    assert (cv2.imread(str(site.folder / "visitors.png"))[:600].min(2) > 200).sum() > 500
    phone.touch("touchEnd")
    wait_until(lambda: "visitors" not in steps(site)[-1])

    site.kill(program)
    wait_until(lambda: "Looking for" in phone.part("#caption").text)
    site.serve()
    wait_until(lambda: phone.part("#caption").text == CAPTION)
    phone.touch("touchStart", (100, 100), (300, 500))
    wait_until(lambda: site.status()["visitors"] == 2)


def test_the_staffs_page_needs_its_key_sets_the_level_and_keeps_it_through_a_power_cut(site, phone):
    program = site.serve("--headless", "--record=live.wav", "--save-take=take.jsonl")

    def says(headline):
        wait_until(lambda: headline in phone.part("h1").text)

    phone.get(site.url + "staff#" + "0" * 32)
    says("key is wrong")
    assert not phone.part("#close").is_enabled()
    phone.get(site.url + "staff#" + site.key())
    says("All is well")
    assert phone.part("#scene option").text == "<b>first</b>"
    assert phone.execute_script("return document.documentElement.scrollWidth") <= 390
    phone.keep("well")
    track = phone.part('[data-key="staff.level"]').rect
    phone.touch("touchStart", (track["x"] + 0.6 * track["width"], track["y"] + track["height"] / 2))
    phone.touch("touchEnd")
    level = wait_until(lambda: site.status()["staff"]["level"])
    assert -22 < level < -18
    phone.part("#scene option:last-child").click()
    wait_until(lambda: site.status()["scene"] == "glass")
    time.sleep(2.5)
    phone.part('[data-key="staff.mute"]').click()
    says("Muted")
    for summary in phone.find_elements("css selector", "summary"):
        summary.click()
    assert "the staff have muted it" in phone.part("#events").text
    assert phone.part("#events").text.count(f"set its level to {level:.0f} dB") == 1
    phone.keep("muted")
    phone.part("#gestures button:nth-child(2)").click()
    wait_until(lambda: any(line.get("do") == "scatter" for line in site.lines("take.jsonl")))
    phone.part('[data-key="macro.2"]').send_keys(webdriver.Keys.END)
    wait_until(lambda: site.values("macro.2")[-1:] == [1])
    phone.execute_script("scrollTo(0, 0)")
    for testing in (1, 0):
        phone.part('[data-key="master.speaker_test"]').click()
        wait_until(lambda: site.values("master.speaker_test")[-1:] == [testing])
        wait_until(lambda: phone.part('[data-key="master.speaker_test"]').get_attribute("aria-pressed")
                   == ["false", "true"][testing])
    phone.part("#close").click()
    says("Closed by staff")
    site.kill(program)

    says("lost the piece")
    phone.keep("lost")
    site.flocksong("render", "take.jsonl", "--set=staff.level=0", "-o", "full.wav")
    muted_at = int(48000 * next(line["t"] for line in site.lines("take.jsonl") if "staff.mute" in line.get("set", {})))
    live, full = (site.sound(name)[muted_at - 48000:muted_at] for name in ("live.wav", "full.wav"))
    assert level_db(live) - level_db(full) == pytest.approx(level, abs=0.3)

    program = site.serve("--headless", "--record=again.wav")
    says("Closed by staff")
    assert site.status()["staff"] == {"level": level, "mute": True, "closed": True} and site.status()["healthy"]
    phone.part("#open").click()
    says("Muted")
    assert not site.sound("again.wav").any()
    phone.part('[data-key="staff.mute"]').click()
    says("All is well")
    wait_until(lambda: site.status()["level_db"] > -60)


def test_the_page_never_sends_the_key_and_what_is_overheard_is_useless(site, phone):
    site.serve()
    with Relay(site.web_port) as relay:
        phone.get(relay.url + "staff#" + site.key())
        wait_until(lambda: "All is well" in phone.part("h1").text)
        for headline in ("Muted", "All is well"):
            phone.part('[data-key="staff.mute"]').click()
            wait_until(lambda: headline in phone.part("h1").text)
        heard = [request for request in relay.heard if request[1] == "/api/staff"]
        assert site.key() not in repr(relay.heard) and sum(method == "POST" for method, *_ in heard) >= 2
        for method, path, headers, body in heard:
            altered = {**headers, "Content-Length": "14"}
            assert relay.send(method, path, headers, body)[0] == 401
            assert relay.send("POST", path, altered, b'{"open":false}')[0] == 401
        relay.shutdown()
    assert json.loads(site.ask("/api/status", key=site.key())[1])["staff"] == {"level": 0, "mute": False, "closed": False}


def test_the_key_is_private_and_all_else_is_refused_without_it(site):
    site.serve(source="dusk")
    key = site.key()
    assert re.fullmatch("[0-9a-f]{32}", key) and key not in site.log() + json.dumps(site.status())
    assert (site.folder / "config/flocksong/web-key").stat().st_mode & 0o777 == 0o600
    assert f"{site.url}staff#{key}" in site.flocksong("web-link", site.web_port).stdout
    assert json.loads(site.ask("/api/status", key=key)[1]).keys() == site.status().keys()
    for path, body in [("/api/status", None), ("/api/staff", None), ("/api/staff", '{"open":false}'),
                       ("/../web-key", None), ("/dusk", None)]:
        assert {site.ask(path, body, wrong)[0] for wrong in (None, key[:-1], key + "0", "x" * 32)} == {401}
    assert site.ask("/api/status", key=key, Origin="http://elsewhere.example")[0] == 403
    assert site.ask("/api/touch", "a 0.5 0.5", Host="elsewhere.example", Origin="http://elsewhere.example")[0] == 403
    for words in [dict(set="grain.sample", value=1), dict(set="master.level", value=12), dict(do="panic"),
                  dict(scene=-1), dict(set=[])]:
        assert site.order(**words)[0] == 400
    assert site.order(set="staff.level", value=1e99)[0] == 200
    assert json.loads(site.ask("/api/status", key=key)[1])["staff"]["level"] == 6
    assert [site.ask("/api/touch", body)[0] for body in ("a nan 0", "a 1", "", "x" * 2000)] == [400, 400, 400, 413]
    fingers = [site.ask("/api/touch", f"{finger} 0 0", address="127.0.0.9")[0] for finger in "abcd"]
    taps = [site.ask("/api/touch", f"{tap}{place}", address="127.0.0.8")[0] for tap in "abcd" for place in (" 0 0", "")]
    assert fingers == taps[::2] == [200, 200, 200, 400]
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", site.web_port))
    done = site.flocksong(f"--web={site.web_port}", "--headless", "--audio-api=none", check=False)
    assert done.returncode == 1 and "in use" in done.stderr

    site.order(open=False)
    wait_until(lambda: not site.status()["open"] and site.status()["level_db"] < -100)
    site.flocksong("web-link", site.web_port, "--new-key")
    assert site.key() != key


def test_no_undo_take_or_scene_overrules_the_staff_and_the_page_owns_up_to_a_failed_save(site):
    def headline():
        return json.loads(site.ask("/api/staff", key=site.key())[1])["headline"]

    saved = site.folder / f"config/flocksong/staff/presets-{site.web_port}.json"
    program = site.serve("--headless", "--save-take=take.jsonl", source="dusk")
    site.order(set="staff.level", value=-6)
    site.osc("staff/mute", "i", 1)
    site.osc("do/undo")
    wait_until(lambda: json.loads(saved.read_text())["mute"])
    assert headline() == "Muted"
    site.order(set="staff.level", value=-20)
    site.stop(program)
    assert site.serve("--headless", "--record=again.wav", source="take.jsonl").wait(30) == 0
    assert not site.sound("again.wav").any()

    site.serve(source="dusk")
    site.order(open=False)
    wait_until(lambda: site.order(set="master.speaker_test", value=0) and not site.status()["open"])
    assert b"Press Open now" in site.order(set="master.speaker_test", value=1)[1]
    saved.unlink()
    saved.mkdir()
    site.order(open=True)
    assert "not saved" in headline()
    (site.folder / "bad.toml").write_text('kind = "show"\n[[scene]]\nstaff.mute = false')
    assert "the staff's alone" in site.flocksong("check", "bad.toml", check=False).stderr


def test_each_show_keeps_its_own_staff_settings_and_starts_from_release_2s(site):
    def level_of(show, port, new_level=None):
        (site.folder / "status.json").unlink(missing_ok=True)
        program = site.play(show, f"--web={port}", "--headless", "--audio-api=none")
        found = site.status()["staff"]
        if new_level:
            site.osc("staff/level", "f", new_level)
            wait_until(lambda: f"its level to {new_level} dB" in site.log())
        site.stop(program)
        assert found["mute"] and found["closed"]
        return found["level"]

    for room in ("east", "west"):
        (site.folder / room).mkdir()
        (site.folder / room / "show.toml").write_text(SHOW)
    old = site.folder / "config/flocksong/staff.json"
    old.parent.mkdir(parents=True)
    old.write_text('{"closed":true,"level":-5.0,"mute":true,"open_until":0}\n')
    with socket.create_server(("127.0.0.1", 0)) as probe:
        ports = site.web_port, probe.getsockname()[1]
    assert level_of("east/show.toml", ports[0], -11) == level_of("west/show.toml", ports[0], -22) == -5
    assert level_of("west/../east/show.toml", ports[1], -33) == -11
    assert [level_of("east/show.toml", ports[0]), level_of("west/show.toml", ports[0])] == [-11, -22]


def test_no_osc_from_another_machine_changes_a_kiosk_but_its_visitors_come(site):
    def stored():
        return {path: path.read_bytes() for path in site.folder.glob("config/**/*") if path.is_file()}

    site.serve("--headless", "--save-take=take.jsonl", "--osc-allow=127.0.0.4/31", "--set=visitors.timeout=600")
    site.order(set="staff.level", value=-6)
    before, lines = stored(), len(site.lines("take.jsonl"))
    keys = [row["key"].replace(".", "/") for row in json.loads(site.flocksong("params", "--json").stdout)]
    others = ["preset", "note", "pointer", "do/*", "hit/*", "do/panic", "do/fade_out", "*", "*/*"]
    for values in ([0], [1], [60, 1]):
        site.send_from("127.0.0.2", *[osc_message("/flocksong/" + path, *values) for path in keys + others])
        time.sleep(0.1)
    site.send_from("127.0.0.2", *[osc_message("/flocksong/visitor", index, 0.5, 0.5) for index in range(64)])
    wait_until(lambda: site.status()["visitors"] == 32)
    assert site.ask("/api/touch", "a 0.5 0.5", address="127.0.0.3")[0] == 200
    assert all("swarm" in line for line in site.lines("take.jsonl")[lines + 2:]) and stored() == before
    assert re.search(r"from 127.0.0.2 ignored: .*--osc-allow", site.log())
    site.send_from("127.0.0.5", osc_message("/flocksong/staff/mute", 1))
    wait_until(lambda: site.status()["staff"] == {"level": -6, "mute": True, "closed": False})


@pytest.mark.parametrize("arguments, obeyed", [
    ("dusk", True), ("dusk --web=localhost:{}", True), ("dusk --web=127.0.0.3:{}", False), ("show.toml", False),
    ("dusk --osc-allow=127.0.0.9", False), ("allowing.toml", True)])
def test_another_machine_is_obeyed_unless_the_public_is_invited(site, arguments, obeyed):
    (site.folder / "allowing.toml").write_text(SHOW + '\ndevices.osc_allow = ["10.0.0.0/8", "127.0.0.2"]')
    site.play(*arguments.format(site.web_port).split(), "--headless", "--audio-api=none")
    site.send_from("127.0.0.2", osc_message("/flocksong/staff/level", -9), osc_message("/flocksong/visitor", 1, 0, 0))
    assert (wait_until(lambda: (status := site.status())["visitors"] and status)["staff"]["level"] == -9) == obeyed


def test_staff_open_a_show_outside_its_hours(site):
    closed = f"closed = [{date.today()}, {date.today() + timedelta(1)}]"
    (site.folder / "show.toml").write_text(f'{SHOW}\n[hours]\ndaily = "10:00-18:00"\n{closed}')
    site.serve()
    assert json.loads(site.ask("/api/staff", key=site.key())[1])["headline"] == "Closed"
    site.order(open=True)
    wait_until(lambda: b"Opened by staff until" in site.ask("/api/staff", key=site.key())[1])
    wait_until(lambda: site.status()["level_db"] > -40)


def test_nothing_is_recorded_while_it_is_closed_and_the_take_has_the_input_of_each_opening(site):
    def after(seconds):
        began_s = site.status()["seconds"]
        wait_until(lambda: site.status()["seconds"] > began_s + seconds)
        return sum(path.stat().st_size for path in site.folder.glob("**/*.wav"))

    site.jackd()
    site.start("jack_metro", "-n", "metro", "-b", 600, "-f", 1250, "-D", 80)
    wait_until(lambda: any("metro" in port for port in site.ports()))
    program = site.serve(*ONLY_THE_INPUT, "--audio-in=metro", "--record=live.wav", "--save-take=take.jsonl",
                         source="dusk", api="jack")
    site.wait_for_sound()
    site.order(open=False)
    closed = after(2.5)
    assert after(2.5) == closed
    site.order(open=True)
    assert after(2.5) > closed
    site.stop(program)
    site.flocksong("render", "take.jsonl", "-o", "again.wav")
    live, again = site.sound("live.wav"), site.sound("again.wav")
    assert len(again) - len(live) > 2.5 * 48000 and len(list(site.folder.glob("take.samples/input-*"))) == 2
    assert level_db(live[-144000:]) > -60 and np.array_equal(live[-144000:], again[-144000:])


def test_64_phones_with_some_that_stall_and_one_that_floods_cost_no_dropout(site):
    # The sound has no real-time priority here, and shares its cores with the phones. 256 frames are then too few.
    site.jackd(frames=1024)
    site.serve("--headless", source="dusk", api="jack")
    site.wait_for_sound()
    ending, statuses = time.monotonic() + 6, {}

    def connect(number):
        return socket.create_connection(("127.0.0.1", site.web_port), 5, (f"127.0.0.{number}", 0))

    def stand_back():
        """Real phones have processors of their own."""
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)

    def visit(number):
        stand_back()
        line = http.client.HTTPConnection("127.0.0.1", site.web_port, timeout=5,
                                          source_address=(f"127.0.0.{number}", 0))
        while time.monotonic() < ending:
            for request in (("GET", "/api/birds"), ("POST", "/api/touch", f"a {number / 70} {time.monotonic() % 1}")):
                line.request(*request)
                answer = line.getresponse()
                statuses.setdefault(number, set()).add(answer.status if answer.read() or request[0] == "POST" else 0)
            time.sleep(0.07)

    def flood():
        stand_back()
        line = connect(200)
        while time.monotonic() < ending:
            line.sendall(b"GET /api/birds HTTP/1.1\r\nHost: a\r\n\r\n" * 50)
            statuses.setdefault(200, set()).update(map(int, re.findall(rb"HTTP/1.1 (\d+)", line.recv(1 << 20))))

    # Half a request, half a body, and answers that are never read. Together they pass the limit of connections.
    stalled = [connect(100 + index % 8) for index in range(600)]
    for index, line in enumerate(stalled[300:]):
        line.sendall([b"GET / HT", b"POST /api/touch HTTP/1.1\r\nContent-Length: 9\r\n\r\na",
                      b"GET /staff.js HTTP/1.1\r\n\r\n" * 99][index % 3])
    dropouts = site.status()["dropouts"]
    threads = [threading.Thread(target=visit, args=(number,)) for number in range(2, 66)]
    threads.append(threading.Thread(target=flood))
    for thread in threads:
        thread.start()
    slowest, most = 0, 0
    while time.monotonic() < ending:
        began = time.monotonic()
        most = max(most, json.loads(site.ask("/api/staff", key=site.key())[1])["visitors"])
        slowest = max(slowest, time.monotonic() - began)
        time.sleep(0.1)
    for thread in threads:
        thread.join()
    site.wait_for_sound()
    print(f"the staff waited {slowest:.3f} s at most")
    assert slowest < 1 and most == 64 and site.status()["dropouts"] == dropouts and site.status()["healthy"]
    assert 429 in statuses.pop(200) and list(statuses.values()) == [{200}] * 64


def test_the_kiosk_shows_a_code_that_a_camera_reads_and_takes_touches(site, desk):
    desk.env["SDL_MOUSE_TOUCH_EVENTS"] = "1"  # Xvfb has no touch screen, so SDL makes the mouse one.
    site.serve("--set=view.qr=true", "--set=visitors.role=lure", "--save-take=take.jsonl")

    def scan():
        cv2.imwrite(str(site.folder / "kiosk.png"), desk.picture()[..., ::-1].astype(np.uint8))
        return site.run("zbarimg", "--quiet", "--raw", "--nodbus", "kiosk.png", check=False).stdout.strip()

    assert wait_until(scan) == site.url
    desk.xdo("mousemove", 320, 310, "mousedown", 1)
    time.sleep(1.5)
    assert scan() and steps(site)[-1]["visitors"][0]["position"] == pytest.approx([480, 540], abs=5)
    desk.xdo("mouseup", 1)
    wait_until(lambda: site.status()["visitors"] == 0)
