"""The lasso on a few columns, which enter and leave one at a time (Lawson and Hanson, 1974).

`R` is a square matrix with RᵀR = AᵀA. Rotating its rows keeps that so, and keeps the columns in
use a triangle, in the order that `used` lists them.
"""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.regression.vectors import add_multiple

DAMPING = 1e-11  # makes the step along dependent columns long, where it would be infinite
MOST_CHANGES = 500  # in one call, which cannot be interrupted


@kernel
def exchange(R: Floats, pulls: Floats, holds: Floats, coef: Floats, noise: float) -> int:
    """Move `coef` towards the least cost, and return how many columns entered or left.

    The columns have length 1, and those in use come first. `pulls` is Aᵀ(b - A @ coef), and `holds`
    is half of each column's penalty. R, `pulls` and `coef` are overwritten.
    """
    width = len(coef)
    used, count, changes = np.empty(width, np.intp), 0, 0
    signs, step, moved = np.zeros(width), np.empty(width), np.empty(width)
    for j in range(width):
        if coef[j] != 0:
            used[count], signs[j] = j, math.copysign(1, coef[j])
            count += 1
    while changes < MOST_CHANGES:
        newton_step(R, used[:count], pulls, holds, signs, step, moved)
        share, stopped = 1.0, -1
        for i in range(count):
            if signs[used[i]] * (coef[used[i]] + share * step[i]) < 0:
                share, stopped = -coef[used[i]] / step[i], i
        for i in range(count):
            j = used[i]
            coef[j] = signs[j] * max(signs[j] * (coef[j] + share * step[i]), 0.0)
            add_multiple(pulls, -share * moved[i], R[i])
        if stopped >= 0:
            coef[used[stopped]] = signs[used[stopped]] = 0
            count -= 1
            for i in range(stopped, count):
                used[i] = used[i + 1]
                clear_below(R, i, i + 2, used[i], moved)
        else:
            entering, most = -1, noise
            for j in range(width):
                if signs[j] == 0 and abs(pulls[j]) - holds[j] > most:
                    entering, most = j, abs(pulls[j]) - holds[j]
            if entering < 0:
                break
            used[count], signs[entering] = entering, math.copysign(1, pulls[entering])
            clear_below(R, count, width, entering, moved)
            count += 1
        changes += 1
    return changes


@formula
def newton_step(
    R: Floats,
    used: Indices,
    pulls: Floats,
    holds: Floats,
    signs: Floats,
    step: Floats,
    moved: Floats,
) -> None:
    """While the signs hold, the cost is quadratic. Find the `step` to its least, and R times it."""
    for i in range(len(used)):
        moved[i] = pulls[used[i]] - holds[used[i]] * signs[used[i]]
    for i in range(len(used)):
        moved[i] /= pivot(R[i, used[i]])
        for k in range(i + 1, len(used)):
            moved[k] -= moved[i] * R[i, np.uintp(used[k])]
    for i in range(len(used) - 1, -1, -1):
        rest = moved[i]
        for k in range(i + 1, len(used)):
            rest -= R[i, np.uintp(used[k])] * step[k]
        step[i] = rest / pivot(R[i, used[i]])
        moved[i] += (R[i, used[i]] - pivot(R[i, used[i]])) * step[i]


@formula
def pivot(diagonal: float) -> float:
    """Keep a diagonal entry away from 0."""
    return math.copysign(max(abs(diagonal), DAMPING), diagonal)


@formula
def clear_below(R: Floats, top: int, stop: int, column: int, overlaps: Floats) -> None:
    """Reflect the rows from `top` up to `stop`, so that a column has zeros below the first."""
    below = 0.0
    for i in range(top + 1, stop):
        below += R[i, column] ** 2
    if below < 1e-280:
        return
    diagonal = -math.copysign(math.sqrt(R[top, column] ** 2 + below), R[top, column])
    head = R[top, column] - diagonal
    for j in range(len(overlaps)):
        overlaps[j] = head * R[top, j]
    for i in range(top + 1, stop):
        add_multiple(overlaps, R[i, column], R[i])
    add_multiple(R[top], 1 / diagonal, overlaps)
    for i in range(top + 1, stop):
        add_multiple(R[i], R[i, column] / (head * diagonal), overlaps)
        R[i, column] = 0
