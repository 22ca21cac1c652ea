"""Patches of edgels that touch and face one way, and their straight parts.

`edgels`, `places` and `lookup` are as in the module `edgels`. `scratch` has room for the x and
the y of all the edgels.
"""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, helper, kernel
from robustlib.kernels.hough.edgels import BAND, fit, gather, project
from robustlib.kernels.hough.strokes import Counts, Pair, centroid
from robustlib.kernels.hough.votes import FOR, add_votes, index_of

SECTOR_EDGE = math.sin(math.pi / 8)  # directions are grouped about the eight compass points
TURN, TURNS = math.radians(2), 12  # the angles that a patch votes on, to either side of its own


@formula
def sector(cos: float, sin: float) -> int:
    """Number the compass point nearest to a direction, from 1 up."""
    east, west = cos > SECTOR_EDGE, cos < -SECTOR_EDGE
    return east + 2 * west + 4 * (sin > SECTOR_EDGE) + 8 * (sin < -SECTOR_EDGE)


@kernel
def group(edgels: Floats, places: Indices, lookup: Counts) -> tuple[Indices, Indices]:
    """Return `members` and `bounds`, where patch k is `members[bounds[k] : bounds[k + 1]]`."""
    (height, width), total = lookup.shape, len(places)
    waiting = np.zeros(total + 1, np.uint8)  # each edgel's sector, until it has a patch
    for i in range(total):
        waiting[i + 1] = sector(edgels[i, 2], edgels[i, 3])
    members, bounds = np.empty(total + 1, np.intp), np.zeros(total + 1, np.intp)
    count, grouped = 0, 0
    for first in range(total):
        facing, waiting[first + 1] = waiting[first + 1], 0
        if not facing:
            continue
        members[grouped], visited, grouped = first, grouped, grouped + 1
        while visited < grouped:  # a flood fill
            y, x = divmod(places[members[visited]], width)
            visited += 1
            for v in (max(y - 1, 0), y, min(y + 1, height - 1)):
                for u in (max(x - 1, 0), x, min(x + 1, width - 1)):
                    other = np.uintp(lookup[np.uintp(v), np.uintp(u)])
                    if waiting[other] == facing:
                        members[grouped], waiting[other] = np.intp(other) - 1, 0
                        grouped += 1
        count += 1
        bounds[count] = grouped
    return members, bounds[: count + 1]


@helper
def fullest_line(edgels: Floats, patch: Indices, scratch: Floats) -> tuple[Pair, float]:
    """Return the normal and the offset of the line that gets the most votes from a patch."""
    x, y = scratch[0][: len(patch)], scratch[1][: len(patch)]
    cos, sin = gather(edgels, patch, x, y)
    (mean_x, mean_y), reach = centroid(x, y), 0.0
    for i in range(len(patch)):
        x[i], y[i] = x[i] - mean_x, y[i] - mean_y
        reach = max(reach, abs(x[i]) + abs(y[i]))
    middle, first = math.ceil(reach / BAND), math.atan2(sin, cos) - TURNS * TURN
    votes = np.zeros((2 * TURNS + 1, 2 * middle + 1), np.int32)
    best, most = 0, 0
    for row in range(len(votes)):
        count = add_votes(votes[row], x, y, first + row * TURN, BAND, FOR)
        if count > most:
            best, most = row, count
    cos, sin = math.cos(first + best * TURN), math.sin(first + best * TURN)
    return (cos, sin), (index_of(votes[best], most) - middle) * BAND + cos * mean_x + sin * mean_y


@formula
def move_to_front(edgels: Floats, patch: Indices, line: tuple[Pair, float]) -> int:
    """Put a patch's edgels that are on a line before the others, and count them."""
    count = 0
    for i in range(len(patch)):
        if abs(project(edgels, patch[i], line[0]) - line[1]) <= BAND:
            patch[count], patch[i] = patch[i], patch[count]
            count += 1
    return count


@helper
def straightest_part(edgels: Floats, patch: Indices, scratch: Floats) -> int:
    """Put the voters for a patch's fullest bin first, or all if it is straight, and count them."""
    if move_to_front(edgels, patch, fit(edgels, patch, scratch)) == len(patch):
        return len(patch)
    return move_to_front(edgels, patch, fullest_line(edgels, patch, scratch))
