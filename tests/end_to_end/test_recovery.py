"""What goes wrong in a gallery."""

import datetime
import fcntl
import os
import resource
import signal
import socket
import time

import numpy as np
import pytest
from conftest import PROGRAM, level_db, wait_until


def is_back(rig, recoveries):
    status = rig.status()
    return status["audio"]["connected"] and status["recoveries"] >= recoveries


def test_sound_and_midi_come_back_each_time_that_jackd_is_killed(rig):
    rig.env["JACK_DEFAULT_SERVER"] = "flocksong-test"
    program = rig.play("--headless", "--audio-api=jack", "--save-take=take.jsonl")
    assert "still trying" in rig.log()
    for restart in range(6):
        server = rig.jackd(rate=44100 if restart == 3 else 48000, gapless=False)
        returned_s = rig.lines("take.jsonl")[-1]["t"]
        wait_until(lambda: is_back(rig, restart) and rig.status()["midi"])
        assert rig.lines("take.jsonl")[-1]["t"] - returned_s < 5
        assert level_db(rig.capture(1)) > -45
        if restart < 5:
            server.kill()
            server.wait()
    wait_until(lambda: is_back(rig, 5))
    rig.controller("nanoKONTROL2").send("B0 00 00", "B0 00 7F")
    wait_until(lambda: 1 in rig.values("macro.1"))
    rig.stop(program)


def test_sound_comes_back_after_jacks_buffer_size_changes(rig):
    rig.jackd(gapless=False)
    program = rig.play("--headless")
    rig.run("jack_bufsize", 1024)
    wait_until(lambda: is_back(rig, 1) and "1024 frames" in rig.status()["audio"]["device"])
    assert level_db(rig.capture(1)) > -45
    rig.stop(program)


def test_it_can_quit_while_jackd_is_frozen(rig):
    server = rig.jackd(gapless=False)
    program = rig.play("--headless", "--record=live.wav")
    server.send_signal(signal.SIGSTOP)
    try:
        rig.stop(program)
    finally:
        server.send_signal(signal.SIGCONT)
    assert np.abs(rig.sound("live.wav")[-100:]).max() < 1e-4


def test_the_swarm_does_not_race_when_pulseaudio_dies(rig):
    server = rig.pulseaudio()
    began = time.monotonic()
    program = rig.play("--headless", "--audio-api=pulse")
    wait_until(lambda: is_back(rig, 0))
    server.kill()
    server.wait()
    wait_until(lambda: not rig.status()["audio"]["connected"])
    rig.pulseaudio()
    wait_until(lambda: is_back(rig, 1))
    assert rig.status()["seconds"] < time.monotonic() - began + 1.5
    assert level_db(rig.listen("test", 2)) > -45
    rig.stop(program)


def test_a_named_device_is_waited_for_and_never_swapped(rig):
    rig.jackd(gapless=False)
    rig.play("--headless", "--audio-device=Null Output")
    assert "flocksong:outport 0" not in rig.ports() and not rig.status()["audio"]["connected"]
    rig.pulseaudio()
    wait_until(lambda: "on pulse" in rig.status()["audio"]["device"])


def test_a_full_disk_ends_the_recording_and_not_the_sound(rig):
    rig.jackd()
    rig.play("--headless", "--record=live.wav",
             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400000, 400000)))
    wait_until(lambda: "the recording has ended" in rig.log())
    assert level_db(rig.capture(1)) > -45
    assert len(rig.sound("live.wav")) > 60000


def test_a_status_file_that_cannot_be_written_stops_nothing(rig):
    done = rig.flocksong("--headless", "--audio-api=none", "--status=/proc/status.json", "--seconds=2.5",
                         "--record=a.wav")
    assert done.stderr.count("status.json") == 1
    assert abs(len(rig.sound("a.wav")) - 120000) < 64


def test_a_log_that_nobody_reads_holds_up_neither_the_swarm_nor_the_end(rig):
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    program = rig.start(PROGRAM, "--headless", "--audio-api=none", "--status=status.json", f"--osc-in={rig.port}",
                        "--save-take=take.jsonl", stderr=writer)
    wait_until(rig.status)
    rig.osc("no/such", "f", 1)
    rig.osc("do/scatter")
    asked_s = wait_until(lambda: [line["t"] for line in rig.lines("take.jsonl") if "do" in line])[0]
    wait_until(lambda: any("swarm" in line and line["t"] > asked_s + 2 for line in rig.lines("take.jsonl")))
    program.terminate()
    assert program.wait(30) == 0
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize("length", [[], ["--seconds=600"]])
def test_a_failure_of_the_swarms_thread_fades_out_and_is_the_exit_code(rig, length):
    """A take is read as it plays, so damage to it after the start is a real failure of that thread."""
    take = rig.folder / "long.jsonl"
    take.write_text(rig.flocksong("measure", "--seconds=40").stdout)
    program = rig.play(take, "--headless", "--audio-api=none", "--record=live.wav", *length)
    with open(take, "r+b") as damaged:
        damaged.write(b"[broken]\n" * (take.stat().st_size // 9))
    assert program.wait(30) == 2 and "long.jsonl" in rig.log()
    assert np.abs(rig.sound("live.wav")[-100:]).max() < 1e-4


def show(rig, scene, rest=""):
    (rig.folder / "show.toml").write_text(f'kind = "show"\n[[scene]]\npreset = "{scene}"\n{rest}')


def test_sighup_reloads_a_show_and_keeps_the_old_one_if_the_new_is_bad(rig):
    show(rig, "dusk")
    program = rig.play("show.toml", "--headless", "--audio-api=none")
    show(rig, "glas")
    program.send_signal(signal.SIGHUP)
    wait_until(lambda: "show.toml:3: unknown preset 'glas'" in rig.log())
    assert rig.status()["scene"] == "dusk"
    show(rig, "glass")
    program.send_signal(signal.SIGHUP)
    wait_until(lambda: rig.status()["scene"] == "glass")
    wait_until(lambda: program.send_signal(signal.SIGHUP) or rig.log().count("the show was reloaded") >= 4)
    rig.stop(program)


def test_a_closed_show_is_silent_and_its_swarm_rests(rig):
    today = datetime.date.today()
    show(rig, "dusk", f'[hours]\ndaily = "00:00-24:00"\nclosed = [{today}, {today + datetime.timedelta(1)}]')
    rig.flocksong("show.toml", "--headless", "--audio-api=none", "--seconds=2", "--record=a.wav",
                  "--save-take=take.jsonl")
    assert not rig.sound("a.wav").any()
    assert sum("swarm" in line for line in rig.lines("take.jsonl")) < 10


def test_the_watchdog_is_fed_only_while_there_is_sound(rig):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(rig.folder / "notify"))
        systemd.settimeout(20)
        rig.env.update(NOTIFY_SOCKET=str(rig.folder / "notify"), JACK_DEFAULT_SERVER="flocksong-test")
        program = rig.start(PROGRAM, "--headless", "--audio-api=jack", "--status=status.json")
        del rig.env["NOTIFY_SOCKET"]
        assert systemd.recv(100) == b"READY=1"
        wait_until(lambda: rig.status().get("seconds", 0) > 1.5)
        systemd.setblocking(False)
        try:
            assert not systemd.recv(100)
        except BlockingIOError:
            systemd.settimeout(20)
        rig.jackd(gapless=False)
        assert systemd.recv(100) == b"WATCHDOG=1"
        program.terminate()
        assert program.wait(30) == 0
