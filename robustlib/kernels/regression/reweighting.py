"""What a robust regression does hundreds of times: draw a sample, weigh the rows, and fit."""

from functools import cache

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.regression.vectors import add_multiple, dot
from robustlib.kernels.sampling import below, mix
from robustlib.kernels.scoring import closeness

BLOCK = 512  # rows that stay in the processor's cache while their columns are multiplied
SMALLEST_PIVOT = 1e-7  # the share of a column's square that the earlier columns must leave
CANCELLED = 1e-12  # a difference this small, relative to its terms, is rounding
DRAWS_PER_ROW = 30

compiled = cache(kernel)  # for a loss's own formula, whose array operations fuse into one loop


@kernel
def biweight_cost(residuals: Floats, cutoff: float) -> tuple[float, float]:
    """Return the sum of Tukey's losses, each at most 1, and how fast it falls with log `cutoff`."""
    cost = slope = 0.0
    for row in range(len(residuals)):
        near = closeness((residuals[row] / cutoff) ** 2)
        cost += 1 - near**3
        slope += 6 * (1 - near) * near**2
    return cost, slope


@kernel
def normal_fit(columns: Floats, weights: Floats, coef: Floats) -> bool:
    """Solve weighted normal equations into `coef`, or return False if they lose too many digits.

    `columns` holds those of A, and then b. A second pass solves for what the first left in the
    residuals, which repairs its rounding.
    """
    size, count, used = len(coef), len(weights), 0
    for row in range(count):
        used += weights[row] != 0
    gram, step, weighted = np.zeros((size, size)), np.zeros(size), np.empty(min(count, BLOCK))
    for first in range(0, count, BLOCK):
        accumulate(columns, first, weights[first : first + BLOCK], weighted, gram, step)
    if used < size or not factorise(gram):
        return False
    substitute(gram, step)
    for i in range(size):
        coef[i], step[i] = step[i], 0.0

    for first in range(0, count, BLOCK):
        rows = min(BLOCK, count - first)
        subtract(columns, first, coef, weighted[:rows])
        for row in range(rows):
            weighted[row] *= weights[np.uintp(first + row)]
        for i in range(size):
            step[i] += dot(weighted, columns[i, first:], rows)
    substitute(gram, step)
    for i in range(size):
        coef[i] += step[i]
    return bool(np.isfinite(dot(coef, coef, size)))


@kernel
def residuals(columns: Floats, coef: Floats, out: Floats) -> None:
    """Write `b - A @ coef` into `out`."""
    for first in range(0, len(out), BLOCK):
        subtract(columns, first, coef, out[first : first + BLOCK])


@formula
def accumulate(
    columns: Floats, first: int, weights: Floats, weighted: Floats, gram: Floats, moments: Floats
) -> None:
    """Add the rows from `first` on, one for each weight, to the lower half of AᵀWA and to AᵀWb."""
    rows = len(weights)
    for i in range(len(gram)):
        column = columns[i, first:]
        for row in range(rows):
            weighted[row] = weights[row] * column[row]
        for j in range(i + 1):
            gram[i, j] += dot(weighted, columns[j, first:], rows)
        moments[i] += dot(weighted, columns[-1, first:], rows)


@formula
def subtract(columns: Floats, first: int, coef: Floats, out: Floats) -> None:
    """Fill `out` with the residuals of the rows from `first` on."""
    b = columns[-1, first:]
    for row in range(len(out)):
        out[row] = b[row]
    for i in range(len(coef)):
        add_multiple(out, -coef[i], columns[i, first:])


@formula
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


@formula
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
