"""Small pieces of linear algebra that the geometries share."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import helper

Point = tuple[float, float]
ZERO, ONE = np.float32(0), np.float32(1)  # unlike 0 and 1, these keep single precision single


@helper
def point(columns: Floats, row: int, first_column: int = 0) -> Point:
    """Return one point, in double precision."""
    x, y = columns[first_column, np.uintp(row)], columns[first_column + 1, np.uintp(row)]
    return np.float64(x), np.float64(y)


@helper
def area(a: Point, b: Point, c: Point) -> float:
    """Return twice the signed area of a triangle."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@helper
def is_flat(a: Point, b: Point, c: Point, height: float) -> bool:
    """Tell whether a triangle is lower than `height`, and also than a hundredth of its length."""
    ab = (b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2
    bc = (c[0] - b[0]) ** 2 + (c[1] - b[1]) ** 2
    ca = (a[0] - c[0]) ** 2 + (a[1] - c[1]) ** 2
    longest = max(ab, max(bc, ca))
    return area(a, b, c) ** 2 <= longest * min(height * height, 1e-4 * longest)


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
def three_parameter_system(x: Floats, y: Floats, residuals: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr] for a Jacobian J whose rows are (x, y, 1). Overwrites `residuals`."""
    for row in range(len(weights)):
        residuals[row] *= weights[row]
    curvature, gradient = moments(x, y, weights), moments(x, y, residuals)[2]
    system = np.empty((3, 4))
    for i in range(3):
        for j in range(3):
            system[i, j] = curvature[i][j]
        system[i, 3] = gradient[i]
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
