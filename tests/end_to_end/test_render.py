"""What a render can be made into, as other programs read it."""

import re

import numpy as np
import pytest
import soundfile


def test_an_excerpt_equals_its_part_of_the_whole(rig):
    rig.flocksong("render", "pulse", "--seconds=12", "--float", "-o", "whole.wav", "--save-take=take.jsonl")
    rig.flocksong("render", "pulse", "--start=5.0105", "--seconds=4", "--float", "-o", "part.wav", "--stems=stems")
    rig.flocksong("render", "take.jsonl", "--start=5.0105", "--float", "-o", "rest.wav")
    whole, part = rig.sound("whole.wav")[240504:], rig.sound("part.wav")
    assert soundfile.info(rig.folder / "part.wav").subtype == "FLOAT" and len(part) == 4 * 48000
    assert np.array_equal(part[960:168000], whole[960:168000]) and not part[0].any()
    assert np.array_equal(rig.sound("rest.wav")[960:], whole[960:])
    assert np.abs(sum(rig.sound(stem) for stem in rig.folder.glob("stems/*")) - part).max() < 1e-5
    assert "ends at 12.0 s" in rig.flocksong("render", "take.jsonl", "--start=13", "-o", "no.wav", check=False).stderr


def metered(rig, name):
    """The loudness and the true peak, by ffmpeg's own meter."""
    summary = rig.run("ffmpeg", "-nostats", "-i", name, "-af", "ebur128=peak=true", "-f", "null", "-").stderr[-400:]
    return [float(re.search(rf"{label}: +(\S+)", summary)[1]) for label in ("I", "Peak")]


@pytest.mark.parametrize("source, lufs, name", [("dusk", -27, "a.wav"), ("embers", -16, "a.flac"),
                                                ("drums", -13, "a.wav"), ("storm", -14, "a.ogg")])
def test_it_reaches_a_loudness_under_the_true_peak(rig, source, lufs, name):
    done = rig.flocksong("render", source, "--start=3.3", "--seconds=15", f"--loudness={lufs}", "-o", name, "--stems=s")
    found, peak = metered(rig, name)
    assert abs(found - lufs) <= 0.5 and peak <= -1 and "could not" not in done.stderr
    assert len(rig.sound(name)) == 15 * 48000
    assert name == "a.ogg" or np.abs(sum(map(rig.sound, rig.folder.glob("s/*"))) - rig.sound(name)).max() < 1e-4


def test_it_says_if_it_could_not(rig):
    done = rig.flocksong("render", "--seconds=8", "--loudness=-2", "-o", "a.wav")
    found, peak = metered(rig, "a.wav")
    assert abs(found - float(re.search(r"could not reach .* at (\S+)", done.stderr)[1])) < 0.2 and peak <= -1
    done = rig.flocksong("render", "--seconds=1", "--loudness=-14", "--set=master.level=-60", "-o", "a.wav")
    assert "too faint" in done.stderr and not list(rig.folder.glob(".*part"))
