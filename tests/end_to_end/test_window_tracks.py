"""Tracking files, dropped on the real window."""

import shutil

from conftest import ROOT, level_db, wait_until
from dropping import drop

TRACKS = ROOT / "tests/data/tracks"
FIRST_MACRO = (150, 351)
SPEED = (90, 352)
BACK_TO_THE_BIRDS = (90, 378)


def test_a_dropped_export_is_heard_and_a_bad_one_changes_nothing(desk):
    program = desk.play("glass", "--audio-api=none")
    (desk.folder / "bad.csv").write_text("a,b\n1,2\n")
    drop(desk, desk.folder / "bad.csv", 800, 300)
    wait_until(lambda: "bad.csv:1: found no header" in desk.log())
    drop(desk, TRACKS / "wide-deeplabcut.csv", 800, 300)
    wait_until(lambda: desk.status()["birds"] == 6)
    assert "taken to have 30 frames a second" in desk.log()
    desk.click(*SPEED)
    desk.xdo("type", "--delay", 120, "0.1")
    desk.xdo("key", "Return")
    wait_until(lambda: desk.status()["flocks"] == 1)
    assert desk.status()["scene"] == "glass" and not desk.status()["edited"]

    desk.xdo("key", "r")
    for name in ("a.csv", "b.csv"):
        shutil.copy(TRACKS / "one-animal.csv", desk.folder / name)
    drop(desk, desk.folder / "a.csv", 800, 300, desk.folder / "b.csv")
    wait_until(lambda: "stop the recording first" in desk.log())
    began_s = desk.status()["seconds"]
    wait_until(lambda: desk.status()["seconds"] > began_s + 2)
    desk.xdo("key", "r")
    wait_until(lambda: "recorded" in desk.log())
    drop(desk, desk.folder / "a.csv", 800, 300, desk.folder / "b.csv")
    wait_until(lambda: desk.status()["birds"] == 2)
    desk.click(*BACK_TO_THE_BIRDS)
    wait_until(lambda: desk.status()["birds"] > 50)
    desk.stop(program)
    assert level_db(desk.sound(next(desk.folder.glob("flocksong-*.wav")))) > -50


def test_edits_are_still_edits_after_a_drop_and_are_kept_once(desk):
    def unsaved():
        return list(desk.folder.glob("config/flocksong/unsaved/*.toml"))

    program = desk.play("glass", "--audio-api=none")
    desk.click(*FIRST_MACRO)
    wait_until(lambda: unsaved() and unsaved()[0].read_text())
    drop(desk, TRACKS / "wide-deeplabcut.csv", 800, 300)
    wait_until(lambda: desk.status()["birds"] == 6 and desk.status()["seconds"] > 2)
    assert desk.status()["edited"]
    desk.stop(program)
    assert len(unsaved()) == 1
    assert "unsaved edits" not in desk.log()


def test_a_run_still_ends_at_its_length_after_a_drop(desk):
    program = desk.play("glass", "--audio-api=none", "--seconds=10")
    wait_until(lambda: desk.status()["seconds"] > 3)
    drop(desk, TRACKS / "wide-deeplabcut.csv", 800, 300)
    assert program.wait(60) == 0 and desk.status()["birds"] == 6 and desk.status()["seconds"] < 8
