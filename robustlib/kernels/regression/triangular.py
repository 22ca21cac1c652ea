"""The three loops under linear least squares: factor, invert, and subtract without rounding."""

import math

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import MATRIX, VECTOR, compile_once, helper, kernel, strict
from robustlib.kernels.regression.vectors import add_multiple

BLOCK = 512  # rows; a block stays in the processor's cache while it is worked on


@helper
def length(values: Floats) -> float:
    """Return the Euclidean length of a vector, even if its square is out of range."""
    total = 0.0
    for i in range(len(values)):
        total += values[i] * values[i]
    if 1e-280 < total < 1e280:
        return math.sqrt(total)
    total = 0.0
    for i in range(len(values)):
        if values[i] != 0:
            total = math.hypot(total, values[i])
    return total


@helper
def absorb(top: Floats, block: Floats, count: int) -> None:
    """Fold `count` rows, held as columns of `block`, into a triangle by Householder reflections."""
    for j in range(len(top)):
        mirror = block[j, :count]
        below = length(mirror)
        if below < 1e-305:
            continue
        diagonal = -math.copysign(math.hypot(top[j, j], below), top[j, j])
        head = top[j, j] - diagonal
        strength, top[j, j] = -head / diagonal, diagonal
        for i in range(count):
            mirror[i] /= head
        for k in range(j + 1, len(block)):
            column, overlap = block[k, :count], top[j, k]
            for i in range(count):
                overlap += mirror[i] * column[i]
            overlap *= strength
            top[j, k] -= overlap
            for i in range(count):
                column[i] -= overlap * mirror[i]


@kernel
def householder(A: Floats, B: Floats, weights: Floats) -> Floats:
    """Return [R | QᵀB], where QR = A once each row is scaled by the root of its weight."""
    rows, width = A.shape
    top = np.zeros((width, width + B.shape[1]))
    block, roots = np.empty((top.shape[1], min(rows, BLOCK))), np.empty(min(rows, BLOCK))
    for start in range(0, rows, BLOCK):
        count = min(BLOCK, rows - start)
        for i in range(count):
            roots[i] = math.sqrt(weights[np.uintp(start + i)])
        for j in range(len(block)):
            source = A[start:, j] if j < width else B[start:, j - width]
            for i in range(count):
                block[j, i] = roots[i] * source[i]
        absorb(top, block, count)
    return top


@kernel
def invert(top: Floats) -> tuple[Floats, float]:
    """Invert the triangle R in [R | QᵀB], and estimate its condition number with unit columns."""
    width = len(top)
    inverse, column, total = np.zeros((width, width)), np.empty(width), 0.0
    for i in range(width - 1, -1, -1):
        row = inverse[i]
        row[i] = 1
        for k in range(i + 1, width):
            start = k - k % 16  # a few zeros more, and the loop runs on whole vectors
            add_multiple(row[start:], -top[i, k], inverse[k, start:])
        for j in range(i, width):
            row[j] /= top[i, i]
        for k in range(i + 1):
            column[k] = top[k, i]
        total += (length(column[: i + 1]) * length(row)) ** 2
    return inverse, math.sqrt(total) if total < math.inf else math.inf


@strict
def halves(value: float) -> tuple[float, float]:
    """Split a number in two, so that products of the parts are exact (Dekker, 1971)."""
    stretched = value * (2.0**27 + 1)
    high = stretched - (stretched - value)
    return high, value - high


@strict
def exact_sum(a: float, b: float) -> tuple[float, float]:
    """Return a rounded sum, and what the rounding lost (Knuth)."""
    total = a + b
    added = total - a
    return total, (a - (total - added)) + (b - added)


@strict
def precise_difference(total: float, left: Floats, right: Floats) -> tuple[float, float]:
    """Return `total - left @ right` in two parts, keeping the rounding error of every operation."""
    lost = 0.0
    for i in range(len(left)):
        (a, a_low), (b, b_low) = halves(-left[i]), halves(right[i])
        term = -left[i] * right[i]
        total, sum_error = exact_sum(total, term)
        lost += sum_error + (a * b - term + a * b_low + a_low * b + a_low * b_low)
    return exact_sum(total, lost) if math.isfinite(lost) else (total, 0.0)


@kernel
def precise_residuals(A: Floats, B: Floats, X: Floats) -> tuple[Floats, Floats]:
    """Return `B - A @ X` to 32 digits: its rounded value, and the remainder."""
    rounded, remainder = np.empty(B.shape), np.empty(B.shape)
    for i in range(len(B)):
        for k in range(B.shape[1]):
            rounded[i, k], remainder[i, k] = precise_difference(B[i, k], A[i], X[:, k])
    return rounded, remainder


compile_once(householder, MATRIX, MATRIX, VECTOR)
compile_once(precise_residuals, MATRIX, MATRIX, MATRIX)
