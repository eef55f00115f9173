"""What becomes of the files that already have an output's names."""

import os
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from conftest import PROGRAM, wait_until

LIVE = ["--headless", "--audio-api=none", "--seconds=0.5"]


def contents(rig, pattern):
    return {path.read_bytes() for path in rig.folder.glob(pattern)}


def names(rig, pattern):
    return sorted(path.name for path in rig.folder.glob(pattern))


def write_tone(rig, name, hz):
    soundfile.write(rig.folder / name, 0.3 * np.sin(2 * np.pi * hz * np.arange(8000) / 16000), 16000)


@pytest.mark.parametrize("name, writer", [
    ("set.wav", "render glass --seconds=1 -o set.wav"), ("set.flac", "render --seconds=1 -o set.flac"),
    ("drones.wav", "render --seconds=1 -o a.wav --stems=."),
    ("set.wav", f"play {' '.join(LIVE)} --status=set.wav"), ("set.jsonl", f"play {' '.join(LIVE)} --status=set.jsonl"),
    ("set.jsonl", "measure --seconds=1 -o set.jsonl")])
def test_a_recording_or_a_take_is_moved_aside_whoever_writes_its_name(rig, name, writer):
    rig.flocksong(*LIVE, "--save-take" if name.endswith("jsonl") else "--record", name)
    performance = (rig.folder / name).read_bytes()
    assert f"the earlier {name} is now" in rig.flocksong(*writer.split()).stderr
    assert contents(rig, name.replace(".", "-*.")) == {performance} != contents(rig, name)
    assert not names(rig, "set.birds") or "--save-take" in writer
    for take in names(rig, "set-*.jsonl"):
        assert not rig.flocksong("check", take).stderr


def test_our_own_renders_and_tables_are_replaced_and_their_stale_side_files_go(rig):
    rig.flocksong("render", "--seconds=1", "-o", "a.wav", "--stems=snd", "--stem-set=all")
    rig.flocksong("render", "glass", "--seconds=1", "-o", "a.wav", "--stems=snd")
    assert names(rig, "a*.wav") == ["a.wav"] and names(rig, "snd/*") == ["drones.wav", "grains.wav", "reverb.wav"]
    rig.flocksong("measure", "--seconds=1", "--birds", "-o", "study.csv")
    rig.flocksong("measure", "glass", "--seconds=1", "-o", "study.csv")
    assert names(rig, "study*") == ["study-encounters.csv", "study-flocks.csv", "study.csv"]


def test_a_side_file_that_we_did_not_write_or_that_was_changed_since_is_never_lost(rig):
    (rig.folder / "snd").mkdir()
    for name in ("study-flocks.csv", "study-birds.csv", "snd/grains.wav", "snd/wings.wav"):
        (rig.folder / name).write_text("my own " + name)
    write_tone(rig, "snd/drones.wav", 300)
    own = contents(rig, "s*/*.wav") | contents(rig, "*.csv")
    rig.flocksong("measure", "--seconds=1", "-o", "study.csv")
    rig.flocksong("render", "--seconds=1", "-o", "a.wav", "--stems=snd")
    for name in ("study-encounters.csv", "snd/reverb.wav"):
        with open(rig.folder / name, "a") as file:
            file.write("a note of mine")
        own.add((rig.folder / name).read_bytes())
    rig.flocksong("measure", "glass", "--seconds=1", "-o", "study.csv")
    rig.flocksong("render", "glass", "--seconds=1", "-o", "a.wav", "--stems=snd")
    assert own == contents(rig, "snd/*-*") | contents(rig, "study-*-*") | contents(rig, "study-birds.csv") | contents(
        rig, "snd/wings.wav")


def save_take(rig, hz):
    write_tone(rig, "tone.wav", hz)
    rig.flocksong("render", "--seconds=1", "--set=drone.sample=tone.wav", "-o", "a.wav", "--save-take=set.jsonl")
    return rig.sound("a.wav")


def heard(rig, take):
    assert not rig.flocksong("render", take, "-o", "b.wav").stderr
    return rig.sound("b.wav")


def test_a_take_keeps_its_birds_and_samples_when_its_name_is_used_again(rig):
    renamed = save_take(rig, 200)
    for path in rig.folder.glob("set.*"):
        path.rename(path.with_stem("Leeds"))
    displaced = save_take(rig, 300)
    shutil.copy(rig.folder / "set.jsonl", rig.folder / "copy.jsonl")
    shutil.copy(rig.folder / "set.birds", rig.folder / "copy.birds")
    save_take(rig, 400)
    save_take(rig, 400)
    assert np.array_equal(heard(rig, "Leeds.jsonl"), renamed) and np.array_equal(heard(rig, "copy.jsonl"), displaced)
    assert len(names(rig, "set.samples/*")) == 1
    (rig.folder / "away").mkdir()
    for path in rig.folder.glob("set-*"):
        shutil.move(path, rig.folder / "away")
    (dated,) = rig.folder.glob("away/*.jsonl")
    assert len(names(rig, "away/*")) == 3 and np.array_equal(heard(rig, dated), displaced)


def test_the_drafts_of_a_killed_render_are_swept_away_and_those_of_a_living_one_are_not(rig):
    def begin(name):
        before = set(rig.folder.glob(".*.part"))
        program = rig.start(PROGRAM, "render", "--seconds=1e5", "--rate=8000", "-o", name, f"--save-take={name}.jsonl")
        wait_until(lambda: any(part.stat().st_size > 1e5 for part in set(rig.folder.glob(".*.part")) - before))
        return program

    killed, living = begin("a.wav"), begin("b.wav")
    rig.kill(killed)
    rig.flocksong("render", "--seconds=0.1", "-o", "c.wav")
    assert {name.split("-")[1] for name in names(rig, ".*.part")} == {str(living.pid)}
    living.terminate()
    assert living.wait(30) == 0 and len(rig.sound("b.wav")) > 1000 and not names(rig, ".*.part")


def test_what_a_side_file_links_to_is_left_alone(rig):
    (rig.folder / "library").mkdir()
    (rig.folder / "library/mine.txt").write_text("precious")
    for name, target in {"set.samples": "library", "set.birds": "library/mine.txt"}.items():
        (rig.folder / name).symlink_to(target)
    save_take(rig, 200)
    assert contents(rig, "library/*") == {b"precious"}


def test_flac_goes_down_a_pipe(rig):
    os.mkfifo(rig.folder / "pipe.flac")
    with subprocess.Popen(["ffmpeg", "-v", "error", "-i", "pipe.flac", "heard.wav"], cwd=rig.folder) as reader:
        rig.flocksong("render", "--seconds=1", "--rate=8000", "-o", "pipe.flac")
    assert reader.returncode == 0 and len(rig.sound("heard.wav")) == 8000
