"""Polynomial fits beside NumPy's three, on a noisy sine."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.polynomial import polynomial

import robustlib as rl
from benchmarks.racing import OURS, Race, race

CASES = [(100, 3), (100, 8), (10_000, 3), (10_000, 8), (1_000_000, 3)]  # rows and degree


def contest(rows: int, degree: int) -> Race:
    """Race on one size. Each contestant's answer is its curve, as a function."""
    rng = np.random.default_rng(rows)
    x = rng.uniform(0, 10, rows)
    y = rng.normal(np.sin(x), 0.1)
    least = np.sum((y - np.polynomial.Chebyshev.fit(x, y, degree)(x)) ** 2)
    return race(
        "Polynomial fit",
        f"{rows:,} rows, degree {degree}",
        {
            OURS: lambda: rl.Polynomial.fit(x, y, degree=degree),
            "numpy.polyfit": lambda: partial(np.polyval, np.polyfit(x, y, degree)),
            "NumPy polynomial.polyfit": lambda: partial(
                polynomial.polyval, c=polynomial.polyfit(x, y, degree)
            ),
            "NumPy Polynomial.fit": lambda: polynomial.Polynomial.fit(x, y, degree),
        },
        accuracy=lambda curve: float(np.sum((y - curve(x)) ** 2) / least - 1),
        measure="excess cost",
        target=None,
    )


def run(_data: Path | None) -> Iterator[Race]:
    """Race from small to large."""
    for case in CASES:
        yield contest(*case)
