"""The pixels along a circle: how much of it they draw, and which of them it may claim.

`pixels` is an edge map of bytes: 0, `FREE` or `CLAIMED`. Lists of pixels are columns (x, y).
A circle is (x, y, radius).
"""

import cmath
import math
from typing import cast

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.hough.strokes import Counts, Pair, thickness

# Given a plain int constant, numba would compile a function once for each value.
FREE, CLAIMED = cast(list[int], np.array([1, 2]))
SLACK = 1 / 40  # how far an edge may lie from its circle, as a share of the radius
WANDER = 0.15  # how far the rest of an uneven outline may stray, likewise
ASTRAY = math.cos(2 * math.radians(20))


@kernel
def tolerance(radius: float) -> float:
    """Return how many pixels an edge may lie from its circle. No real outline is quite round."""
    return max(1.0, SLACK * radius)


@kernel
def arc_count(radius: float) -> int:
    """Return the number of arcs, two tolerances long, in an outline."""
    return math.ceil(math.pi * radius / tolerance(radius))


@kernel
def annulus(pixels: Counts, circle: Floats, inner: float, outer: float, kinds: int) -> Floats:
    """Return the pixels from `inner` to `outer` outside a circle, of the kinds set in `kinds`."""
    height, width = pixels.shape
    center_x, center_y = circle[0], circle[1]
    inner, outer = max(circle[2] + inner, 0.0), max(circle[2] + outer, 0.0)
    room = min(math.pi * (outer + inner + 2) * (outer - inner + 2), pixels.size)
    found, count = np.empty(int(room) + 1, np.int64), 0
    for y in range(max(math.ceil(center_y - outer), 0), min(int(center_y + outer) + 1, height)):
        far = math.sqrt(max(outer**2 - (y - center_y) ** 2, 0))
        near = math.sqrt(max(inner**2 - (y - center_y) ** 2, 0))
        for low, high in ((center_x - far, center_x - near), (center_x + near, center_x + far)):
            for x in range(max(math.ceil(low), 0), min(math.ceil(high), width)):
                found[np.uintp(count)] = y << 32 | x  # one store, and no branch to mispredict
                count += pixels[np.uintp(y), np.uintp(x)] & kinds > 0
    columns = np.empty((2, count))
    for i in range(count):
        columns[0, i], columns[1, i] = np.int32(found[i]), found[i] >> 32
    return columns


@kernel
def half_width(pixels: Counts, circle: Floats) -> float:
    """Return half the width of the stroke that draws a circle."""
    normal, slack = (-circle[0] / circle[2], -circle[1] / circle[2]), tolerance(circle[2])
    own = annulus(pixels, circle, -slack, slack, FREE)
    return thickness(pixels, own, normal, 1 / circle[2]) / 2


@kernel
def outline_pixels(pixels: Counts, circle: Floats, band: float) -> Floats:
    """Return the free pixels within `band` tolerances of a circle, or more for a thick stroke."""
    reach = band * tolerance(circle[2]) + half_width(pixels, circle) - 0.5
    return annulus(pixels, circle, -reach, reach, FREE)


@formula
def runs_astray(pixels: Counts, x: int, y: int, outward: Pair) -> bool:
    """Tell whether the edge through a pixel is a clear line, over 20° from a circle's tangent."""
    stretch, shear, size = 0, 0, 0
    for dy in range(-3, 4):
        if 0 <= y + dy < pixels.shape[0]:
            for dx in range(-3, 4):
                if 0 <= x + dx < pixels.shape[1]:
                    on = pixels[np.uintp(y + dy), np.uintp(x + dx)] > 0
                    stretch, shear = stretch + on * (dy * dy - dx * dx), shear - on * 2 * dx * dy
                    size += on * (dx * dx + dy * dy)
    clarity = math.sqrt(stretch * stretch + shear * shear)
    u, v = outward
    agreement = (stretch * (u * u - v * v) + shear * 2 * u * v) / (u * u + v * v)
    return size >= 20 and clarity >= 0.8 * size and agreement < clarity * ASTRAY


@formula
def arc_at(dx: float, dy: float, arcs: int) -> int:
    """Return which of so many equal arcs lies in one direction from the centre."""
    return int((math.atan2(dy, dx) / (2 * math.pi) + 1) * arcs) % arcs


@kernel
def arcs_held(pixels: Counts, circle: Floats, gap: float, kinds: int) -> tuple[int, int]:
    """Count a circle's arcs that have an edge `gap` pixels outside them, and those in the image."""
    (height, width), slack, count = pixels.shape, tolerance(circle[2]), arc_count(circle[2])
    near, held = annulus(pixels, circle, gap - slack, gap + slack, kinds), np.zeros(count, np.bool_)
    for i in range(near.shape[1]):
        outward = near[0, i] - circle[0], near[1, i] - circle[1]
        arc = arc_at(outward[0], outward[1], count)
        held[arc] = held[arc] or not runs_astray(pixels, int(near[0, i]), int(near[1, i]), outward)
    hits, arcs, half_turn = 0, 0, cmath.rect(1.0, math.pi / count)
    spoke = circle[2] * half_turn
    for arc in range(count):
        if 0 <= circle[0] + spoke.real <= width - 1 and 0 <= circle[1] + spoke.imag <= height - 1:
            hits, arcs = hits + held[arc], arcs + 1
        spoke *= half_turn * half_turn
    return hits, arcs


@kernel
def clutter(pixels: Counts, circle: Floats) -> float:
    """Estimate, on the high side, the share of arcs held by the edges just inside and outside."""
    gap = half_width(pixels, circle) + 3 * tolerance(circle[2])
    inside, arcs = arcs_held(pixels, circle, -gap, FREE | CLAIMED)
    hits = inside + arcs_held(pixels, circle, gap, FREE | CLAIMED)[0]
    doubt = 1 + 2 * math.sqrt(hits * (1 - hits / (2 * arcs + 2)))
    return (hits + doubt) / (2 * arcs + 2)


@kernel
def claim_circle(pixels: Counts, circle: Floats) -> None:
    """Claim a circle's stroke and its fringe. Where the stroke has wandered off, reach further."""
    slack, stroke, count = tolerance(circle[2]), half_width(pixels, circle), arc_count(circle[2])
    followed = np.zeros(count, np.bool_)
    own = annulus(pixels, circle, -stroke - slack / 2, stroke + slack / 2, FREE)
    for i in range(own.shape[1]):
        followed[arc_at(own[0, i] - circle[0], own[1, i] - circle[1], count)] = True
    reach = stroke + slack + WANDER * circle[2]
    near = annulus(pixels, circle, -reach, reach, FREE)
    for i in range(near.shape[1]):
        dx, dy = near[0, i] - circle[0], near[1, i] - circle[1]
        gap = math.sqrt(dx * dx + dy * dy) - circle[2]
        if abs(gap) <= stroke + 1.25 * slack or not followed[arc_at(dx, dy, count)]:
            pixels[int(near[1, i]), int(near[0, i])] = CLAIMED
