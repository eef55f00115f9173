"""Private servers, and the real program. Every process is started here and ended by its id."""

import json
import os
import socket
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FLOCKSONG_BUILD", ROOT / "build"))
PROGRAM = str(BUILD / "flocksong")


def wait_until(condition, seconds=30):
    """Waits are generous: a test that waits asserts that a thing happens, not how soon."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def level_db(samples):
    return 10 * np.log10(np.mean(np.square(samples)) + 1e-20)


def osc_message(address, value):
    return address.encode() + bytes(4 - len(address) % 4) + b",f\0\0" + struct.pack(">f", value)


class Rig:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        (folder / "asound.conf").write_text("")
        self.env = {name: value for name, value in os.environ.items() if name in ("PATH", "TSAN_OPTIONS")}
        self.env.update(
            HOME=str(folder), XDG_RUNTIME_DIR=str(folder), XDG_CONFIG_HOME=str(folder / "config"),
            PULSE_SERVER=f"unix:{folder}/pulse-socket", ALSA_CONFIG_PATH=str(folder / "asound.conf"),
            JACK_DEFAULT_SERVER="flocksong-nobody", JACK_NO_START_SERVER="1", JACK_NO_AUDIO_RESERVATION="1")
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]

    def start(self, *command, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        self.processes.append(subprocess.Popen(list(map(str, command)), env=self.env, cwd=self.folder, **options))
        return self.processes[-1]

    def run(self, *command, check=True, **options):
        done = subprocess.run([str(word) for word in command], env=self.env, cwd=self.folder, capture_output=True,
                              timeout=300, **{"text": True, **options})
        assert done.returncode == 0 or not check, done.stderr
        return done

    def flocksong(self, *arguments, **options):
        return self.run(PROGRAM, *arguments, **options)

    def play(self, *arguments, **options):
        with open(self.folder / "log", "w") as log:
            program = self.start(PROGRAM, "play", "--seed=1", "--status=status.json", f"--osc-in={self.port}",
                                 *arguments, stderr=log, **options)
        wait_until(lambda: self.status() or program.poll() is not None)
        assert program.poll() is None, self.log()
        return program

    def stop(self, program):
        program.terminate()
        assert program.wait(30) == 0, self.log()

    def log(self):
        return (self.folder / "log").read_text()

    def status(self):
        path = self.folder / "status.json"
        return json.loads(path.read_text()) if path.exists() else {}

    def lines(self, name):
        return [json.loads(line) for line in (self.folder / name).read_text().split("\n")[:-1]]

    def values(self, key, take="take.jsonl"):
        return [line["set"][key] for line in self.lines(take) if key in line.get("set", {})]

    def sound(self, name):
        return soundfile.read(self.folder / name)[0]

    def osc(self, address, *arguments):
        self.run("oscsend", "127.0.0.1", self.port, "/flocksong/" + address, *arguments)

    def jackd(self, rate=48000, gapless=True):
        # One name, because jackd refuses a ninth once eight have been killed.
        self.env["JACK_DEFAULT_SERVER"] = "flocksong-test"
        server = self.start("jackd", "-n", "flocksong-test", "-r", *["-S"] * gapless, "-d", "dummy", "-r", rate,
                            "-p", 256, "-C", 0, "-P", 8)
        # jackd stalls for many seconds if one client closes just as another opens. So once the program runs,
        # tests wait on its log and its status, and never poll with clients of their own.
        if not any(process.args[0] == PROGRAM for process in self.processes):
            wait_until(lambda: "system:playback_8" in self.ports())
        return server

    def ports(self):
        return self.run("jack_lsp", check=False).stdout.splitlines()

    def capture(self, seconds, channels=2):
        ports = [f"flocksong:outport {channel}" for channel in range(channels)]
        wait_until(lambda: self.status()["audio"]["connected"] and "flocksong-midi:in" in self.status()["midi"])
        self.run("jack_rec", "-f", "capture.wav", "-d", seconds, "-b", 32, "-B", 1 << 21, *ports)
        return self.sound("capture.wav")

    def pulseaudio(self):
        server = self.start(
            "pulseaudio", "-n", "--daemonize=no", "--use-pid-file=no", "--exit-idle-time=-1", "--disable-shm=yes",
            "-L", f"module-native-protocol-unix socket={self.folder}/pulse-socket auth-anonymous=1",
            "-L", "module-null-sink sink_name=test rate=48000 format=float32le channels=2 norewinds=1")
        wait_until(lambda: "test" in self.run("pactl", "list", "short", "sinks", check=False).stdout)
        return server

    def display(self):
        server = self.start("Xvfb", "-displayfd", 1, "-screen", 0, "1280x720x24", "-nolisten", "tcp", "-noreset",
                            stdout=subprocess.PIPE, text=True)
        self.env["DISPLAY"] = ":" + server.stdout.readline().strip()

    def controller(self, name):
        """Plugs in a MIDI device, and returns its process once we listen to it."""
        wait_until(lambda: f"{name}:out" not in self.status()["midi"])
        with open(self.folder / "midi", "w") as received:
            process = self.start(BUILD / "fake_controller", name, stdin=subprocess.PIPE, stdout=received, text=True)
        process.received = lambda: (self.folder / "midi").read_text().splitlines()
        process.send = lambda *messages: print(*messages, sep="\n", file=process.stdin, flush=True)
        wait_until(lambda: f"{name}:out" in self.status()["midi"])
        return process

    def close(self):
        for process in reversed(self.processes):
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()  # jackd will not start while its last run is a zombie.


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path)
    yield rig
    rig.close()
