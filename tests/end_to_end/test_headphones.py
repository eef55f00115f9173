"""Binaural and ambisonic sound, measured by other programs."""

import json

import netCDF4
import numpy as np
import pytest
from conftest import level_db

BARE = [f"--set={each}" for each in ("reverb.level=-60", "weather.amount=0", "drone.level=-60", "grain.decay=0.2")]


def write_circle(rig):
    """A second of encounters at each eighth of the way round, from behind by the left."""
    steps = [{"t": step / 20, "encounters": [{"position": [step // 20 * 240, 540], "speed": 90}] * (step % 20 < 12)}
             for step in range(160)]
    lines = [{"format": "flocksong-take", "version": 1}, *steps]
    (rig.folder / "circle.jsonl").write_text("\n".join(map(json.dumps, lines)))


def left_leads_ms(sound, rate):
    """By the slope of the phase between the ears, up to 1.4 kHz, where the ear goes by it."""
    cross = np.fft.rfft(sound[:, 0]) * np.fft.rfft(sound[:, 1]).conj()
    hz = np.fft.rfftfreq(len(sound), 1 / rate)
    band = (hz > 200) & (hz < 1400)
    lags = np.arange(-1.2, 1.2, 0.005)
    match = np.exp(-2j * np.pi * np.outer(lags / 1000, hz[band])) @ (cross[band] / np.abs(cross[band]) ** 0.8)
    return lags[match.real.argmax()]


def delays_round_the_circle(rig, *arguments, rate=48000):
    write_circle(rig)
    rig.flocksong("render", "circle.jsonl", "--speakers=binaural", f"--rate={rate}", "--set=grain.low=250", *BARE,
                  *arguments, "-o", "ears.wav")
    seconds = rig.sound("ears.wav")[:7 * rate].reshape(7, rate, 2)
    return [left_leads_ms(second, rate) for second in seconds], seconds


@pytest.mark.parametrize("rate", [44100, 96000])
def test_a_sound_at_the_side_reaches_that_ear_first_and_louder(rig, rate):
    delays, seconds = delays_round_the_circle(rig, rate=rate)
    assert 0.6 <= delays[2] < 0.9 and -0.9 < delays[6] <= -0.6
    assert abs(delays[0]) < 0.05 and abs(delays[4]) < 0.05 and 0.3 < delays[3] < 0.6
    assert level_db(seconds[2, :, 0]) > level_db(seconds[2, :, 1]) + 3


def write_sofa(path, head_ms, convention="SimpleFreeFieldHRIR"):
    """Two bare microphones, which a sound from the side takes this long to pass between."""
    places = np.array([(a, e, 1.5) for e in range(-80, 90, 20) for a in range(0, 360, 10)], float)
    leftward = np.sin(np.radians(places[:, 0])) * np.cos(np.radians(places[:, 1]))
    with netCDF4.Dataset(path, "w") as file:
        file.setncatts({"Conventions": "SOFA", "SOFAConventions": convention, "DataType": "FIR",
                        "RoomType": "free field", **{name: "1.0" for name in (
                            "Version", "SOFAConventionsVersion", "APIName", "APIVersion", "Title", "License")}})
        for name, size in dict(I=1, C=3, R=2, E=1, N=32, M=len(places)).items():
            file.createDimension(name, size)
        for name, dimensions, values in [
                ("ListenerPosition", "IC", 0), ("ListenerView", "IC", [1, 0, 0]), ("ListenerUp", "IC", [0, 0, 1]),
                ("ReceiverPosition", "RCI", [[[0], [0.09], [0]], [[0], [-0.09], [0]]]), ("EmitterPosition", "ECI", 0),
                ("SourcePosition", "MC", places), ("Data.IR", "MRN", np.arange(32) == 3),
                ("Data.SamplingRate", "I", 48000),
                ("Data.Delay", "MR", 24 * head_ms * (1 - np.outer(leftward, [1, -1])))]:
            variable = file.createVariable(name, "f8", tuple(dimensions))
            variable[:] = values
            variable.Type = "spherical" if name == "SourcePosition" else "cartesian"


def test_the_users_own_head_is_heard_and_a_bad_one_is_named(rig):
    write_sofa(rig.folder / "small.sofa", 0.35)
    delays, _ = delays_round_the_circle(rig, "--hrtf=small.sofa")
    assert delays[2] == pytest.approx(0.35, abs=0.03) and delays[6] == pytest.approx(-0.35, abs=0.03)
    write_sofa(rig.folder / "room.sofa", 0.35, "SingleRoomDRIR")
    write_sofa(rig.folder / "nan.sofa", np.nan)
    (rig.folder / "cut.sofa").write_bytes((rig.folder / "small.sofa").read_bytes()[:5000])
    for name, cause in [("room.sofa", "SimpleFreeFieldHRIR"), ("nan.sofa", "not numbers"), ("cut.sofa", "not a SOFA")]:
        done = rig.flocksong("check", name, check=False)
        assert done.returncode == 2 and name in done.stderr and cause in done.stderr
    assert "needs --speakers binaural" in rig.flocksong("render", "--hrtf=small.sofa", "-o", "a.wav",
                                                        check=False).stderr


def test_a_take_keeps_its_head(rig):
    write_sofa(rig.folder / "small.sofa", 0.35)
    rig.flocksong("render", "--seconds=1", "--speakers=binaural", "--hrtf=small.sofa", "-o", "a.wav",
                  "--save-take=take.jsonl")
    (rig.folder / "small.sofa").unlink()
    for speakers in ([], ["--speakers=binaural"]):
        rig.flocksong("render", "take.jsonl", *speakers, "-o", "b.wav")
        assert np.array_equal(rig.sound("a.wav"), rig.sound("b.wav"))
    next(rig.folder.glob("take.samples/*.sofa")).unlink()
    assert "small-" in rig.flocksong("render", "take.jsonl", "-o", "b.wav", check=False).stderr
    rig.flocksong("render", "take.jsonl", "--speakers=2", "-o", "b.wav")


def octaves_db(sound):
    power, hz = np.abs(np.fft.rfft(sound, axis=0)) ** 2, np.fft.rfftfreq(len(sound), 1 / 48000)
    return np.array([10 * np.log10(power[(hz >= low) & (hz < 2 * low)].sum()) for low in 45 * 2 ** np.arange(8)])


def test_headphones_keep_the_colour_and_level_of_a_piece_and_its_stems_add_up(rig):
    common = ["render", "dusk", "--seconds=20", "--float", "--set=drive.amount=0"]
    rig.flocksong(*common, "-o", "pair.wav")
    rig.flocksong(*common, "--speakers=binaural", "--stems=stems", "-o", "ears.wav")
    ears = rig.sound("ears.wav")
    change = np.abs(octaves_db(ears) - octaves_db(rig.sound("pair.wav")))
    # A pinna has a notch near 8 kHz for what is at ear level.
    assert change[:-1].max() < 2 and change[-1] < 3
    assert np.abs(sum(map(rig.sound, rig.folder.glob("stems/*"))) - ears).max() < 1e-5


@pytest.mark.parametrize("speakers, channels", [("binaural", 2), ("ambix3", 16)])
def test_what_is_played_live_is_what_its_take_renders(rig, speakers, channels):
    program = rig.play("hawk", "--headless", "--audio-api=none", f"--speakers={speakers}", "--seconds=3",
                       "--record=live.wav", "--save-take=take.jsonl")
    assert program.wait(30) == 0
    rig.flocksong("render", "take.jsonl", "-o", "again.wav")
    live = rig.sound("live.wav")
    assert live.shape[1] == channels and level_db(live) > -60 and np.array_equal(live, rig.sound("again.wav"))


def test_a_loudness_is_the_same_in_either_order_and_no_harmonic_passes_the_peak(rig):
    for speakers in ("ambix1", "ambix3"):
        rig.flocksong("render", "--seconds=5", "--loudness=-13", f"--speakers={speakers}", "-o", f"{speakers}.wav")
    first, third = rig.sound("ambix1.wav"), rig.sound("ambix3.wav")
    assert abs(level_db(first[:, 0]) - level_db(third[:, 0])) < 0.2 and np.abs(third).max() < 10 ** (-1 / 20)
