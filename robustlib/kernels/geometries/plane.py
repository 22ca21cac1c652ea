"""The plane a x + b y + c z + d = 0, with parameters (a, b, c, d) and columns (x, y, z)."""

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import cross, dot, edge, free_step, hyperplane_system, too_low
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = 4


@formula
def solve(columns: Floats, sample: Indices, plane: Floats) -> bool:
    """Write the plane through three points into `plane`, unless they lie on a line."""
    u, v = edge(columns, sample[0], sample[1]), edge(columns, sample[0], sample[2])
    normal, plane[3] = cross(u, v), 0.0
    for i in range(3):
        plane[i] = normal[i]
        plane[3] -= normal[i] * columns[i, sample[0]]
    return not too_low(dot(normal, normal), max(dot(u, u), dot(v, v)))


@helper
def squared_error(plane: Floats, columns: Floats, row: int) -> float:
    """Return the squared distance of one point from the plane."""
    a, b, c = plane[0], plane[1], plane[2]
    height: float = a * columns[0, row] + b * columns[1, row] + c * columns[2, row] + plane[3]
    length_squared: float = a * a + b * b + c * c
    return height * height / length_squared


normal_equations, step = hyperplane_system, free_step
