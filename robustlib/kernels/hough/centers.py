"""Votes for the centres of circles of one radius.

A centre gets one vote for each sampled point of its outline that is near an edge. So the votes are
a sum of shifted copies of the edge map. To add them quickly, the flattened map is *folded* in four:
each byte holds one pixel of each quarter, two bits apart.
"""

import math

import numpy as np

from robustlib.arrays import Indices
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.hough.strokes import Counts

BLOCK = 4096  # bytes summed at once, so that they stay in the cache
DOZEN = 12  # copies added at once: three fit in two bits, and four such sums in four bits
MAX_SAMPLES = 248  # points of an outline that vote, so that a count fits in a byte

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
