"""The line a x + b y + c = 0, with parameters (a, b, c) and columns (x, y)."""

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import free_step, hyperplane_system, point
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = 3


@formula
def solve(columns: Floats, sample: Indices, line: Floats) -> bool:
    """Write the line through two points into `line`, unless they coincide."""
    (x, y), (other_x, other_y) = point(columns, sample[0]), point(columns, sample[1])
    a, b = y - other_y, other_x - x
    line[0], line[1], line[2] = a, b, -a * x - b * y
    return bool(a != 0 or b != 0)


@helper
def squared_error(line: Floats, columns: Floats, row: int) -> float:
    """Return the squared distance of one point from the line."""
    height: float = line[0] * columns[0, row] + line[1] * columns[1, row] + line[2]
    length_squared: float = line[0] * line[0] + line[1] * line[1]
    return height * height / length_squared


normal_equations, step = hyperplane_system, free_step
