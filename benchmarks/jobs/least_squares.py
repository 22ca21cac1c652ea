"""Least squares beside scikit-learn, on synthetic systems."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import LinearRegression

from benchmarks.racing import OURS, Race, race
from benchmarks.regressions import describe, excess_over, squares, system
from robustlib.regression.least_squares import lstsq


def contest(rows: int, width: int) -> Race:
    """Race on one size."""
    A, b = system(rows, width, used=width)
    return race(
        "Least squares",
        describe(A),
        {
            OURS: lambda: lstsq(A, b),
            "scikit-learn": lambda: LinearRegression(fit_intercept=False).fit(A, b).coef_,
        },
        accuracy=excess_over(partial(squares, A, b), np.linalg.lstsq(A, b)[0]),
        measure="excess cost",
        target=1,
    )


def run(_data: Path | None) -> Iterator[Race]:
    """Race from small to large, and on many columns."""
    for size in [(100, 5), (10_000, 5), (1_000_000, 5), (5000, 500)]:
        yield contest(*size)
