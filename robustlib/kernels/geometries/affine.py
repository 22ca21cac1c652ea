"""The 2D affine map whose parameters are [A | t], row by row, on columns (x, y, u, v)."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import area, free_step, is_flat, moments, point
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = 6
step = free_step


@formula
def solve(columns: Floats, sample: Indices, m: Floats) -> bool:
    """Write the map through three matches into `m`, unless either triangle is flat."""
    p = point(columns, sample[0]), point(columns, sample[1]), point(columns, sample[2])
    q = point(columns, sample[0], 2), point(columns, sample[1], 2), point(columns, sample[2], 2)
    for i in range(2):  # Cramer's rule, for u and then for v
        a, b, c = q[0][i], q[1][i], q[2][i]
        along_x = area((a, p[0][1]), (b, p[1][1]), (c, p[2][1])) / area(*p)
        along_y = area((p[0][0], a), (p[1][0], b), (p[2][0], c)) / area(*p)
        m[3 * i], m[3 * i + 1] = along_x, along_y
        m[3 * i + 2] = a - along_x * p[0][0] - along_y * p[0][1]
    return area(*p) != 0 and not is_flat(q[0], q[1], q[2])


@helper
def miss(m: Floats, columns: Floats, row: int) -> tuple[float, float]:
    """Return the vector from one match's target to the image of its source."""
    x, y = columns[0, row], columns[1, row]
    u, v = m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]
    return u - columns[2, row], v - columns[3, row]


@helper
def squared_error(m: Floats, columns: Floats, row: int) -> float:
    """Return the squared transfer error of one match."""
    du, dv = miss(m, columns, row)
    return du * du + dv * dv


@helper
def normal_equations(m: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr]. With p = (x, y, 1), a match's two rows of J are (p, 0) and (0, p)."""
    pulls = np.empty((2, len(weights)))
    for row in range(len(weights)):
        du, dv = miss(m, columns, row)
        pulls[0, row], pulls[1, row] = weights[row] * du, weights[row] * dv
    system, block = np.zeros((6, 7)), moments(columns[0], columns[1], weights)
    for part in range(2):
        gradient = moments(columns[0], columns[1], pulls[part])[2]
        for i in range(3):
            for j in range(3):
                system[3 * part + i, 3 * part + j] = block[i][j]
            system[3 * part + i, 6] = gradient[i]
    return system
