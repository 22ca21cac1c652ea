"""Which rows are evidence of their own, and which only repeat another."""

import math
from typing import NamedTuple

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.errors import DegenerateError


def are_points(data: tuple[Floats, ...]) -> bool:
    """Tell whether every array holds points, as opposed to values that may well repeat."""
    return all(array.ndim == 2 and array.shape[1] >= 2 for array in data)


def are_matches(data: tuple[Floats, ...]) -> bool:
    """Tell whether the data pair points with points."""
    return len(data) > 1 and are_points(data)


class Groups(NamedTuple):
    """Rows that are one piece of evidence. Group g is `members[starts[g] : starts[g + 1]]`."""

    of_row: Indices
    members: Indices
    starts: Indices
    votes: Floats  # each row's share of its group's one vote


def group_repeats(
    data: tuple[Floats, ...], scores: Floats | None, sample_size: int, threshold: float
) -> Groups:
    """Group the repeated points, best-scored first, and require enough groups for a sample."""
    ranking = np.arange(len(data[0])) if scores is None else scores.argsort()
    groups = Groups(*kernels.sampling.group_rows(*repeats(data, sample_size, threshold), ranking))
    if (count := len(groups.starts) - 1) < sample_size:
        raise DegenerateError(
            f"a sample needs {sample_size} distinct points, and there are {count}"
        )
    return groups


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
    extent = kernels.consensus.evidence.extent(points[:, 0])
    return points, min(threshold, extent / (4 * math.sqrt(len(points))))
