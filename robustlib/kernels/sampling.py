"""Shuffling the rows, grouping repeated points, and drawing samples from the groups.

Row numbers are unsigned here, which spares numba a test for negative indices at each use.
"""

import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import helper, kernel

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio
HALF, LOW_HALF, ONE = np.uint64(32), np.uint64(2**32 - 1), np.uint64(1)


@helper
def mix(bits: np.uint64) -> np.uint64:
    """Scramble 64 bits. Fed a counter, this is the SplitMix64 generator (Steele et al., 2014)."""
    bits *= GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@helper
def below(limit: int | np.uint64, bits: np.uint64) -> np.uint64:
    """Turn the low 32 of some random bits into an integer below `limit`."""
    return ((bits & LOW_HALF) * np.uint64(limit)) >> HALF


@kernel
def random_rows(count: int, size: int, seed: int) -> Indices:
    """Return `size` of the numbers below `count` in random order, by the Fisher-Yates shuffle."""
    rows = np.empty(count, np.intp)
    for row in range(count):
        rows[row] = row
    for i in range(np.uintp(size)):
        other = np.uint64(i) + below(count - i, mix(np.uint64(seed - 1 - i)))
        rows[i], rows[other] = rows[other], rows[i]
    return rows[:size]


@helper
def cell_codes(points: Floats, cell: float) -> NDArray[np.uint64]:
    """Return a hash of each point's grid cell, or of the point itself if `cell` is 0."""
    codes = np.empty(points.shape[1], np.uint64)
    for row in range(len(codes)):
        codes[row] = ONE if len(points) else mix(np.uint64(row))
    for column in range(len(points)):
        for row in range(len(codes)):
            key = np.floor(points[column, row] / cell) if cell else points[column, row]
            bits = np.float64(key).view(np.uint64) if key else ONE  # -0.0 is 0.0
            codes[row] = mix(codes[row] ^ bits)
    return codes


@kernel
def group_rows(
    points: Floats, cell: float, ranking: Indices
) -> tuple[Indices, Indices, Indices, Floats]:
    """Group the (d, n) points that share a grid cell, or are equal if `cell` is 0, by hashing.

    If d is 0, every row is a group. Groups, and the members of each, come in the order of
    `ranking`, unless that is empty. Returns the fields of `consensus.evidence.Groups`.
    """
    count, codes = points.shape[1], cell_codes(points, cell)
    table = np.zeros(8 * count, np.uint32)  # 1 + the group in each slot
    group_codes, group_count = np.empty(count + 1, np.uint64), np.uintp(0)
    groups, sizes = np.empty(count, np.intp), np.zeros(count + 1, np.uint32)
    for i in range(count):
        row = np.uintp(ranking[i] if len(ranking) else i)
        slot = below(7 * count, codes[row])
        while table[slot] and group_codes[table[slot]] != codes[row]:
            slot += ONE
        if not table[slot]:
            group_count += ONE
            table[slot], group_codes[group_count] = group_count, codes[row]
        groups[row] = table[slot] - ONE
        sizes[table[slot] - ONE] += 1

    starts, total = np.empty(group_count + ONE, np.intp), 0
    for group in range(len(starts)):
        total += sizes[group]
        starts[group] = total  # the group's end, which moves to its start as it fills
    members, votes = np.empty(count, np.intp), np.empty(count)
    for i in range(count):
        row = np.uintp(ranking[np.uintp(count - 1 - i)] if len(ranking) else count - 1 - i)
        own = np.uintp(groups[row])
        starts[own] -= 1
        members[np.uintp(starts[own])], votes[row] = row, 1 / sizes[own]
    return groups, members, starts, votes


@kernel
def draw_samples(members: Indices, starts: Indices, seed: Indices, samples: Indices) -> None:
    """Fill each row of `samples` with members of different groups, and move `seed[0]` on.

    This is Floyd's algorithm for drawing without replacement. Its innermost loops run over the
    trials, so that they vectorise.
    """
    trials, size = samples.shape
    groups = np.empty((size, trials), np.uint32)
    for i in range(size):
        last, counter = len(starts) - 1 - size + i, seed[0]
        seed[0] += 2 * trials
        for trial in range(trials):
            groups[i, trial] = below(last + 1, mix(np.uint64(counter + trial)))
        for j in range(i):
            for trial in range(trials):
                if groups[i, trial] == groups[j, trial]:
                    groups[i, trial] = last
        for trial in range(trials):
            start, stop = starts[groups[i, trial]], starts[groups[i, trial] + ONE]
            member = below(stop - start, mix(np.uint64(counter + trials + trial)))
            samples[trial, i] = members[np.uint64(start) + member]
