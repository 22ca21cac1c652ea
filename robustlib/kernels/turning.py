"""The line search of L1 regression: a weighted median, found without sorting."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import kernel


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
