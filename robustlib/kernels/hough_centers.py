"""Votes for the centres of circles of one radius, and their peaks.

A centre gets one vote for each sampled point of its outline that is near an edge. So the votes are
a sum of shifted copies of the edge map. To add them quickly, the flattened map is *folded* in four:
each byte holds one pixel of each quarter, two bits apart.
"""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.outlines import tolerance
from robustlib.kernels.strokes import Counts

BLOCK = 4096  # bytes summed at once, so that they stay in the cache
DOZEN = 12  # copies added at once: three fit in two bits, and four such sums in four bits
MAX_SAMPLES = 248  # points of an outline that vote, so that a count fits in a byte
FLANK = 5  # tolerances from a peak to the bins that show its background
LEAST_RISE = 3.5  # standard deviations by which a peak must rise above them

Three = tuple[Counts, Counts, Counts]


def fold(image: Counts, reach: int) -> Counts:
    """Fold a 0-or-1 image of a size that 4 divides, with `reach` more pixels at either end."""
    flat, quarter = np.pad(image.reshape(-1), reach), image.size // 4
    folded = np.zeros(quarter + 2 * reach + BLOCK, np.uint8)  # the last block stays blank
    for k in range(4):
        folded[:-BLOCK] += flat[k * quarter : (k + 1) * quarter + 2 * reach] * np.uint8(4**k)
    return folded


@kernel
def outline_steps(radius: float) -> Indices:
    """Return the columns (dx, dy) from a centre to points around its outline, about 2 apart."""
    steps = np.empty((2, min(4 * math.ceil(math.pi * radius / 4), MAX_SAMPLES)), np.intp)
    for k in range(steps.shape[1]):
        turn = 2 * math.pi * k / steps.shape[1]
        steps[0, k], steps[1, k] = round(radius * math.cos(turn)), round(radius * math.sin(turn))
    return steps


@formula  # it returns arrays, so only another formula may call it
def three_copies(folded: Counts, start: int, shifts: Indices, k: int) -> Three:
    """Return the map as seen through three shifts, from the k-th on. Past the last, it is blank."""
    return (
        folded[start + shifts[k] if k < len(shifts) else -BLOCK :],
        folded[start + shifts[k + 1] if k + 1 < len(shifts) else -BLOCK :],
        folded[start + shifts[k + 2] if k + 2 < len(shifts) else -BLOCK :],
    )


@formula
def sums_at(copies: Three, i: int) -> tuple[int, int]:
    """Add three copies' bytes. Return the sums of quarters 0 and 2, and of 1 and 3, as nibbles."""
    total = np.uint8(copies[0][i] + copies[1][i] + copies[2][i])
    return int(total & 0x33), int(total >> 2 & 0x33)


@formula
def vote_block(quarters: Counts, folded: Counts, start: int, shifts: Indices) -> None:
    """Fill one block of each quarter, in loops that vectorise."""
    block = slice(start, start + BLOCK)
    first, second = quarters[0][block], quarters[1][block]
    third, fourth = quarters[2][block], quarters[3][block]
    for i in range(len(first)):
        first[i] = second[i] = third[i] = fourth[i] = 0
    for k in range(0, len(shifts), DOZEN):
        a, b, c, d = (
            three_copies(folded, start, shifts, k),
            three_copies(folded, start, shifts, k + 3),
            three_copies(folded, start, shifts, k + 6),
            three_copies(folded, start, shifts, k + 9),
        )
        for i in range(len(first)):
            p, q, r, s = sums_at(a, i), sums_at(b, i), sums_at(c, i), sums_at(d, i)
            even, odd = np.uint8(p[0] + q[0] + r[0] + s[0]), np.uint8(p[1] + q[1] + r[1] + s[1])
            first[i] += even & 15
            second[i] += odd & 15
            third[i] += even >> 4
            fourth[i] += odd >> 4


@kernel
def vote(quarters: Counts, folded: Counts, shifts: Indices) -> None:
    """Fill the four rows of `quarters` with the sum of the shifted copies of a folded map."""
    for start in range(0, quarters.shape[1], BLOCK):
        vote_block(quarters, folded, start, shifts)


@kernel
def count_visible(visible: Counts, steps: Indices, margin: int, height: int, width: int) -> None:
    """Count each centre's steps that end inside an image, whose corner is `margin` in."""
    counts = visible.reshape(-1)
    for i in range(len(counts)):
        counts[i] = 0
    for k in range(steps.shape[1]):  # each step counts in a rectangle: mark its top and bottom
        left, top = margin - steps[0, k], margin - steps[1, k]
        for y, change in ((top, 1), (top + height, -1)):
            if y < len(visible):
                side = visible[max(y, 0)][max(left, 0) : max(left + width, 0)]
                for x in range(len(side)):
                    side[x] += change
    for y in range(1, len(visible)):
        above, row = visible[y - 1], visible[y]
        for x in range(len(row)):
            row[x] += above[x]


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
    height, width = votes.shape
    counts, seen, share = votes.reshape(-1), visible.reshape(-1), int(256 * min_share)
    rim = margin - int(radius / 2)  # the rows and columns too far out to hold a centre
    marks, found, stop = np.zeros(BLOCK, np.uint8), [], (height - rim) * width
    eights = marks.view(np.uint64)  # nearly all are 0
    for start in range(rim * width, stop, BLOCK):
        size = min(BLOCK, stop - start)
        mark_summits(
            marks[:size], counts[start - width - 1 :], seen[start:], width, share, samples // 2
        )
        for eight in range(size // 8):
            if eights[eight]:
                for i in range(8 * eight, 8 * eight + 8):
                    if marks[i]:
                        y, x = divmod(start + i, width)
                        if rim <= x < width - rim and stands_out(
                            votes, visible, x, y, radius, samples
                        ):
                            found.append((x - margin, y - margin))
    table = np.empty((len(found), 3))
    for i, (x, y) in enumerate(found):
        table[i, 0], table[i, 1], table[i, 2] = x, y, radius
    return table
