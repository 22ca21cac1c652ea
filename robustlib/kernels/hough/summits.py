"""The peaks among the votes for circles' centres.

`votes` and `visible` are as in `kernels.hough.centers`, with rows of whole 8-byte words.
"""

import math

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.hough.outlines import tolerance
from robustlib.kernels.hough.strokes import Counts

BLOCK = 4096  # bins compared at once, which vectorises, before the few summits are looked at
FLANK = 5  # tolerances from a peak to the bins that show its background
LEAST_RISE = 3.5  # standard deviations by which a peak must rise above them


@formula
def stands_out(votes: Counts, visible: Counts, x: int, y: int, radius: float, samples: int) -> bool:
    """Tell whether a peak's share is above that of its flanks by more than luck would give."""
    flank, flanks, flanks_seen = round(FLANK * tolerance(radius)), 0, 1
    for dy in range(-1, 2):
        for dx in range(-1, 2):
            if dx or dy:
                flanks += votes[np.uintp(y + flank * dy), np.uintp(x + flank * dx)]
                flanks_seen += visible[np.uintp(y + flank * dy), np.uintp(x + flank * dx)]
    independent = 2 * math.pi * radius / (3 * tolerance(radius)) / samples  # edges overlap
    clutter, seen = flanks / flanks_seen, visible[y, x]
    spread = math.sqrt(clutter * (1 - clutter) / (independent * seen))
    return bool(votes[y, x] / seen - clutter > LEAST_RISE * spread)


@formula
def mark_summits(
    marks: Counts, votes: Counts, visible: Counts, width: int, share: int, half: int
) -> None:
    """Mark the bins that no neighbour beats, and that have `share` 256ths of their visible votes.

    The flattened `votes` start one row and one column before `marks` and `visible`.
    """
    above, level, below = votes, votes[width:], votes[2 * width :]
    for i in range(len(marks)):
        top = max(above[i], above[i + 1], above[i + 2], level[i], level[i + 2])
        top, here = max(top, below[i], below[i + 1], below[i + 2]), level[i + 1]
        needed = np.uint16(share * max(visible[i], np.uint8(half)))
        marks[i] = (here >= top) & (np.uint16(256 * here) >= needed)


@kernel
def peaks(
    votes: Counts, visible: Counts, margin: int, radius: float, samples: int, min_share: float
) -> Floats:
    """Return a row (x, y, radius) for each peak. The bins start `margin` before the image."""
    (height, width), share, half = votes.shape, int(256 * min_share), samples // 2
    counts, seen = votes.reshape(-1), visible.reshape(-1)
    rim = margin - int(radius / 2)  # the rows and columns too far out to hold a centre
    marks, found, stop = np.zeros(BLOCK, np.uint8), [], (height - rim) * width
    eights = marks.view(np.uint64)
    for start in range(rim * width, stop, BLOCK):
        size = min(BLOCK, stop - start)
        mark_summits(marks[:size], counts[start - width - 1 :], seen[start:], width, share, half)
        for eight in range(size // 8):
            if not eights[eight]:
                continue
            for i in range(8 * eight, 8 * eight + 8):
                if not marks[i]:
                    continue
                y, x = divmod(start + i, width)
                if rim <= x < width - rim and stands_out(votes, visible, x, y, radius, samples):
                    found.append((x - margin, y - margin))
    table = np.empty((len(found), 3))
    for i, (x, y) in enumerate(found):
        table[i, 0], table[i, 1], table[i, 2] = x, y, radius
    return table
