"""The circle with parameters (centre x, centre y, radius), on columns (x, y)."""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import area, free_step, is_flat, point, weighted_system
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = 3
step = free_step


@formula
def solve(columns: Floats, sample: Indices, circle: Floats) -> bool:
    """Write the circle through three points into `circle`, unless they lie on a line."""
    a, b, c = point(columns, sample[0]), point(columns, sample[1]), point(columns, sample[2])
    bx, by, cx, cy = b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]
    b_squared, c_squared, divisor = bx * bx + by * by, cx * cx + cy * cy, 2 * area(a, b, c)
    dx = (cy * b_squared - by * c_squared) / divisor
    dy = (bx * c_squared - cx * b_squared) / divisor
    circle[0], circle[1], circle[2] = a[0] + dx, a[1] + dy, math.sqrt(dx * dx + dy * dy)
    return not is_flat(a, b, c)


@helper
def squared_error(circle: Floats, columns: Floats, row: int) -> float:
    """Return the squared distance of one point from the circle."""
    dx, dy = columns[0, row] - circle[0], columns[1, row] - circle[1]
    gap: float = math.sqrt(dx * dx + dy * dy) - circle[2]
    return gap * gap


@helper
def normal_equations(circle: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr] for r = radius − distance. A row of J is (cos, sin, 1)."""
    table = np.empty((4, len(weights)))
    for row in range(len(weights)):
        dx, dy = columns[0, row] - circle[0], columns[1, row] - circle[1]
        distance = math.sqrt(dx * dx + dy * dy)
        inverse = 1 / distance if distance > 0 else 0.0
        table[0, row], table[1, row], table[2, row] = dx * inverse, dy * inverse, 1.0
        table[3, row] = circle[2] - distance
    return weighted_system(table, weights)
