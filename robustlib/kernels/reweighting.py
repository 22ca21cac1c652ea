"""The two things that a robust regression does hundreds of times: draw a sample, and fit."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import helper, kernel
from robustlib.kernels.sampling import below, mix

BLOCK = 256  # rows that stay in the processor's cache while their columns are multiplied
SMALLEST_PIVOT = 1e-7  # the share of a column's square that the earlier columns must leave
CANCELLED = 1e-12  # a difference this small, relative to its terms, is rounding
DRAWS_PER_ROW = 30


@kernel
def normal_fit(design: Floats, b: Floats, weights: Floats, coef: Floats) -> bool:
    """Solve weighted normal equations into `coef`, or return False if they lose too many digits.

    A second pass solves for what the first left in the residuals, which repairs its rounding.
    """
    count, size = design.shape
    gram, step = np.zeros((size, size)), np.zeros(size)
    block, weighted = np.empty((size + 1, BLOCK)), np.empty(BLOCK)
    for first in range(0, count, BLOCK):
        rows = min(BLOCK, count - first)
        for row in range(rows):
            for i in range(size):
                block[i, row] = design[np.uintp(first + row), i]
            block[size, row] = b[np.uintp(first + row)]
        for i in range(size):
            for row in range(rows):
                weighted[row] = weights[np.uintp(first + row)] * block[i, row]
            for j in range(i + 1):
                gram[i, j] += dot(weighted, block[j], rows)
            step[i] += dot(weighted, block[size], rows)
    if not factorise(gram):
        return False
    substitute(gram, step)
    for i in range(size):
        coef[i], step[i] = step[i], 0.0

    for first in range(0, count, BLOCK):
        rows = min(BLOCK, count - first)
        for row in range(rows):
            residual = b[np.uintp(first + row)]
            for i in range(size):
                block[i, row] = design[np.uintp(first + row), i]
                residual -= block[i, row] * coef[i]
            weighted[row] = weights[np.uintp(first + row)] * residual
        for i in range(size):
            step[i] += dot(weighted, block[i], rows)
    substitute(gram, step)
    for i in range(size):
        coef[i] += step[i]
    return bool(np.isfinite(dot(coef, coef, size)))


@helper
def dot(a: Floats, b: Floats, count: int) -> float:
    """Return the dot product of the first `count` entries."""
    total = 0.0
    for i in range(count):
        total += a[i] * b[i]
    return total


@helper
def factorise(gram: Floats) -> bool:
    """Overwrite a lower triangle with its Cholesky factor, and tell whether that is reliable."""
    for i in range(len(gram)):
        for j in range(i):
            gram[i, j] = (gram[i, j] - dot(gram[i], gram[j], j)) / gram[j, j]
        pivot = gram[i, i] - dot(gram[i], gram[i], i)
        if not pivot > SMALLEST_PIVOT * gram[i, i] + 1e-280:
            return False
        gram[i, i] = np.sqrt(pivot)
    return True


@helper
def substitute(factor: Floats, values: Floats) -> None:
    """Overwrite `values` with the x that solves L Lᵀ x = values."""
    for i in range(len(values)):
        values[i] = (values[i] - dot(factor[i], values, i)) / factor[i, i]
    for i in range(len(values) - 1, -1, -1):
        values[i] /= factor[i, i]
        for j in range(i):
            values[j] -= factor[i, j] * values[i]


@kernel
def independent_rows(design: Floats, seed: int) -> Indices:
    """Draw as many rows as there are columns, passing over those that add nothing to the rank.

    With dummy columns, almost every plain sample is singular (Koller and Stahel, 2017).
    """
    count, size = design.shape
    sample, pivots = np.empty(size, np.intp), np.empty(size, np.intp)
    reduced, found = np.empty((size, size)), 0
    for draw in range(DRAWS_PER_ROW * count):
        sample[found] = below(count, mix(np.uint64(seed + draw)))
        row = reduced[found]
        for j in range(size):
            row[j] = design[sample[found], j]
        for i in range(found):
            factor = row[pivots[i]] / reduced[i, pivots[i]]
            for j in range(size):
                left = row[j] - factor * reduced[i, j]
                row[j] = left if abs(left) > CANCELLED * abs(row[j]) else 0.0
        pivots[found] = 0
        for j in range(size):
            if abs(row[j]) > abs(row[pivots[found]]):
                pivots[found] = j
        found += row[pivots[found]] != 0
        if found == size:
            break
    return sample[:found]
