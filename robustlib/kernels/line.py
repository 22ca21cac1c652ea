"""The line a x + b y + c = 0, with parameters (a, b, c) and columns (x, y)."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import point, three_parameter_system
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


@helper
def normal_equations(line: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr]. A row of J is a point's foot on the line, then 1, over |(a, b)|."""
    a, b, c = line[0], line[1], line[2]
    inverse = 1 / (a * a + b * b)
    foot_x, foot_y, heights = np.empty(len(weights)), np.empty(len(weights)), np.empty(len(weights))
    for row in range(len(weights)):
        heights[row] = a * columns[0, row] + b * columns[1, row] + c
        foot_x[row] = columns[0, row] - heights[row] * a * inverse
        foot_y[row] = columns[1, row] - heights[row] * b * inverse
    system = three_parameter_system(foot_x, foot_y, heights, weights)

    # Scaling (a, b, c) changes nothing. Penalising a step along (a, b, 0) fixes that freedom.
    stiffness = (system[0, 0] + system[1, 1]) * inverse
    for i in range(2):
        for j in range(2):
            system[i, j] += stiffness * line[i] * line[j]
    return system
