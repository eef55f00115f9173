"""Takes that release 1 wrote keep their sound, and its presets keep their flight."""

import platform

import numpy as np
import pytest
import release_1
from release_1 import recorded


def cents(a, b):
    return np.abs(1200 * np.log2(np.divide(a, b)))


def departures(rig, take, *words):
    """How far a take's sound has moved: its octave levels in dB, and its voices and its partials in cents."""
    old = recorded("sound")[take]
    rig.flocksong("render", release_1.unpacked(rig, take), *words, "-o", "out.wav", "--save-take=new.jsonl")
    levels = release_1.octave_levels_db(rig.folder / "out.wav")
    assert levels.shape == np.shape(old["levels_db"])

    was, now = ([(line["t"], voice["flock"], voice["hz"]) for line in lines for voice in line.get("voices", [])]
                for lines in (rig.lines("old.jsonl"), rig.lines("new.jsonl")))
    assert len(was) > 150 and [voice[:2] for voice in was] == [voice[:2] for voice in now]

    # Peaks of nearly one strength may change places, so each old one is looked for among twice as many.
    partials = release_1.partials_hz(rig.folder / "out.wav", 12)
    return {"levels": np.abs(levels - old["levels_db"]).max(),
            "voices": cents([voice[2] for voice in was], [voice[2] for voice in now]).max(),
            "partials": cents(np.array(old["partials_hz"])[:, :, None], partials[:, None, :]).min(2).max()}


@pytest.mark.parametrize("take", release_1.TAKES)
def test_a_take_keeps_its_levels_and_its_notes(rig, take):
    found = departures(rig, take)
    assert found["levels"] <= 0.5 and found["voices"] <= 0.1 and found["partials"] <= 2


def test_a_planted_change_of_level_or_of_tuning_is_found(rig):
    assert departures(rig, "torus", "--set=grain.level=1")["levels"] > 0.5
    sharp = departures(rig, "torus", f"--set=harmony.root={146.83 * 2 ** (5 / 1200)}")
    assert sharp["voices"] > 4 and sharp["partials"] > 2


# No instruction set changes a flight. Another C library may round a cube root the other way, and the flock
# amplifies that. These are about twice the most that a change in the last digit made, over nine flights each.
ROUNDING = {"saved": {"count": 0, "diameter": 50, "elongation": 0.3, "polarization": 0.45, "speed": 62},
            "based": {"count": 0, "centroid": 20, "diameter": 46, "elongation": 0.14, "polarization": 0.008,
                      "speed": 1.5}}


def flies_as_recorded(rig, name, *words):
    old, new = recorded("flight")[name]["measures"], release_1.flight(rig, name, *words)["measures"]
    same_library = list(platform.libc_ver()) == recorded("flight")["libc"]
    allowed = dict.fromkeys(old, 1e-3) if same_library else ROUNDING[name]
    return all(np.abs(np.subtract(new[measure], old[measure])).max() <= most for measure, most in allowed.items())


@pytest.mark.parametrize("name", release_1.FLIGHTS)
def test_a_preset_keeps_its_values_and_its_flight(rig, name):
    old, new = recorded("flight")[name], release_1.flight(rig, name)
    assert old["params"].items() <= new["params"].items()
    assert (new["degrees"], new["macros"]) == (old["degrees"], old["macros"])
    assert flies_as_recorded(rig, name)


@pytest.mark.parametrize("name", release_1.FLIGHTS)
def test_a_planted_change_of_flight_is_found(rig, name):
    assert not flies_as_recorded(rig, name, "--set=flocking.max_speed=100")


def test_in_an_old_show_each_name_is_release_1s_preset_and_one_line_says_so(rig):
    for name, values in recorded("presets").items():
        assert release_1.preset_values(rig, name) == values
    (rig.folder / "show.toml").write_text('kind = "show"\n[[scene]]\n[[scene]]\npreset = "glass"')
    for words in (["check"], ["measure", "--seconds=0.01"]):
        (notice,) = rig.flocksong(*words, "show.toml").stderr.splitlines()
        assert "show.toml" in notice and "version = 2" in notice
