"""Draws what docs/media holds. Usage: media.py PROGRAM FOLDER"""

import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import soundfile
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image, ImageGrab

PROGRAM, FOLDER = sys.argv[1], Path(sys.argv[2])
SCRATCH = tempfile.TemporaryDirectory()
os.environ.update(XDG_CONFIG_HOME=SCRATCH.name, JACK_DEFAULT_SERVER="flocksong-media", JACK_NO_AUDIO_RESERVATION="1")


def run(*arguments: str) -> str:
    return subprocess.run([PROGRAM, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def spectrogram(preset: str) -> None:
    path = f"{SCRATCH.name}/{preset}.wav"
    run("render", preset, "--seconds", "90", "--rate", "24000", "--threads", "1", "-o", path)
    sound, rate = soundfile.read(path, dtype="float32")
    size = 4096
    frames = np.lib.stride_tricks.sliding_window_view(sound.mean(1), size)[::2400] * np.hanning(size)
    level = 20 * np.log10(np.abs(np.fft.rfft(frames))[:, 7:1700].T + 1e-9)
    figure = Figure(figsize=(9, 2.8), layout="tight")
    axes = figure.subplots()
    seconds, hz = np.arange(len(frames)) * 2400 / rate, np.arange(7, 1700) * rate / size
    axes.pcolormesh(seconds, hz, level, vmin=level.max() - 70, cmap="magma")
    axes.set(yscale="log", ylabel="Hz", xlabel="seconds")
    figure.savefig(FOLDER / f"{preset}.jpg", pil_kwargs={"quality": 72})


def along_the_flock(seed: int, kick_s: float) -> NDArray[np.float64]:
    """Speed and density in slices of the flock, in its own frame. The 4 s of warming up count toward a kick."""
    settings = ["weather.amount=0", f"braking.kick_interval={kick_s}", "swarm.count=6000"]
    options = [f"--set={each}" for each in settings]
    take = run("measure", "waves", "--birds", "--seconds=3.9", f"--seed={seed}", *options)
    edges = np.arange(-20, 20.1, 1)
    speeds, densities = [], []
    for line in take.splitlines()[1::3]:
        step = json.loads(line)
        heading = np.array(step["swarm"]["velocity"]) / np.linalg.norm(step["swarm"]["velocity"])
        places = (np.array([bird["position"] for bird in step["birds"]]) - step["swarm"]["centroid"]) / 20
        speed = np.linalg.norm([bird["velocity"] for bird in step["birds"]], axis=1) / 20
        along = places @ heading
        core = np.linalg.norm(places - np.outer(along, heading), axis=1) < 11
        birds = np.histogram(along[core], edges)[0]
        speeds.append(np.histogram(along[core], edges, weights=speed[core])[0] / np.where(birds > 4, birds, np.nan))
        densities.append(birds / (np.pi * 11**2))
    return np.array([speeds, densities])


def braking_wave() -> None:
    changes = np.mean([along_the_flock(seed, kick_s=5) - along_the_flock(seed, kick_s=0) for seed in range(6)], 0)
    figure = Figure(figsize=(10, 3.8), layout="tight")
    panels = [("change of speed, m/s", 1, "RdBu"), ("change of density, birds per m³", 0.15, "RdBu_r")]
    for axes, change, (title, most, colours) in zip(figure.subplots(1, 2), changes, panels):
        image = axes.imshow(change, colours, vmin=-most, vmax=most, extent=(-20, 20, -1, 2.9), origin="lower",
                            aspect="auto")
        axes.set(title=title, xlabel="metres ahead of the centroid", ylabel="seconds after the kick")
        figure.colorbar(image, ax=axes)
    figure.savefig(FOLDER / "braking-wave.png")


def screenshot(display: str, wait_s: float, *arguments: str) -> Image.Image:
    command = [PROGRAM, *arguments, "--seed=2", "--audio-api=jack", "--midi-api=none"]
    with subprocess.Popen(command, env={**os.environ, "DISPLAY": display}) as program:
        time.sleep(wait_s)
        picture = ImageGrab.grab(xdisplay=display)
        program.terminate()
    return picture


def screenshots() -> None:
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    jackd = ["jackd", "-n", os.environ["JACK_DEFAULT_SERVER"], "--silent", "-r", "-S", "-d", "dummy"]
    with subprocess.Popen(jackd) as sound, subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout is not None
        display = ":" + server.stdout.readline().strip()
        screenshot(display, 9, "dusk").save(FOLDER / "window.jpg", quality=90)
        views = [("murmuration", "orbit", "plain"), ("murmuration", "bird", "flock"), ("waves", "orbit", "speed"),
                 ("waves", "orbit", "density"), ("hawk", "hawk", "fear"), ("hawk", "split", "flock")]
        sheet = Image.new("RGB", (3 * 613, 2 * 480))
        for index, (preset, camera, colour) in enumerate(views):
            kick = ["--set=braking.kick_interval=3.3"] if preset == "waves" else []
            picture = screenshot(display, 4.6, preset, *kick, f"--set=view.camera={camera}",
                                 f"--set=view.colour={colour}")
            sheet.paste(picture.crop((360, 0, 1280, 720)).resize((610, 477)), (index % 3 * 613, index // 3 * 480))
        sheet.save(FOLDER / "sky.jpg", quality=85)
        server.terminate()
        sound.terminate()


FOLDER.mkdir(exist_ok=True)
screenshots()
with ThreadPoolExecutor(2) as pool:
    list(pool.map(spectrogram, [preset["name"] for preset in json.loads(run("presets", "--json"))]))
braking_wave()
run("render", "dusk", "--seconds", "40", "--seed", "2", "-o", str(FOLDER / "dusk.ogg"))
total = sum(path.stat().st_size for path in FOLDER.iterdir())
print(f"{total / 1e6:.2f} MB")
sys.exit("docs/media must stay under 3 MB" if total >= 3e6 else 0)
