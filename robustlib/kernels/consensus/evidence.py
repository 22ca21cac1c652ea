"""What the layout of matches says of them, before any model is fitted."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import kernel

MOST_COMPANY = 255


@kernel
def extent(values: Floats) -> float:
    """Return the largest value less the smallest."""
    low = high = values[0]
    for row in range(len(values)):
        low, high = min(low, values[row]), max(high, values[row])
    return float(high - low)


@kernel
def best_company(matches: Floats, members: Indices, starts: Indices, size: int) -> Indices:
    """Return the first rows of the `size` groups that have most others near them at both ends.

    Right matches move with their neighbours, and wrong ones scatter (as in GMS: Bian et al.,
    2017). The grid has about three cells for each match, so a wrong match is mostly alone.
    """
    count, group_count = matches.shape[1], len(starts) - 1
    side = int((3 * count) ** (1 / len(matches)) + 0.5)
    cells = np.zeros(count, np.uintp)
    for axis in range(len(matches)):
        low = high = matches[axis, 0]
        for row in range(count):
            low, high = min(low, matches[axis, row]), max(high, matches[axis, row])
        scale = side / (high - low)
        for row in range(count):
            place = (matches[axis, row] - low) * scale
            cells[row] = cells[row] * np.uintp(side) + np.uintp(
                place if place < side - 1 else side - 1
            )
    crowds = np.zeros(side ** len(matches), np.intp)
    for group in range(group_count):
        crowds[cells[members[starts[group]]]] += 1

    # A counting sort: `places[c]` becomes the place of the next group that has c in its cell.
    places, total = np.zeros(MOST_COMPANY + 1, np.intp), 0
    for cell in range(len(crowds)):
        places[min(crowds[cell], MOST_COMPANY)] += crowds[cell]
    for company in range(MOST_COMPANY, 0, -1):
        places[company], total = total, total + places[company]
    ranked = np.empty(group_count, np.intp)
    for group in range(group_count):
        row = members[starts[group]]
        company = min(crowds[cells[row]], MOST_COMPANY)
        ranked[places[company]] = row
        places[company] += 1
    return ranked[:size]
