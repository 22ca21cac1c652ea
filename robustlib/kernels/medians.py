"""Medians, which a robust fit takes at every step, found without sorting."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import MATRIX, compile_once, formula, kernel

SAMPLED_ROWS = 501
STRIDE = 2_147_483_647  # a prime, so that the sampled rows follow no pattern in the data


@formula
def select(values: Floats, rank: int) -> float:
    """Return `sorted(values)[rank]` by quickselect (Hoare, 1961). The values are overwritten."""
    count, random = np.intp(len(values)), np.uint32(1)
    while True:
        first, last = values[0], values[count - 1]
        random = np.uint32(random * 1664525 + 1013904223)
        split = max(min(first, last), min(max(first, last), values[np.intp(random) * count >> 32]))
        less = equal = 0
        for i in range(count):
            less += values[i] < split
            equal += values[i] == split
        if less <= rank < less + equal:
            return float(split)
        side, kept = 1.0 if rank < less else -1.0, np.uintp(0)
        for i in range(count):  # writing every value, and keeping some, avoids a branch
            value = values[kept] = values[i]
            kept += np.uintp(side * value < side * split)
        count, rank = np.intp(kept), rank if rank < less else rank - less - equal


@kernel
def ranked_size(residuals: Floats, low: int, high: int) -> float:
    """Return the mean of the sizes at two equal or adjacent ranks, from 0. NaN ranks last."""
    sizes = np.empty(len(residuals))
    for i in range(len(sizes)):
        sizes[i] = abs(residuals[i]) if abs(residuals[i]) < np.inf else np.inf
    upper = select(sizes, high)
    if low == high:
        return upper
    less, lower = (
        np.intp(0),
        np.int64(0),
    )  # the bits of sizes are in their order, and compare sooner
    for i in range(len(sizes)):
        size = np.float64(abs(residuals[i]))
        less += size < upper
        lower = max(lower, size.view(np.int64) * (size < upper))
    return upper if less < high else (float(np.int64(lower).view(np.float64)) + upper) / 2


@kernel
def middles(table: Floats) -> Floats:
    """Return (d, 2): the size of each column's median, and the median distance from it."""
    count = min(len(table), SAMPLED_ROWS)
    found, column, spare = np.empty((table.shape[1], 2)), np.empty(count), np.empty(count)
    stride = STRIDE % len(table)
    for j in range(table.shape[1]):
        row = 0
        for i in range(count):
            column[i] = spare[i] = table[row, j]
            row += stride - len(table) * (row + stride >= len(table))
        centre = select(spare, count // 2)
        for i in range(count):
            spare[i] = abs(column[i] - centre)
        found[j, 0], found[j, 1] = abs(centre), select(spare, count // 2)
    return found


compile_once(middles, MATRIX)
