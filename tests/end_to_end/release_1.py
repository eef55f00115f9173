"""What can be seen of a build from outside, to hold it against what was seen of release 1.

Run as a script, with FLOCKSONG_BUILD at a build of commit 107ffa4, it writes the record in tests/release_1.
"""

import json
import lzma
import platform
import re
import socket
import struct
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from conftest import BUILD, ROOT, Rig, wait_until

RECORD = ROOT / "tests/release_1"
DATA = ROOT / "tests/data"
COMMANDS = ("play", "render", "measure", "presets", "params", "devices", "check")
TAKES = {
    "torus": ["dusk", "--seconds=5"],
    "sky-with-hawk": ["hawk", "--seconds=6", "--set=swarm.count=400"],
    "keys-and-morph": ["flock", "--seconds=5", "--midi", DATA / "midi/chord-knob-program.mid",
                       "--controller=nanoKONTROL2", "--set=morph.time=2"],
    "ring": ["temple", "--seconds=4", "--speakers=5", "--rate=44100"],
}
FLIGHTS = ("saved", "based")
OCTAVE_EDGES_HZ = 62.5 * 2.0 ** np.arange(-0.5, 8)


def recorded(name):
    return json.loads((RECORD / f"{name}.json").read_text())


def listing(rig, name):
    return json.loads(rig.flocksong(name, "--json").stdout)


def flags(rig):
    """For each command, its flags, and whether each takes a value."""
    found = {}
    for command in COMMANDS:
        lines = re.findall(r"^  (-\S+)( (?!Needs|Excludes)\S)?", rig.flocksong(command, "--help").stdout, re.M)
        found[command] = {flag: bool(value) for names, value in lines for flag in names.split(",")}
    return found


def parameters(rig):
    """The rows without their words, which may change."""
    return {row.pop("key"): {field: value for field, value in row.items() if field not in ("label", "help")}
            for row in listing(rig, "params")}


def programs(rig):
    folder = rig.folder / "config/flocksong/presets"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("zebra", "mine"):
        (folder / f"{name}.toml").write_text("swarm.count = 7")
    return {preset["name"]: preset["program"] for preset in listing(rig, "presets")}


def fields_of(value, path):
    """Each path into a JSON value, with its type."""
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields_of(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {f"{path}: list"} | {field for item in value for field in fields_of(item, f"{path}[]")}
    return set() if value is None else {f"{path}: {({str: 'text', bool: 'flag'}).get(type(value), 'number')}"}


def output_fields(rig):
    rig.jackd()
    fields = {field for name in ("presets", "params", "devices") for field in fields_of(listing(rig, name), name)}
    for words in (["hawk", "--birds", "--set=swarm.count=300", "--set=braking.strength=0.5", "--seconds=8"],
                  ["--tracks", DATA / "tracks/two-schools.csv", "--fps=30", "--seconds=1"]):
        lines = rig.flocksong("measure", *words).stdout.splitlines()
        fields |= fields_of(list(map(json.loads, lines)), "measure")
    rig.flocksong("render", *TAKES["keys-and-morph"], "--speakers=3", "-o", "out.wav", "--save-take=take.jsonl")
    # Which keys a morph sets depends on how today's presets are voiced.
    fields |= {re.sub(r"(\.set|\.moves)\..*", r"\1", field) for field in fields_of(rig.lines("take.jsonl"), "take")}
    rig.play("--headless")
    fields |= fields_of(wait_until(lambda: (status := rig.status())["midi"] and status), "status")
    return sorted({re.sub(r"\.moves\..*", ".moves", field) for field in fields})


def osc_sent(rig):
    """Each address that goes out, with the types of its arguments; and the swarm's first arguments."""
    types = {}
    arguments = {}
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(10)
        rig.play(RECORD / "saved.toml", "--headless", "--audio-api=none", "--midi-api=none",
                 f"--osc-out=127.0.0.1:{listener.getsockname()[1]}")
        for _ in range(60):
            elements = listener.recv(65536)[16:]
            while elements:
                (size,) = struct.unpack(">i", elements[:4])
                message, elements = elements[4:4 + size], elements[4 + size:]
                address, tags = re.match(rb"([^\0]+)\0+,([^\0]*)", message).groups()
                types[address.decode()] = tags.decode()
                arguments.setdefault(address.decode(), message[-4 * len(tags):])
    return types, struct.unpack(">i9fi", arguments["/flocksong/out/swarm"])


def library_symbols(rig):
    symbols = rig.run("nm", "--dynamic", "--defined-only", BUILD / "libflocksong.so.1").stdout
    return sorted(re.findall(r" T (_ZN9flocksong\w+)", symbols))


def unpacked(rig, take):
    (rig.folder / "old.jsonl").write_bytes(lzma.decompress((RECORD / f"{take}.jsonl.xz").read_bytes()))
    return "old.jsonl"


def spectra(path, seconds, padding=1):
    """Frequencies, and power by stretch of time, bin and channel."""
    samples, rate = soundfile.read(path)
    size = int(seconds * rate)
    window = np.hanning(size)[:, None]
    stretches = samples[:len(samples) // size * size].reshape(-1, size, samples.shape[1]) * window
    power = np.abs(np.fft.rfft(stretches, padding * size, axis=1)) ** 2 * 2 / (padding * size * np.sum(window ** 2))
    return np.fft.rfftfreq(padding * size, 1 / rate), power


def octave_levels_db(path):
    """By half second, octave and channel. The floor lies well above the rounding of 24 bits."""
    hz, power = spectra(path, 0.5)
    bands = [power[:, (hz >= low) & (hz < high)].sum(1) for low, high in zip(OCTAVE_EDGES_HZ, OCTAVE_EDGES_HZ[1:])]
    return 10 * np.log10(np.stack(bands, 1) + 1e-11)


def partials_hz(path, count):
    """The strongest peaks of each second."""
    hz, power = spectra(path, 1, padding=16)
    found = []
    for second in power.sum(2):
        peaks = 1 + np.flatnonzero((second[1:-1] > second[:-2]) & (second[1:-1] >= second[2:]))
        found.append(hz[peaks[np.argsort(-second[peaks])[:count]]])
    return np.array(found)


def flight(rig, name, *words):
    """The values that a preset comes to, and its first two seconds of measures."""
    lines = rig.flocksong("measure", RECORD / f"{name}.toml", "--seed=3", "--seconds=2", *words).stdout.splitlines()
    header, *steps = map(json.loads, lines)
    return {**{field: header[field] for field in ("params", "degrees", "macros")},
            "measures": {measure: [step["swarm"][measure] for step in steps[::10]]
                         for measure in ("count", "polarization", "centroid", "diameter", "elongation", "speed")}}


def preset_values(rig, name):
    """What a name means in a show that gives no version."""
    (rig.folder / "show.toml").write_text(f'kind = "show"\n[[scene]]\npreset = "{name}"')
    header = json.loads(rig.flocksong("measure", "show.toml", "--seconds=0.01").stdout.split("\n")[0])
    defaults = recorded("parameters")
    changed = {key: header["params"][key] for key, row in defaults.items() if header["params"][key] != row["default"]}
    return {**changed, "degrees": header["degrees"], "macros": header["macros"]}


def sound(rig, take):
    rig.flocksong("render", *TAKES[take], "-o", "out.wav", "--save-take=take.jsonl")
    (RECORD / f"{take}.jsonl.xz").write_bytes(lzma.compress((rig.folder / "take.jsonl").read_bytes()))
    return {"levels_db": octave_levels_db(rig.folder / "out.wav").round(2).tolist(),
            "partials_hz": partials_hz(rig.folder / "out.wav", 6).round(2).tolist()}


def write_record(name, observe):
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder))
        try:
            seen = observe(rig)
        finally:
            rig.close()
    rows = [f"{json.dumps(key)}: {json.dumps(seen[key])}" for key in seen] if isinstance(seen, dict) else None
    text = "{\n" + ",\n".join(rows) + "\n}" if rows else json.dumps(seen, indent=0)
    (RECORD / f"{name}.json").write_text(text + "\n")


if __name__ == "__main__":
    for observer in (flags, parameters, programs, output_fields, library_symbols):
        write_record(observer.__name__, observer)
    write_record("osc_sent", lambda rig: osc_sent(rig)[0])
    write_record("presets", lambda rig: {name: preset_values(rig, name) for name in list(recorded("programs"))[:13]})
    write_record("sound", lambda rig: {take: sound(rig, take) for take in TAKES})
    write_record("flight", lambda rig: {"libc": platform.libc_ver(), **{name: flight(rig, name) for name in FLIGHTS}})
