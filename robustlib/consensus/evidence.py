"""Which rows are evidence of their own, and which only repeat another."""

import math
from typing import NamedTuple

from robustlib import kernels
from robustlib.arrays import Floats, Indices


class Groups(NamedTuple):
    """Rows that are one piece of evidence. Group g is `members[starts[g] : starts[g + 1]]`."""

    of_row: Indices
    members: Indices
    starts: Indices
    votes: Floats  # each row's share of its group's one vote


def are_points(data: tuple[Floats, ...]) -> bool:
    """Tell whether every array holds points, as opposed to values that may well repeat."""
    return all(array.ndim == 2 and array.shape[1] >= 2 for array in data)


@kernels.portable
def group_repeats(points: Floats, spot: float, ranking: Indices, sample_size: int) -> Groups:
    """Group the repeats among (d, n) points, in the order of the ranking if it is not empty.

    A hundred copies of a point support every line through it, and a hundred matches to one `spot`
    support a map that crushes the whole image onto that spot. They must count as one.
    """
    count = points.shape[1]
    if sample_size == 1:  # each row then proposes its own model, and copies are honest support
        points, spot = points[:0], 0.0
    elif spot:  # it is as wide as the threshold, unless evenly spread points would often share one
        spot = min(spot, kernels.consensus.evidence.extent(points[0]) / (4 * math.sqrt(count)))
    return Groups(*kernels.sampling.group_rows(points, spot, ranking))
