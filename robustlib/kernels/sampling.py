"""Shuffling the rows, grouping repeated points, and drawing samples from the groups.

Row numbers are unsigned here, which spares numba a test for negative indices at each use.
"""

import numpy as np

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
def permutation(count: int, seed: int) -> Indices:
    """Return the numbers below `count` in random order, by the Fisher-Yates shuffle."""
    order = np.empty(count, np.intp)
    for row in range(count):
        other = below(row + 1, mix(np.uint64(seed + row)))
        order[row] = order[other]
        order[other] = row
    return order


@kernel
def group_rows(
    points: Floats, cell: float, ranking: Indices
) -> tuple[Indices, Indices, Indices, Floats]:
    """Group the points that share a grid cell, or are equal if `cell` is 0, with a hash table.

    Groups, and the members of each, come in the order of `ranking`. Returns each row's group;
    `members` and `starts`, such that group g is `members[starts[g]:starts[g + 1]]`; and each
    row's share of its group's one vote.
    """
    count = len(points)
    codes = np.empty(count, np.uint64)
    for row in range(count):
        code = ONE
        for column in range(points.shape[1]):
            key = np.floor(points[row, column] / cell) if cell else points[row, column]
            code = mix(code ^ (np.float64(key).view(np.uint64) if key else ONE))  # -0.0 is 0.0
        codes[row] = code

    table = np.zeros(8 * count, np.uint32)  # 1 + the first row of the group in each slot
    groups, sizes, group_count = np.empty(count, np.intp), np.zeros(count + 1, np.intp), 0
    for row in ranking:
        slot = below(7 * count, codes[row])
        while table[slot] and codes[table[slot] - ONE] != codes[row]:
            slot += ONE
        if not table[slot]:
            table[slot], groups[row] = row + 1, group_count
            group_count += 1
        groups[row] = groups[table[slot] - ONE]
        sizes[groups[row]] += 1

    starts, total = np.empty(group_count + 1, np.intp), 0
    for group in range(group_count + 1):
        total += sizes[group]
        starts[group] = total  # the group's end, which moves to its start as it fills
    members, votes = np.empty(count, np.intp), np.empty(count)
    for row in ranking[::-1]:
        starts[groups[row]] -= 1
        members[starts[groups[row]]] = row
        votes[row] = 1 / sizes[groups[row]]
    return groups, members, starts, votes


@kernel
def draw_samples(trials: int, size: int, members: Indices, starts: Indices, seed: int) -> Indices:
    """Return samples of shape (trials, size), each holding one member of `size` groups.

    This is Floyd's algorithm for drawing without replacement. Its innermost loops run over the
    trials, so that they vectorise.
    """
    samples, groups = np.empty((trials, size), np.intp), np.empty((size, trials), np.uint32)
    for i in range(size):
        last, counter = len(starts) - 1 - size + i, seed + 2 * i * trials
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
    return samples
