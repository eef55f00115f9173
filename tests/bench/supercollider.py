"""SuperCollider's side of the comparison: scores for scsynth's non-real-time mode."""

import struct
from pathlib import Path

import numpy
import soundfile

CONTROL, AUDIO = 1, 2
Wire = tuple[int, int]


class Graph:
    """A synth definition in version 2 of scsynth's file format."""

    def __init__(self) -> None:
        self.constants: dict[float, int] = {}
        self.units: list[bytes] = []

    def add(self, name: str, *inputs: float | Wire, rate: int = AUDIO, outputs: int = 1, operator: int = 0) -> Wire:
        unit = bytes([len(name)]) + name.encode() + struct.pack(">biih", rate, len(inputs), outputs, operator)
        for source in inputs:
            wire = source if isinstance(source, tuple) else (-1, self.constants.setdefault(source, len(self.constants)))
            unit += struct.pack(">ii", *wire)
        self.units.append(unit + bytes([rate] * outputs))
        return len(self.units) - 1, 0

    def file(self) -> bytes:
        constants = struct.pack(f">i{len(self.constants)}f", len(self.constants), *self.constants)
        units = struct.pack(">3i", 0, 0, len(self.units)) + b"".join(self.units)
        return b"SCgf" + struct.pack(">ih", 2, 1) + b"\x04work" + constants + units + bytes(2)


def stereo(unit: Wire) -> list[Wire]:
    return [(unit[0], 0), (unit[0], 1)]


def silence(graph: Graph) -> list[Wire]:
    return [graph.add("DC", 0)] * 2


def grains(graph: Graph) -> list[Wire]:
    """1,000 grains of 50 ms sound at once, between 200 and 4,000 Hz, each with its own pan."""
    pitch = graph.add("MulAdd", graph.add("WhiteNoise"), 1900, 2100)
    trigger = graph.add("Impulse", 20000, 0)
    cloud = graph.add("GrainSin", trigger, 0.05, pitch, graph.add("WhiteNoise"), -1, 2048, outputs=2)
    return [graph.add("MulAdd", side, 0.005, 0) for side in stereo(cloud)]


def sampled(graph: Graph) -> list[Wire]:
    """As many grains, read with cubic interpolation from buffer 0, between an octave down and an octave up."""
    rate = graph.add("LinExp", graph.add("WhiteNoise"), -1, 1, 0.5, 2)
    place = graph.add("MulAdd", graph.add("WhiteNoise"), 0.4, 0.42)
    trigger = graph.add("Impulse", 20000, 0)
    cloud = graph.add("GrainBuf", trigger, 0.05, 0, rate, place, 4, graph.add("WhiteNoise"), -1, 2048, outputs=2)
    return [graph.add("MulAdd", side, 0.005, 0) for side in stereo(cloud)]


def drones(graph: Graph) -> list[Wire]:
    """16 voices of 32 partials, whose pitches and levels move at the control rate."""
    mix = silence(graph)
    for voice in range(16):
        sway = graph.add("SinOsc", 0.1 + voice / 80, 0, rate=CONTROL)
        total: float | Wire = 0
        for harmonic in range(1, 33):
            hz, level = (55 + 12 * voice) * harmonic, 0.01 / harmonic
            partial = graph.add("SinOsc", graph.add("MulAdd", sway, hz / 100, hz, rate=CONTROL), 0)
            total = graph.add("MulAdd", partial, graph.add("MulAdd", sway, level / 10, level, rate=CONTROL), total)
        placed = stereo(graph.add("Pan2", total, voice / 7.5 - 1, 1, outputs=2))
        mix = [graph.add("BinaryOpUGen", *pair) for pair in zip(mix, placed)]
    return stereo(graph.add("FreeVerb2", *mix, 0.3, 0.8, 0.5, outputs=2))


def timed(seconds: int, address: str, tags: str, arguments: bytes) -> bytes:
    message = osc_string(address) + osc_string("," + tags) + arguments
    bundle = osc_string("#bundle") + struct.pack(">IIi", seconds, 0, len(message)) + message
    return struct.pack(">i", len(bundle)) + bundle


def osc_string(text: str) -> bytes:
    return text.encode().ljust(len(text.encode()) // 4 * 4 + 4, b"\0")


def command(work: int, seconds: int, folder: Path) -> list[str]:
    """Writes the score for silence (0), grains (1), drones (2) or sampled grains (3), and gives its command."""
    graph = Graph()
    graph.add("Out", 0, *[silence, grains, drones, sampled][work](graph), outputs=0)
    (folder / "work.scsyndef").write_bytes(graph.file())
    soundfile.write(folder / "noise.wav", numpy.random.default_rng(1).uniform(-0.5, 0.5, 48000), 48000)
    (folder / "score.osc").write_bytes(
        timed(0, "/b_allocRead", "is", bytes(4) + osc_string(str(folder / "noise.wav")))
        + timed(0, "/d_load", "s", osc_string(str(folder / "work.scsyndef")))
        + timed(0, "/s_new", "si", osc_string("work") + struct.pack(">i", 1))
        + timed(seconds, "/n_free", "i", struct.pack(">i", 1)))
    return ["scsynth", "-N", str(folder / "score.osc"), "_", str(folder / "out.wav"), "48000", "WAV", "float",
            "-i", "0", "-o", "2", "-D", "0", "-m", "65536", "-w", "1024", "-z", "64"]
