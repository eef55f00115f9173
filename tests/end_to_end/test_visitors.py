"""Visitors from real senders, and the manual's examples."""

import re
import socket
import struct

import cv2
import numpy as np
import pytest
from conftest import level_db, wait_until
from servers import ROOT

EXAMPLES = ROOT / "docs/examples"


def visitors_in(rig):
    return [step.get("visitors", []) for step in rig.lines("take.jsonl") if "swarm" in step]


def test_the_camera_script_follows_two_people_through_a_made_up_video(rig):
    video = cv2.VideoWriter(str(rig.folder / "room.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 25, (640, 360))
    random = np.random.default_rng(19)
    floor = cv2.blur(random.uniform(90, 200, (360, 640, 3)), (15, 15))
    for frame in range(100):
        picture = (floor + random.normal(0, 2, floor.shape)).astype(np.uint8)
        if 20 <= frame < 85:
            cv2.ellipse(picture, (64 + 8 * (frame - 20), 90), (18, 40), 0, 0, 360, (20, 20, 60), -1)
            cv2.ellipse(picture, (576 - 8 * (frame - 20), 270), (18, 40), 0, 0, 360, (240, 220, 30), -1)
        video.write(picture)
    video.release()
    rig.play("--headless", "--audio-api=none", "--save-take=take.jsonl")
    rig.run("/usr/bin/python3", EXAMPLES / "camera_visitors.py", rig.port, "room.avi")
    wait_until(lambda: not visitors_in(rig)[-1])
    paths = {}
    for visitor in sum(visitors_in(rig), []):
        paths.setdefault(visitor["id"], []).append(visitor["position"])
    ends = sorted([*path[0], *path[-1]] for path in paths.values())
    assert np.allclose(ends, [[192, 270, 1728, 270], [1728, 810, 192, 810]], atol=30)


def tuio_bundle(*messages):
    def padded(text):
        return text.encode() + bytes(4 - len(text) % 4)

    def packed(word, *values):
        tags = "".join("i" if isinstance(value, int) else "f" for value in values)
        body = padded("/tuio/2Dcur") + padded(",s" + tags) + padded(word) + struct.pack(">" + tags, *values)
        return struct.pack(">i", len(body)) + body

    return padded("#bundle") + bytes(8) + b"".join(packed(*message) for message in messages)


def test_the_example_show_sleeps_healthily_and_wakes_for_a_tuio_cursor(rig):
    # As it is, but always open, on loopback, quicker to sleep, and with a mirrored sensor.
    text = re.sub(r"(?s)\[hours\].*?\n\n", "", (EXAMPLES / "gallery.toml").read_text())
    text = re.sub(r"(?m)^(web|audio_in) =.*", "", text)
    text = text.replace("[[0, 0], [1, 0], [1, 1], [0, 1]]", "[[1, 0], [0, 0], [0, 1], [1, 1]]")
    (rig.folder / "show.toml").write_text(text)
    assert "2 scenes" in rig.flocksong("check", EXAMPLES / "gallery.toml").stdout
    rig.play("show.toml", "--headless", "--audio-api=none", "--set=visitors.linger=1.5", "--save-take=take.jsonl")
    wait_until(lambda: rig.status()["seconds"] > 3 and rig.status()["level_db"] < -85)
    assert rig.status()["healthy"]
    rig.osc("master/speaker_test", "i", 1)
    wait_until(lambda: rig.status()["level_db"] > -40)
    rig.osc("master/speaker_test", "i", 0)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as tracker:
        def send(x, frame, alive=(1, 7)):
            sets = [("set", session, place, 0.5, 0.0, 0.0, 0.0) for session, place in ((1, 320.0), (7, x))]
            tracker.sendto(tuio_bundle(("alive", *alive), *sets, ("fseq", frame)), ("127.0.0.1", rig.port))

        def wakes():
            # One who is nowhere must not cost the others their frame.
            send(0.25, 40)
            send(0.9, 39, ())
            return rig.status()["visitors"] == 1 and rig.status()["level_db"] > -30

        wait_until(wakes)
    assert {len(step) for step in visitors_in(rig)[-30:]} == {1}
    assert visitors_in(rig)[-1][0]["position"] == pytest.approx([1440, 540], abs=1)
    wait_until(lambda: rig.status()["visitors"] == 0)


@pytest.mark.parametrize("sleeping", ["sleep_after = 1\n[[scene]]", """[[scene]]\nvisitors.linger = 1
    link.12 = { source = "sleep", aspect = "value", target = "master.level", depth = -1 }"""], ids=["key", "link"])
def test_a_render_is_awake_unless_its_take_slept(rig, sleeping):
    def level_at_the_end(source, *more):
        rig.flocksong("render", source, "--seconds=5", *more, "-o", "out.wav")
        return level_db(rig.sound("out.wav")[-48000:])

    (rig.folder / "show.toml").write_text('kind = "show"\nversion = 2\n' + sleeping)
    rig.flocksong("show.toml", "--headless", "--audio-api=none", "--seconds=5", "--save-take=slept.jsonl")
    rig.flocksong("measure", "show.toml", "--seconds=5", "-o", "measured.jsonl")
    assert level_at_the_end("show.toml", "--save-take=rendered.jsonl") == level_at_the_end("rendered.jsonl") > -35
    assert level_at_the_end("measured.jsonl") > -35 and level_at_the_end("slept.jsonl") < -70


def test_a_kiosk_logs_what_a_sensor_gets_wrong(desk):
    (desk.folder / "show.toml").write_text('kind = "show"\nkiosk = true\nscene = [{}]')
    desk.play("show.toml", "--audio-api=none")
    desk.osc("visitor", "iff", 1, 320, 240)
    wait_until(lambda: "place is from 0 to 1" in desk.log())
