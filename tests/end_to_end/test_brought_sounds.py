"""Sound files as phones, recorders and the web leave them."""

import re
import shutil
import struct

import numpy as np
import pytest
import soundfile
from conftest import ROOT

BROUGHT = ROOT / "tests/data/brought"


def length_of(rig, file):
    return float(re.search(r"([0-9.]+) s, with", rig.flocksong("check", file).stdout)[1])


def encode(rig, name, *arguments):
    rig.run("ffmpeg", "-v", "error", "-i", BROUGHT / "control.wav", *arguments, name)


@pytest.mark.parametrize("name, seconds", [("vbr-no-header.mp3", 4), ("chained.ogg", 3), ("memo.m4a", 1),
                                           ("flac-inside.ogg", 1), ("never-closed.wav", 1)])
def test_a_file_loads_whole_whatever_it_is_called(rig, name, seconds):
    assert length_of(rig, BROUGHT / name) == pytest.approx(seconds, abs=0.11)
    assert length_of(rig, shutil.copy(BROUGHT / name, rig.folder / "-a:b.wav")) == pytest.approx(seconds, abs=0.11)


def test_a_wav_is_read_past_a_stale_length_but_not_into_a_tag(rig):
    soundfile.write(rig.folder / "a.wav", np.sin(np.arange(24000) / 5) / 2, 8000, "PCM_16")
    whole = (rig.folder / "a.wav").read_bytes()
    stale = whole[:4] + struct.pack("<I", 16036) + whole[8:40] + struct.pack("<I", 16000) + whole[44:]
    tails = b"ID3" + bytes(range(256)) * 100, b"\0\0cue \0\x64\0\0" + bytes(range(256)) * 100, bytes(9000)
    for contents in (stale, b"RIFF\xff\xff\xff\xff" + stale[8:], *(whole + tail for tail in tails)):
        (rig.folder / "a.wav").write_bytes(contents)
        assert length_of(rig, "a.wav") == 3


def test_joined_mp3s_load_whole_and_a_cut_memo_is_refused(rig):
    encode(rig, "one.mp3")
    (rig.folder / "two.mp3").write_bytes((rig.folder / "one.mp3").read_bytes() * 2)
    assert length_of(rig, "two.mp3") == pytest.approx(2, abs=0.21)
    for name in ("a.ogg", "b.opus"):
        encode(rig, name)
    (rig.folder / "mixed.ogg").write_bytes((rig.folder / "a.ogg").read_bytes() + (rig.folder / "b.opus").read_bytes())
    done = rig.flocksong("check", "mixed.ogg", check=False)
    assert done.returncode == 2 or "2.0 s" in done.stdout
    encode(rig, "whole.m4a", "-af", "aloop=9:44100", "-movflags", "faststart")
    whole = (rig.folder / "whole.m4a").read_bytes()
    (rig.folder / "cut.m4a").write_bytes(whole[:len(whole) // 2])
    assert "cut.m4a: damaged" in rig.flocksong("check", "cut.m4a", check=False).stderr


def test_an_mp3_is_refused_for_a_hole_in_its_sound_and_not_for_a_bad_cover(rig):
    encode(rig, "a.mp3", "-f", "lavfi", "-i", "color=size=16x16:duration=0.04", "-af", "aloop=3:44100",
           "-map", "0", "-map", "1", "-c:v", "mjpeg")
    whole = (rig.folder / "a.mp3").read_bytes()
    assert b"image/jpeg" in whole
    (rig.folder / "a.mp3").write_bytes(whole.replace(b"image/jpeg\0", b"image/png\0\3"))
    assert length_of(rig, "a.mp3") > 3.5
    quarter = len(whole) // 4
    (rig.folder / "a.mp3").write_bytes(whole[:quarter] + bytes(2 * quarter) + whole[3 * quarter:])
    assert "damaged" in rig.flocksong("check", "a.mp3", check=False).stderr


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mov", "clip.webm"])
def test_a_videos_sound_is_a_sample(rig, name):
    encode(rig, name, "-f", "lavfi", "-i", "color=size=16x16:duration=1")
    assert re.search(r"sample of 1.0 s.* 2(20|19)\.\d Hz", rig.flocksong("check", name).stdout)
    rig.run("ffmpeg", "-v", "error", "-i", name, "-an", "mute.mp4")
    assert "holds no sound" in rig.flocksong("check", "mute.mp4", check=False).stderr


def test_a_playlist_cannot_lead_to_another_file(rig):
    shutil.copy(BROUGHT / "control.wav", rig.folder)
    (rig.folder / "list.m4a").write_text("ffconcat version 1.0\nfile control.wav\n")
    assert rig.flocksong("check", "list.m4a", check=False).returncode == 2


def test_a_kit_names_what_it_leaves_out(rig):
    assert "kit of 3 files" in rig.flocksong("check", BROUGHT / "kit-with-memo").stdout
    shutil.copytree(BROUGHT / "kit-with-rest", rig.folder / "kit")
    (rig.folder / "kit/odd.xyz").write_text("odd")
    done = rig.flocksong("check", "kit")
    assert "kit of 2 files" in done.stdout
    assert "rest.wav: the file is silent" in done.stderr and "odd.xyz" in done.stderr


def test_a_bat_is_slowed_and_what_can_be_heard_is_not(rig):
    done = rig.flocksong("check", BROUGHT / "bat.flac")
    assert "8.0 s, with 5 slices" in done.stdout and "slowed 16 times" in done.stderr
    soundfile.write(rig.folder / "hiss.wav", np.random.default_rng(1).uniform(-0.5, 0.5, 384000), 384000)
    assert length_of(rig, "hiss.wav") == 1


def test_a_head_loads_in_any_room_and_wrong_ears_are_named(rig):
    rig.flocksong("check", BROUGHT / "room-in-words.sofa")
    assert "ReceiverPosition" in rig.flocksong("check", BROUGHT / "ear-signs.sofa", check=False).stderr
