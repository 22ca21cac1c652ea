"""Small pieces of linear algebra that many kernels share."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import formula, helper

Point = tuple[float, float]
Vector = tuple[float, float, float]
LEAST_DAMPING = 1e-12  # enough to fix a model's free scale
ZERO, ONE = np.float32(0), np.float32(1)  # unlike 0 and 1, these keep single precision single


@helper
def point(columns: Floats, row: int, first_column: int = 0) -> Point:
    """Return one point in 2D."""
    return columns[first_column, np.uintp(row)], columns[first_column + 1, np.uintp(row)]


@formula
def point_at(columns: Floats, row: int, first_column: int = 0) -> Vector:
    """Return one point in 3D."""
    x, place = first_column, np.uintp(row)
    return columns[x, place], columns[x + 1, place], columns[x + 2, place]


@formula
def minus(u: Vector, v: Vector) -> Vector:
    """Return u − v."""
    return u[0] - v[0], u[1] - v[1], u[2] - v[2]


@formula
def edge(columns: Floats, start: int, end: int, first_column: int = 0) -> Vector:
    """Return the vector in 3D from one row to another."""
    return minus(point_at(columns, end, first_column), point_at(columns, start, first_column))


@helper
def dot(u: Vector, v: Vector) -> float:
    """Return u · v."""
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]


@helper
def cross(u: Vector, v: Vector) -> Vector:
    """Return u × v."""
    return u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]


@helper
def area(a: Point, b: Point, c: Point) -> float:
    """Return twice the signed area of a triangle."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@helper
def too_low(area_squared: float, length_squared: float) -> bool:
    """Tell whether a triangle is lower than both the threshold and a hundredth of its length."""
    return area_squared <= length_squared * min(1.0, 1e-4 * length_squared)


@helper
def is_flat(a: Point, b: Point, c: Point) -> bool:
    """Tell whether three points are too nearly on a line to say much about a model."""
    ab = (b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2
    bc = (c[0] - b[0]) ** 2 + (c[1] - b[1]) ** 2
    ca = (a[0] - c[0]) ** 2 + (a[1] - c[1]) ** 2
    return too_low(area(a, b, c) ** 2, max(ab, max(bc, ca)))


@helper
def moments(x: Floats, y: Floats, weights: Floats) -> tuple[tuple[float, float, float], ...]:
    """Return the weighted sum of the 3 × 3 matrices p pᵀ, where p = (x, y, 1)."""
    sxx = sxy = syy = sx = sy = s = 0.0
    for row in range(len(weights)):
        wx, wy = weights[row] * x[row], weights[row] * y[row]
        sxx += wx * x[row]
        sxy += wx * y[row]
        syy += wy * y[row]
        sx += wx
        sy += wy
        s += weights[row]
    return (sxx, sxy, sx), (sxy, syy, sy), (sx, sy, s)


@helper
def weighted_system(table: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr], from a table that holds the columns of J, and then r, as its rows."""
    system = np.empty((len(table) - 1, len(table)))
    for i in range(len(system)):
        for j in range(i, len(table)):
            total = 0.0
            for row in range(len(weights)):
                total += weights[row] * table[i, row] * table[j, row]
            system[i, j] = total
        for j in range(i):
            system[i, j] = system[j, i]
    return system


@helper
def hyperplane_system(plane: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr] for a line or a plane, whose parameters are a normal and an offset.

    Up to the normal's length, a row of J is a point's foot on the plane, followed by 1.
    """
    dimension, count = len(columns), len(weights)
    table, length_squared = np.empty((dimension + 2, count)), 0.0
    heights = table[dimension + 1]
    for row in range(count):
        table[dimension, row], heights[row] = 1.0, plane[dimension]
    for i in range(dimension):
        length_squared += plane[i] ** 2
        for row in range(count):
            heights[row] += plane[i] * columns[i, row]
    for i in range(dimension):
        for row in range(count):
            table[i, row] = columns[i, row] - heights[row] * plane[i] / length_squared
    system = weighted_system(table, weights)

    # Scaling the parameters changes nothing. Resisting a step along the normal fixes that freedom.
    stiffness = (system[0, 0] + system[1, 1]) / length_squared
    for i in range(dimension):
        for j in range(dimension):
            system[i, j] += stiffness * plane[i] * plane[j]
    return system


@helper
def damped_step(parameters: Floats, system: Floats, damping: float) -> Floats:
    """Take a Levenberg-Marquardt step, given [JᵀWJ | JᵀWr]. Overwrites `system`.

    The damped matrix is positive definite, so Gauss-Jordan elimination needs no pivoting.
    """
    size = len(parameters)
    for i in range(size):
        system[i, i] *= 1 + damping
    for pivot in range(size):
        for i in range(size):
            if i != pivot:
                factor = system[i, pivot] / system[pivot, pivot]
                for j in range(pivot, size + 1):
                    system[i, j] -= factor * system[pivot, j]
    stepped = np.empty(size)
    for i in range(size):
        stepped[i] = parameters[i] - system[i, size] / system[i, i]
    return stepped


@helper
def free_step(parameters: Floats, system: Floats) -> Floats:
    """Take a Gauss-Newton step, in whatever direction is best."""
    return damped_step(parameters, system, LEAST_DAMPING)
