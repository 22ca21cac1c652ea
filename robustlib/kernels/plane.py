"""The plane a x + b y + c z + d = 0, with parameters (a, b, c, d) and columns (x, y, z)."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import hyperplane_system, too_low
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = 4


@formula
def edge(columns: Floats, start: int, end: int) -> tuple[float, float, float]:
    """Return the vector from one row to another."""
    return (
        np.float64(columns[0, end]) - columns[0, start],
        np.float64(columns[1, end]) - columns[1, start],
        np.float64(columns[2, end]) - columns[2, start],
    )


@formula
def solve(columns: Floats, sample: Indices, plane: Floats) -> bool:
    """Write the plane through three points into `plane`, unless they lie on a line."""
    u, v = edge(columns, sample[0], sample[1]), edge(columns, sample[0], sample[2])
    normal = u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]
    offset = area_squared = u_squared = v_squared = 0.0
    for i in range(3):
        plane[i] = normal[i]
        offset -= normal[i] * columns[i, sample[0]]
        area_squared += normal[i] ** 2
        u_squared += u[i] ** 2
        v_squared += v[i] ** 2
    plane[3] = offset
    return not too_low(area_squared, max(u_squared, v_squared))


@helper
def squared_error(plane: Floats, columns: Floats, row: int) -> float:
    """Return the squared distance of one point from the plane."""
    a, b, c = plane[0], plane[1], plane[2]
    height: float = a * columns[0, row] + b * columns[1, row] + c * columns[2, row] + plane[3]
    length_squared: float = a * a + b * b + c * c
    return height * height / length_squared


normal_equations = hyperplane_system
