"""The 3D affine map whose parameters are [A | t], row by row, on columns (x, y, z, u, v, w)."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import cross, dot, edge, free_step, too_low, weighted_system
from robustlib.kernels.compiling import formula, helper
from robustlib.kernels.geometries.motions import send_centroid

PARAMETER_COUNT = 12
step = free_step


@formula
def solve(columns: Floats, sample: Indices, m: Floats) -> bool:
    """Write the map through four matches into `m`, unless either tetrahedron is flat."""
    a, b, c, d = sample[0], sample[1], sample[2], sample[3]
    p = edge(columns, a, b), edge(columns, a, c), edge(columns, a, d)
    q = edge(columns, a, b, 3), edge(columns, a, c, 3), edge(columns, a, d, 3)
    faces = cross(p[1], p[2]), cross(p[2], p[0]), cross(p[0], p[1])  # Cramer's rule
    volume = dot(p[0], faces[0])
    for i in range(3):
        for j in range(3):
            m[4 * i + j] = (
                q[0][i] * faces[0][j] + q[1][i] * faces[1][j] + q[2][i] * faces[2][j]
            ) / volume
    send_centroid(columns, sample, m)
    base = cross(q[1], q[2])
    height_squared, length_squared = dot(q[0], base) ** 2 / dot(base, base), dot(q[1], q[1])
    if volume == 0 or too_low(dot(base, base), length_squared):
        return False
    return not too_low(height_squared * length_squared, length_squared)


@helper
def miss(m: Floats, columns: Floats, row: int, i: int) -> float:
    """Return one coordinate of the vector from a match's target to the image of its source."""
    x, y, z = columns[0, row], columns[1, row], columns[2, row]
    image: float = m[4 * i] * x + m[4 * i + 1] * y + m[4 * i + 2] * z + m[4 * i + 3]
    target: float = columns[3 + i, row]
    return image - target


@helper
def squared_error(m: Floats, columns: Floats, row: int) -> float:
    """Return the squared transfer error of one match."""
    du, dv, dw = miss(m, columns, row, 0), miss(m, columns, row, 1), miss(m, columns, row, 2)
    return du * du + dv * dv + dw * dw


@helper
def normal_equations(m: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr]. Each row of the map is a linear fit of its own, to (x, y, z, 1)."""
    table = np.empty((7, len(weights)))
    for i in range(3):
        for row in range(len(weights)):
            table[i, row], table[4 + i, row] = columns[i, row], miss(m, columns, row, i)
            table[3, row] = 1.0
    system, products = np.zeros((12, 13)), weighted_system(table, weights)
    for part in range(3):
        for i in range(4):
            for j in range(4):
                system[4 * part + i, 4 * part + j] = products[i, j]
            system[4 * part + i, 12] = products[i, 4 + part]
    return system
