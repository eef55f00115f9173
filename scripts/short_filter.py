"""Works out the numbers in audio/resampling/short_filter.h, and prints them with the error that is left."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

Array = NDArray[np.float64]

TAPS = 6
TERMS = 5  # Of each tap's polynomial.
EMPHASIS_TAPS = 8  # On each side.
PASS, STOP = 0.305, 0.354  # A copy's band, as shares of its rate.
UNIT = 65000  # What a weight of 1 is stored as.

turns = np.linspace(0, STOP, 72)[:, None]
place = np.linspace(-1, 1, 33)[None, :]
away = np.arange(TAPS) - (TAPS - 1) / 2 - place[..., None] / 2
# What each term of each tap gives of a sine, over what it should give, by frequency and place.
shares = np.exp(2j * np.pi * turns[..., None] * away)[..., None] * place[..., None, None] ** np.arange(TERMS)
# Most sound is low, and little of it is left beyond the pass band.
weight = np.cos(np.pi / 2 * np.clip((turns - PASS) / (STOP - PASS), 0, 1)) ** 2 / (0.1 + turns) + 1e-9


def fit(emphasis: Array) -> tuple[Array, NDArray[np.complex128]]:
    """The best polynomials for this emphasis, and their weighted errors."""
    gain = 1 + 2 * (np.cos(2 * np.pi * turns * np.arange(1, EMPHASIS_TAPS + 1)) - 1) @ emphasis[:, None]
    given = (shares * (gain * weight)[..., None, None]).reshape(-1, TAPS * TERMS)
    wanted = np.repeat(weight, place.size)
    terms = np.linalg.lstsq(np.vstack([given.real, given.imag]), np.r_[wanted, 0 * wanted], rcond=None)[0]
    return terms.reshape(TAPS, TERMS), given @ terms - wanted


def main() -> None:
    emphasis = least_squares(lambda tried: 1e4 * fit(tried)[1].view(np.float64), -(-0.4) ** np.arange(EMPHASIS_TAPS)).x
    terms, errors = fit(emphasis)
    print("emphasis:", ", ".join(f"{tap:.7f}F" for tap in emphasis))
    print("terms:", *(str(np.rint(UNIT * tap).astype(int).tolist()) for tap in terms[:TAPS // 2]))
    error_db = 10 * np.log10(np.mean(np.abs(errors.reshape(turns.size, -1) / weight) ** 2, axis=1))
    print(f"error: {error_db[turns[:, 0] <= PASS].max():.0f} dB at the most")


if __name__ == "__main__":
    main()
