"""The exact distance from an ellipse, which has no handy closed form, and its derivatives."""

import math

import numpy as np
from numba import float64

from robustlib.arrays import Floats
from robustlib.kernels.compiling import MATRIX, VECTOR, compile_once, formula, kernel

CHUNK = 64  # points that take their steps together, so that those vectorise


@formula
def find_feet(major: float, minor: float, work: Floats, count: int) -> None:
    """Given rows x and y of `work`, fill its rows cos t, sin t and s.

    (major cos t, minor sin t) is the point nearest (x, y). Its cos t and sin t are
    major x / (s + major² − minor²) and minor y / s, for the one positive s at which their squares
    add up to 1 (Eberly, 2013). Newton's method climbs to it from below.
    """
    x, y, cos, sin, s = work[0], work[1], work[2], work[3], work[4]
    gap, tiny = (major - minor) * (major + minor), 1e-30 * minor
    for i in range(count):
        y[i] = tiny if abs(y[i]) < tiny else y[i]
        s[i] = max(abs(minor * y[i]), abs(major * x[i]) - gap)
    for _ in range(100):
        unsettled = 0
        for i in range(count):
            c, d = major * x[i] / (s[i] + gap), minor * y[i] / s[i]
            squares = c * c + d * d
            s[i] += (math.sqrt(squares) - 1) * squares / (c * c / (s[i] + gap) + d * d / s[i])
            cos[i], sin[i] = c, d
            unsettled += squares > 1 + 1e-14
        if not unsettled:
            break


@kernel
def measure(ellipse: Floats, points: Floats, table: Floats) -> None:
    """Write the signed distances of (n, 2) points into the first row of a (1 or 6, n) table.

    Any other rows get their derivatives by the parameters: the centre, two semi-axes of either
    order and sign, and the angle of the first. A distance falls as its foot moves along the normal.
    """
    is_swapped = abs(ellipse[2]) < abs(ellipse[3])
    long, short = 2 + is_swapped, 3 - is_swapped
    major, minor, angle = abs(ellipse[long]), abs(ellipse[short]), ellipse[4]
    u, v = (-math.sin(angle), math.cos(angle)) if is_swapped else (math.cos(angle), math.sin(angle))
    work = np.empty((5, CHUNK))
    for start in range(0, len(points), CHUNK):
        count = min(CHUNK, len(points) - start)
        for i in range(count):
            dx, dy = points[start + i, 0] - ellipse[0], points[start + i, 1] - ellipse[1]
            work[0, i], work[1, i] = u * dx + v * dy, u * dy - v * dx
        find_feet(major, minor, work, count)
        for i in range(count):
            x, y, cos, sin, row = work[0, i], work[1, i], work[2, i], work[3, i], start + i
            length = math.sqrt((minor * cos) ** 2 + (major * sin) ** 2)
            normal_x, normal_y = minor * cos / length, major * sin / length
            table[0, row] = (x - major * cos) * normal_x + (y - minor * sin) * normal_y
            if len(table) > 1:
                table[1, row] = v * normal_y - u * normal_x
                table[2, row] = -v * normal_x - u * normal_y
                table[1 + long, row] = -cos * normal_x * ellipse[long] / major
                table[1 + short, row] = -sin * normal_y * ellipse[short] / minor
                table[5, row] = y * normal_x - x * normal_y


compile_once(measure, VECTOR, MATRIX, float64[:, ::1])
