"""Keeping time with others, and playing a score, on a private JACK server."""

import subprocess

import numpy as np
from conftest import BUILD, wait_until

DRY_GRAINS = ["--headless", "--set=solo.grains=true", "--set=tempo.grid=1/4", "--set=grain.decay=0.25",
              "--set=grain.material=wood", "--set=swarm.count=200"]


def onsets(sound):
    """Each is the first sound after 50 ms without, in seconds."""
    loud = np.flatnonzero(np.abs(sound) > 2e-3)
    return loud[1:][np.diff(loud) > 2400] / 48000


def with_drummer(rig, order, seconds, *tempos):
    """The true beats, and how far from its beat each grain is, in ms."""
    drummer = rig.start(BUILD / "fake_drummer", *tempos, stdin=subprocess.PIPE, text=True)
    drummer.tell = lambda line: print(line, file=drummer.stdin, flush=True)
    wait_until(lambda: "drummer:clock" in rig.status()["midi"] and rig.status()["audio"]["connected"])
    recorder = rig.start("jack_rec", "-f", "both.wav", "-d", seconds, "-b", 32, "-B", 1 << 21, "drummer:click",
                         "flocksong:outport 0", "flocksong:outport 1")
    wait_until(lambda: "jackrec" in rig.run("jack_lsp", "-c", "flocksong:outport 1").stdout)
    drummer.tell(order)
    assert recorder.wait(90) == 0
    both = rig.sound("both.wav")
    beats, grains = np.flatnonzero(both[:, 0]) / 48000, onsets(both[:, 1:].sum(1))
    return drummer, beats, grains


def errors_ms(grains, beats):
    """Of the grains that fall among these beats."""
    grains = grains[(grains > beats[0] - 0.2) & (grains < beats[-1] + 0.2)]
    assert len(grains) >= 0.7 * len(beats)
    return 1000 * np.abs(grains[:, None] - beats).min(1)


def test_grains_follow_a_jittery_clock_through_a_jump_and_the_take_needs_no_clock(rig):
    rig.jackd()
    program = rig.play(*DRY_GRAINS, "--set=tempo.source=midi", "--set=tempo.bpm=70", "--record=live.wav",
                       "--save-take=take.jsonl")
    _, beats, grains = with_drummer(rig, "clock", 19, "90:12", "120:16")
    steady, after = errors_ms(grains, beats[2:12]), errors_ms(grains, beats[16:])
    print(f"at 90 within {steady.max():.1f} ms, and from a bar after the jump within {after.max():.1f} ms")
    assert steady.max() < 5 and after.max() < 5
    assert errors_ms(grains, beats[-1] + 0.5 * np.arange(1, 4)).max() < 5, "a lost clock runs on"
    assert rig.status()["tempo"]["clock"] == "lost" and abs(rig.status()["tempo"]["bpm"] - 120) < 0.3
    rig.stop(program)
    rig.flocksong("render", "take.jsonl", "-o", "again.wav")
    assert np.array_equal(rig.sound("again.wav"), rig.sound("live.wav"))


def test_grains_follow_jacks_transport(rig):
    rig.jackd()
    rig.play(*DRY_GRAINS, "--set=tempo.source=jack")
    drummer, beats, grains = with_drummer(rig, "roll", 5, "133:0")
    assert errors_ms(grains, beats[2:]).max() < 3
    assert rig.status()["tempo"] == {"bpm": 133, "clock": "following"}
    drummer.tell("stop")
    wait_until(lambda: rig.status()["tempo"]["clock"] == "stopped")


def test_it_sends_a_clock_of_24_ticks_a_beat_from_a_bar_to_the_end(rig):
    rig.jackd()
    listener = rig.start("stdbuf", "-oL", "jack_midi_dump", "-a", stdout=subprocess.PIPE, text=True)
    program = rig.play("--headless", "--midi-out=midi-monitor", "--seconds=8", "--set=midi.clock=true",
                       "--set=midi.voices=false", "--set=tempo.bpm=150")
    assert program.wait(60) == 0
    listener.terminate()
    sent = [(int(words[0][:-1]), words[1]) for words in map(str.split, listener.stdout) if len(words) > 1]
    assert [status for _, status in sent if status[0] in "9f" and status != "f8"] == ["fa", "fc"]
    ticks = [frame for frame, status in sent if status == "f8"]
    assert len(ticks) > 240 and abs(np.median(np.subtract(ticks[24:], ticks[:-24])) - 19200) <= 256


def test_a_show_that_ends_exits_and_plays_its_score_and_a_midi_file_when_a_render_does(rig):
    rig.jackd()
    (rig.folder / "piece.toml").write_text("""kind = "show"\nversion = 2\nloop = false\nseed = 7
        [[scene]]\nlength = 4\nfade.time = 1
        event = [{ at = 1, do = "hawk" }, { at = 2.01, chord = ["D3", "F4"] }, { at = 3, set.macro.2 = 1, over = 0.5 }]
        """)
    track = bytes.fromhex("8170 90 3c 40  60 80 3c 00  00 ff 2f 00")
    (rig.folder / "keys.mid").write_bytes(b"MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\0\0" + bytes([len(track)]) + track)
    rig.flocksong("piece.toml", "--headless", "--midi=keys.mid", "--save-take=live.jsonl")
    rig.flocksong("render", "piece.toml", "--midi=keys.mid", "--seconds=5", "--save-take=made.jsonl", "-o", "made.wav")
    live, made = ([line for line in rig.lines(take) if "do" in line or "note" in line]
                  for take in ("live.jsonl", "made.jsonl"))
    assert [line.get("do", line.get("note")) for line in live] == ["hawk", 60, 60, 50, 65, 50, 65, "fade_out", "end"]
    assert live == made and rig.values("macro.2", "live.jsonl")[-1] == 1
