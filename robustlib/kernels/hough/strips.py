"""From a full bin to a fitted line, by looking at the pixels in a strip along it.

A line is its normal (cos θ, sin θ) and its offset d. Lists of pixels are columns (x, y).
"""

import math

import numpy as np

from robustlib.arrays import Floats, Mask
from robustlib.kernels.compiling import helper, kernel
from robustlib.kernels.hough.bitmaps import Bitmap, strip, toggle
from robustlib.kernels.hough.strokes import Pair, nearest_line, thickness
from robustlib.kernels.hough.votes import FIRST, FOR, add_votes, enrol, index_of

MAX_REFITS = 20


@helper
def vote_again(
    free: Bitmap, angle: float, offset: float, angle_step: float, step: float
) -> tuple[Pair, float, int]:
    """Return the best line near a bin and its votes, among angles fine enough for a long line."""
    height, width = len(free[0]), len(free[1])
    cos, sin = math.cos(angle), math.sin(angle)
    drift = angle_step * math.hypot(height, width) / 4  # of the ends, in half a step's turn
    pixels = strip(free, (cos, sin), offset, drift + step)
    near = np.empty_like(pixels)
    enrol(near, pixels, FIRST)
    shift = offset - cos * width / 2 - sin * height / 2
    pivot_x, pivot_y = width / 2 + shift * cos, height / 2 + shift * sin
    for i in range(near.shape[1]):
        near[0, i] -= pivot_x
        near[1, i] -= pivot_y

    turns, middle = math.ceil(drift / max(step, 1.5)), math.ceil(2 * drift / step) + 2
    best_angle, best_shift, most = angle, 0.0, 0
    for turn in range(-turns, turns + 1):
        fine, row = angle + angle_step * turn / (2 * turns), np.zeros(2 * middle + 1, np.int32)
        count = add_votes(row, near[0], near[1], fine, step, FOR)
        if count > most:
            best_angle, best_shift, most = fine, (index_of(row, count) - middle) * step, count
    cos, sin = math.cos(best_angle), math.sin(best_angle)
    return (cos, sin), best_shift + cos * pivot_x + sin * pivot_y, most


@kernel
def claim_line(
    mask: Mask,
    edges: Bitmap,
    free: Bitmap,
    voters: Floats,
    claimed: int,
    angle: float,
    offset: float,
    angle_step: float,
    step: float,
) -> tuple[Pair, float, int, int]:
    """Fit a line to the free pixels near a bin, claim them, and list them in `voters`.

    `mask` and `edges` both hold all the edge pixels. Returns the line's normal, offset and votes,
    and the new number of claimed pixels.
    """
    normal, offset, votes = vote_again(free, angle, offset, angle_step, step)
    own = strip(free, normal, offset, step / 2 + 0.49)
    reach = max(thickness(mask, own, normal, 0.0), step) / 2
    for _ in range(MAX_REFITS):
        count = own.shape[1]
        normal, offset = nearest_line(own[0], own[1], normal)
        own = strip(free, normal, offset, reach + 0.49)
        if own.shape[1] <= count * 1.01:
            break
    normal, offset = nearest_line(own[0], own[1], normal)

    own, count = strip(free, normal, offset, reach + 0.99), 0
    for i in range(own.shape[1]):
        count += abs(own[0, i] * normal[0] + own[1, i] * normal[1] - offset) <= step / 2
    toggle(free[0], own[1], own[0])
    toggle(free[1], own[0], own[1])
    enrol(voters, own, claimed)
    # A crossing belongs to both lines, but a line cannot live on the pixels of others.
    with_crossings = min(strip(edges, normal, offset, step / 2).shape[1], count + count // 3)
    return normal, offset, max(votes, with_crossings), claimed + own.shape[1]
