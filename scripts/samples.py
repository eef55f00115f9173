"""Synthesizes the built-in samples. Usage: samples.py FOLDER"""

import sys
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Sound = NDArray[np.float64]
RANDOM = np.random.default_rng(1)


def wander(length: int, points: int) -> Sound:
    return np.interp(np.linspace(0, points - 1, length), np.arange(points), RANDOM.normal(size=points))


def voice(rate: int) -> Sound:
    """One breath on G3, through the vowels of who, hoe, ha, hay and he, and back to a hum."""
    time = np.arange(6 * rate, dtype=np.float64) / rate
    vowels = np.array([(320, 700, 2500), (450, 800, 2600), (730, 1150, 2650), (480, 1850, 2550), (300, 2200, 2900),
                       (260, 1000, 2300)])
    formants = [np.interp(time, np.linspace(0.4, 5.6, len(vowels)), hz) for hz in vowels.T]
    formants += [np.full_like(time, hz) for hz in (3400, 4500)]
    pitch = 196 * 2 ** ((6 * np.sin(2 * np.pi * 5.2 * time) + 2 * wander(len(time), 60)) / 1200)
    phase = 2 * np.pi * np.cumsum(pitch) / rate
    sound = np.zeros_like(time)
    for harmonic in range(1, 36):
        # The throat is a row of resonances, each of which shifts the phase too.
        response = np.prod([1 / (1 - (harmonic * pitch / hz) ** 2 + 1j * harmonic * pitch * width / hz**2)
                            for hz, width in zip(formants, [130, 150, 260, 400, 700])], axis=0)
        sound += np.imag(response * np.exp(1j * harmonic * phase)) / harmonic**1.5
    sound *= np.clip(np.minimum(time, time[-1] - time) / 0.15, 0, 1)
    return sound


def pebble(rate: int, force: float) -> Sound:
    """A stone that falls on others and bounces. Harder ones are smaller, and bounce more."""
    time = np.arange(int(0.3 * rate)) / rate
    modes = 420 * 2 ** (2 * force + RANDOM.uniform(0, 2.6, 9))
    ring = np.sum([np.sin(2 * np.pi * hz * time) * np.exp(-time * (25 + hz / 35)) * (modes.min() / hz) ** (1 - force)
                   for hz in modes], axis=0)
    ring += force * RANDOM.normal(size=len(time)) * np.exp(-time * 500)
    sound, at_s, gap_s, gain = np.zeros_like(time), 0.0, RANDOM.uniform(0.02, 0.04), 1.0
    for _ in range(1 + int(6 * force)):
        first = int(at_s * rate)
        sound[first:] += gain * ring[:len(time) - first]
        at_s, gap_s, gain = at_s + gap_s, 0.7 * gap_s, 0.45 * gain
    return np.array(sound / np.abs(sound).max() * (0.15 + 0.85 * force))


def write(name: str, sound: Sound, rate: int) -> None:
    soundfile.write(Path(sys.argv[1]) / f"{name}.flac", 0.25 * sound / np.abs(sound).max(), rate, "PCM_16")


Path(sys.argv[1]).mkdir(exist_ok=True)
write("voice", voice(16000), 16000)
write("pebbles", np.concatenate([pebble(32000, force) for force in RANDOM.permutation(np.linspace(0, 1, 24))]), 32000)
