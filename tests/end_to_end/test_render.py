"""What a render can be made into, as other programs read it."""

import numpy as np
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
