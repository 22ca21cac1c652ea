"""What the layout of the data says before any model is fitted: repeats, and coherent matches."""

import math

import numpy as np

from robustlib.arrays import Floats


def are_points(data: tuple[Floats, ...]) -> bool:
    """Tell whether every array holds points, as opposed to values that may well repeat."""
    return all(array.ndim == 2 and array.shape[1] >= 2 for array in data)


def are_matches(data: tuple[Floats, ...]) -> bool:
    """Tell whether the data pair points with points."""
    return len(data) > 1 and are_points(data)


def repeats(data: tuple[Floats, ...], sample_size: int, threshold: float) -> tuple[Floats, float]:
    """Return the points whose repeats are one piece of evidence, and how close a repeat is.

    A hundred copies of a point support every line through it, and a hundred matches to one spot
    support a map that crushes the whole image onto that spot. They must count as one.
    """
    points = data[-1]
    if sample_size == 1 or not are_points(data):
        return np.arange(len(points), dtype=float)[:, None], 0.0
    if len(data) == 1:
        return points, 0.0
    # A spot is as wide as the threshold, unless evenly spread points would often share one.
    x = points[:, 0]
    extent = x[x.argmax()] - x[x.argmin()]
    return points, min(threshold, extent / (4 * math.sqrt(len(points))))


def company(matches: tuple[Floats, ...], votes: Floats) -> Floats:
    """Return, for each match, the votes of those that start near it and also end near it.

    Right matches move with their neighbours, and wrong ones scatter (as in GMS: Bian et al.,
    2017). The grid has about three cells for each match, so a wrong match is mostly alone.
    """
    columns = np.array([column for points in matches for column in points.T[:3]])
    side = round((3 * len(votes)) ** (1 / len(columns)))
    columns -= columns.min(axis=1, keepdims=True)
    columns *= (side - 0.001) / (columns.max(axis=1, keepdims=True) + np.finfo(float).tiny)
    cells = np.ravel_multi_index(columns.astype(np.intp), [side] * len(columns), mode="clip")
    return np.asarray(np.bincount(cells, votes)[cells])
