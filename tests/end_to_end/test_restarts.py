"""Servers that die, freeze and come back. scripts/restarts runs a hundred rounds of each."""
import os
import re
import signal
import time
from pathlib import Path

import pytest
from conftest import level_db, wait_until

ROUNDS = int(os.environ.get("FLOCKSONG_ROUNDS", 1))


def start_server(rig, way):
    """Returns its processes, the server first."""
    if way == "jack":
        return [rig.jackd(gapless=False)]
    if way == "pulseaudio":
        return [rig.pulseaudio()]
    processes = rig.pipewire()
    rig.add_sink("test")
    return processes


def holdings(program):
    status = Path(f"/proc/{program.pid}/status").read_text()
    # The status file is open for a moment each second, and a search for a server has a thread for a moment.
    files, threads = [], []
    for _ in range(5):
        files.append(len(os.listdir(f"/proc/{program.pid}/fd")))
        threads.append(len(os.listdir(f"/proc/{program.pid}/task")))
        time.sleep(0.05)
    return {"files": min(files), "Threads": min(threads), "RssAnon": int(re.search(r"RssAnon:\s+(\d+)", status)[1]),
            # An ended thread that nobody joined keeps its stack.
            "stacks": len(re.findall(r"Size: +8192 kB", Path(f"/proc/{program.pid}/smaps").read_text()))}


@pytest.mark.parametrize("way", ["jack", "pulseaudio", "pipewire-pulse", "pipewire-jack"])
def test_sound_comes_back_and_nothing_is_leaked(rig, way):
    servers = start_server(rig, way)
    if way == "pipewire-jack":
        rig.use_pipewires_jack()
    program = rig.play("--headless", "--audio-api=" + ("jack" if "jack" in way else "pulse"))

    def is_playing():
        assert program.poll() is None, rig.log()
        status = rig.status()
        return status["audio"]["connected"] and ("jack" not in way or status["midi"])

    def suffer(fault):
        """Returns the seconds from the server's return to the status that tells of sound."""
        if "freeze" in fault:
            servers[0].send_signal(signal.SIGSTOP)
            wait_until(lambda: not is_playing())
            time.sleep(4.5 if "long" in fault else 0.7)
        if "kill" in fault:
            rig.kill(*servers)
        elif "restart" in fault:
            servers[0].terminate()
            servers[0].wait()
            rig.kill(*servers[1:])
        else:
            servers[0].send_signal(signal.SIGCONT)
        if servers[0].poll() is not None:
            wait_until(lambda: not is_playing())
            servers[:] = start_server(rig, way)
        returned_at = time.monotonic()
        wait_until(is_playing)
        return time.monotonic() - returned_at

    wait_until(is_playing)
    waits, held = [], []
    # The first round fills the libraries' caches.
    for number in range(1 + ROUNDS):
        freeze = "long freeze" if number % 10 == 1 else "freeze"
        waits += [suffer(fault) for fault in ("kill", freeze, "restart", f"{freeze} and kill")]
        held.append(holdings(program))
    print(f"\n{way}: {len(waits)} faults, back within {max(waits):.1f} s; {held[0]} at first, {held[-1]} at last")

    assert level_db(rig.capture(1) if way == "jack" else rig.listen("test", 1)) > -45
    assert max(waits) < 5
    assert held[-1]["Threads"] <= held[0]["Threads"]
    assert held[-1]["stacks"] <= held[0]["stacks"] + 2
    rig.stop(program)
    grown_kb = held[-1]["RssAnon"] - held[0]["RssAnon"]
    if way == "pipewire-jack" and grown_kb >= 2048:
        pytest.xfail("PipeWire 0.3.65's libjack never frees the ports of a client that closes")
    assert grown_kb < 2048 and held[-1]["files"] <= held[0]["files"]
