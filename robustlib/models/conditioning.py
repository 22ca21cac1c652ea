"""Keeping rounding errors out of a fit, wherever the data lie and whatever their units."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import numpy as np

from robustlib.arrays import Floats
from robustlib.errors import DegenerateError

Start = TypeVar("Start")

ROWS_FOR_A_START = 100_000


def centre(points: Floats, weights: Floats) -> tuple[Floats, Floats, float]:
    """Return the weighted mean of (n, d) points, the points less that mean, and their spread.

    The spread is the root-mean-square distance from the mean.
    """
    shares = weights / weights.sum()
    centred = np.subtract(points, points[0], order="F")  # by columns, which NumPy is fastest on
    step = shares @ centred
    centred -= step
    centroid, spread = points[0] + step, math.sqrt(np.einsum("i,ij,ij", shares, centred, centred))
    negligible(centroid, spread)  # refuses points that coincide
    return centroid, centred, spread


def centroid_and_spread(points: Floats, weights: Floats | None = None) -> tuple[Floats, float]:
    """Return what Hartley's normalisation, `(points - centroid) / spread`, needs."""
    centroid, _, spread = centre(points, np.ones(len(points)) if weights is None else weights)
    return centroid, spread


def negligible(centroid: Floats, spread: float) -> float:
    """Return the size, relative to the spread, below which a shape may be mere rounding.

    Raise `DegenerateError` if the spread itself may be.
    """
    rounding = 16 * math.ulp(math.hypot(*centroid.tolist()))
    if spread <= rounding:
        raise DegenerateError("all the points coincide")
    return 1e-11 + rounding / spread


def rough_start(algebraic_fit: Callable[..., Start], *arrays: Floats) -> Start:
    """Run an algebraic fit on a part of large data, as it needs ten times their memory."""
    if stride := len(arrays[0]) // ROWS_FOR_A_START:
        with suppress(DegenerateError):  # the rows that are skipped may settle it
            return algebraic_fit(*(array[::stride] for array in arrays))
    return algebraic_fit(*arrays)
