"""The accumulator of lines: one row for each angle, and one column for each offset.

Voters are columns (x, y) in single precision.
"""

import math
from typing import cast

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, kernel, strict
from robustlib.kernels.hough.strokes import Counts

# Given a plain int constant, numba would compile a function once for each value.
FIRST, FOR, AGAINST = cast(list[int], np.array([0, 1, -1]))
BLOCK = 1024  # voters whose bins are computed at once, which vectorises, before they are counted
LANES = 16  # parts of a list of pixels that take turns to vote


@strict  # so that a vote is withdrawn from the very bin that it was added to
def add_votes(row: Counts, x: Floats, y: Floats, angle: float, step: float, amount: int) -> int:
    """Add to the voters' bins at one angle, and return the row's maximum. Its middle is d = 0."""
    cos, sin = np.float32(math.cos(angle) / step), np.float32(math.sin(angle) / step)
    middle, last = np.float32(len(row) / 2), np.uint32(len(row) - 1)
    bins = np.empty(min(len(x), BLOCK), np.uint32)
    for start in range(0, len(x), BLOCK):
        xs, ys = x[start : start + BLOCK], y[start : start + BLOCK]
        for i in range(len(xs)):
            bins[i] = min(np.uint32(np.int32(xs[i] * cos + ys[i] * sin + middle)), last)
        for i in range(len(xs)):
            row[bins[i]] += amount
    return largest(row)


@kernel
def vote(votes: Counts, ceilings: Counts, voters: Floats, angles: Floats, step: float) -> None:
    """Fill an accumulator and its rows' maxima. A row at a time stays in the cache."""
    for row in range(len(angles)):
        for column in range(votes.shape[1]):
            votes[row, column] = 0
        ceilings[row] = add_votes(votes[row], voters[0], voters[1], angles[row], step, FOR)


@kernel
def enrol(voters: Floats, pixels: Floats, start: int) -> None:
    """List pixels as voters from `start` on. Neighbours are parted, or they queue for one bin."""
    count = pixels.shape[1]
    share = count // LANES + 1
    for first in range(share):
        for i in range(first, count, share):
            source, target = np.uintp(i), np.uintp(start)
            voters[0, target], voters[1, target] = pixels[0, source], pixels[1, source]
            start += 1


@formula
def largest(counts: Counts) -> int:
    """Return the largest count, in a loop that vectorises."""
    most: int = counts[0]
    for i in range(len(counts)):
        most = max(most, counts[i])
    return most


@formula
def index_of(counts: Counts, count: int) -> int:
    """Return the first index of a count that is known to occur."""
    index = 0
    while counts[np.uintp(index)] != count:
        index += 1
    return index


@kernel
def fullest_bin(
    votes: Counts,
    ceilings: Counts,
    withdrawn: Indices,
    voters: Floats,
    claimed: int,
    angles: Floats,
    step: float,
) -> tuple[int, int]:
    """Return the fullest bin's row and column, once the first `claimed` voters have withdrawn.

    Counts only fall, so a row is left stale until its last known maximum, its ceiling, leads.
    `withdrawn` tells how many voters have left each row so far.
    """
    while True:
        most = largest(ceilings)
        leader = index_of(ceilings, most)
        if withdrawn[leader] == claimed:
            return leader, index_of(votes[leader], most)
        x, y = voters[0][withdrawn[leader] : claimed], voters[1][withdrawn[leader] : claimed]
        ceilings[leader] = add_votes(votes[leader], x, y, angles[leader], step, AGAINST)
        withdrawn[leader] = claimed
