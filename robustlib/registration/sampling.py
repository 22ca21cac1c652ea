"""Choosing the points of a scan that ICP works on."""

import math

import numpy as np

from robustlib.arrays import Floats
from robustlib.errors import DegenerateError

GOLDEN = 0.618034
MIXTURE = np.array([1, math.e, math.pi])


def sample(points: Floats, size: int) -> Floats:
    """Take one row from each of `size` equal runs, at places that no scan's row length repeats."""
    if size < len(points):
        runs = np.arange(float(size))
        places = runs + (runs * GOLDEN - np.floor(runs * GOLDEN))
        points = points.take((places * len(points) / size).astype(np.intp), axis=0)
    return points


def distinct(points: Floats) -> Floats:
    """Keep one copy of each point: a depth camera reports every pixel that it missed as zero."""
    keys = MIXTURE[: points.shape[1]] @ np.subtract(points.T, points[:1].T, order="C")
    ordered = np.sort(keys)
    if (ordered[1:] == ordered[:-1]).any():
        points = points.take(np.sort(np.unique(keys, return_index=True)[1]), axis=0)
    if len(points) < points.shape[1]:
        raise DegenerateError(f"src needs at least {points.shape[1]} distinct points")
    return points
