"""Tracking files, through the command line."""

import shutil

from conftest import ROOT, level_db, wait_until

TRACKS = ROOT / "tests/data/tracks"


def refusal(rig, *words):
    run = rig.flocksong(*words, check=False)
    assert run.returncode == 2
    return run.stderr


def test_check_says_what_it_understood(rig):
    said = rig.flocksong("check", TRACKS / "wide-deeplabcut.csv", "--fps=10").stdout
    for words in ("layout   wide", "frame 'frame', x 'x'", "head", "6, and at most 6 at once: fish0", "1 s in 11 steps",
                  "10 steps a second", "2.9 px per unit"):
        assert words in said
    assert "from 2020-01-01T12:00:00.000Z" in rig.flocksong("check", TRACKS / "timestamps.csv").stdout
    assert "give --fps" in refusal(rig, "check", TRACKS / "sleap.csv")


def test_several_files_follow_the_flag_and_a_preset_among_them_is_the_source(rig):
    for name in ("a.csv", "b.csv"):
        shutil.copy(TRACKS / "one-animal.csv", rig.folder / name)
    run = rig.flocksong("measure", "--tracks", "a.csv", "b.csv", "glass")
    assert "2 animals" in run.stderr and '"preset":"glass"' in run.stdout
    assert "2 files" in rig.flocksong("check", "--tracks", "a.csv", "b.csv").stdout
    assert "2 files" in rig.flocksong("check", ".").stdout
    # As with any option, the last wins.
    assert "1 animal " in rig.flocksong("measure", "--tracks", "a.csv", "--tracks", "b.csv").stderr
    assert "--speed requires --tracks" in refusal(rig, "measure", "--speed=2")


def test_too_few_animals_make_a_sound_and_a_notice_that_names_the_key(rig):
    few = ["--tracks", TRACKS / "four-animals.csv"]
    assert "try --set flocks.minimum=4" in rig.flocksong("render", *few, "-o", "a.wav").stderr
    assert level_db(rig.sound("a.wav")) > -60
    assert "no flock" not in rig.flocksong("render", *few, "--set=flocks.minimum=4", "-o", "b.wav").stderr
    assert "cohesion_radius" in rig.flocksong("measure", "--tracks", TRACKS / "control-long.csv", "--scale=50").stderr
    program = rig.play(*few, "--loop", "--headless", "--audio-api=none")
    wait_until(lambda: "flocks.minimum" in rig.log())
    rig.stop(program)
