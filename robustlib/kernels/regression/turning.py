"""A step of L1 regression: which way the rows pull, and how far to go, a weighted median."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import kernel
from robustlib.kernels.regression.vectors import dot


@kernel
def net_force(columns: Floats, residuals: Floats, basis: Indices, force: Floats) -> bool:
    """Zero the residuals of the basis, and write `columns @ sign(residuals)` into `force`.

    Return whether every other row is on one side or the other, as opposed to fitted exactly.
    """
    signs, fitted = np.empty(len(residuals)), 0
    for row in basis:
        if row >= 0:
            residuals[row] = 0
            fitted -= 1
    for row in range(len(signs)):
        signs[row] = (residuals[row] > 0) - (residuals[row] < 0)
        fitted += residuals[row] == 0
    for j in range(len(force)):
        force[j] = dot(columns[j], signs, len(signs))
    return fitted <= 0


@kernel
def turning_row(residuals: Floats, rates: Floats, gain: float, least_rate: float) -> int:
    """Return the row at which `sum(abs(residuals - t * rates))` stops falling as t rises from 0.

    It starts to fall at the rate `gain`, and each row whose residual passes 0 takes twice its own
    rate off that. The result is -1 if no residual is heading for 0 faster than `least_rate`.
    """
    distances, losses = np.empty(len(rates)), np.empty(len(rates))
    rows, count = np.empty(len(rates), np.intp), 0
    for row in range(len(rates)):  # writing every row, and keeping some, avoids a branch
        distance = residuals[row] / rates[row]
        distances[count], losses[count], rows[count] = distance, 2 * abs(rates[row]), row
        count += (distance > 0) & (abs(rates[row]) > least_rate)

    turning, random = -1, 1
    while count > 0:
        random = random * 48271 % 2147483647
        turning, split = rows[random % count], distances[random % count]
        before = at = 0.0
        for i in range(count):
            before += losses[i] * (distances[i] < split)
            at += losses[i] * (distances[i] == split)
        if before < gain <= before + at:
            break
        nearer, kept = before >= gain, 0
        if not nearer:
            gain -= before + at
        for i in range(count):
            distance = distances[i]
            distances[kept], losses[kept], rows[kept] = distance, losses[i], rows[i]
            kept += distance < split if nearer else distance > split
        count = kept
    return turning
