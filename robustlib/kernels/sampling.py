"""Grouping repeated points, and drawing samples from the groups."""

import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import kernel

GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio: multiplying by it mixes bits
HALF = np.uint64(32)


@kernel
def group_rows(keys: NDArray[np.uint64], ranking: Indices) -> tuple[Indices, Indices, Floats]:
    """Group the rows that have equal keys, with a hash table.

    Group g is `members[starts[g]:starts[g + 1]]`. Groups, and the members of each, come in the
    order of `ranking`. Returns `members`, `starts`, and each row's share of its group's one vote.
    """
    count, slots = len(ranking), 4
    while slots < 4 * count:
        slots *= 2
    table = np.zeros(slots, np.int32)  # 1 + the group in each slot
    hashes, groups = np.empty(count, np.uint64), np.empty(count, np.intp)
    sizes, group_count = np.zeros(count + 1, np.intp), 0
    for row in ranking:
        code = GOLDEN
        for column in range(keys.shape[1]):
            code = (code ^ keys[row, column]) * GOLDEN
            code = (code ^ (code >> HALF)) * GOLDEN
        slot = np.intp(code >> HALF) & (slots - 1)
        while table[slot] and hashes[table[slot] - 1] != code:
            slot = (slot + 1) & (slots - 1)
        if not table[slot]:
            hashes[group_count] = code
            group_count += 1
            table[slot] = group_count
        groups[row] = table[slot] - 1
        sizes[groups[row]] += 1

    starts = np.empty(group_count + 1, np.intp)
    total = 0
    for group in range(group_count + 1):
        total += sizes[group]
        starts[group] = total  # the group's end, which moves to its start as it fills
    members, votes = np.empty(count, np.intp), np.empty(count)
    for rank in range(count - 1, -1, -1):
        row = ranking[rank]
        starts[groups[row]] -= 1
        members[starts[groups[row]]] = row
        votes[row] = 1 / sizes[groups[row]]
    return members, starts, votes


@kernel
def draw_samples(uniforms: Floats, members: Indices, starts: Indices, pools: Indices) -> Indices:
    """Turn each row of uniform numbers into a sample of rows, from different groups.

    A trial with a pool of p > 0 draws among the first members of the first p groups. One with a
    pool of 0 draws among all groups, and takes any member.
    """
    trials, size = uniforms.shape
    samples, chosen = np.empty((trials, size), np.intp), np.empty(size, np.intp)
    for trial in range(trials):
        pool = pools[trial] or len(starts) - 1
        for i in range(size):  # Floyd's algorithm draws without replacement
            last = pool - size + i
            position = uniforms[trial, i] * (last + 1)
            group = int(position)
            fraction = 0.0 if pools[trial] else position - group
            for j in range(i):
                if chosen[j] == group:
                    group = last
            chosen[i] = group
            member = starts[group] + int(fraction * (starts[group + 1] - starts[group]))
            samples[trial, i] = members[member]
    return samples
