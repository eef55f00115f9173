"""Tracking files, through the command line."""

import shutil

from conftest import ROOT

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
