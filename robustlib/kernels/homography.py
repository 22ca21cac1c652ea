"""The homography whose parameters are its matrix, row by row, on columns (x, y, u, v)."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import Point, area, is_flat, moments
from robustlib.kernels.compiling import helper

PARAMETER_COUNT = 9


@helper
def corners(columns: Floats, x: int, sample: Indices) -> tuple[Point, Point, Point, Point]:
    """Return the sample's four points, from the columns `x` and `x + 1`."""
    return (
        (columns[x, sample[0]], columns[x + 1, sample[0]]),
        (columns[x, sample[1]], columns[x + 1, sample[1]]),
        (columns[x, sample[2]], columns[x + 1, sample[2]]),
        (columns[x, sample[3]], columns[x + 1, sample[3]]),
    )


@helper
def solve(columns: Floats, sample: Indices, h: Floats) -> bool:
    """Write the homography through four matches into `h`, unless no camera could give them."""
    p, q = corners(columns, 0, sample), corners(columns, 2, sample)

    # By how much does the map stretch the triangle opposite each point? Between two views of a
    # plane it flips all four triangles or none. Most samples with an outlier fail this test.
    stretch = (
        area(q[3], q[1], q[2]) / area(p[3], p[1], p[2]),
        area(q[0], q[3], q[2]) / area(p[0], p[3], p[2]),
        area(q[0], q[1], q[3]) / area(p[0], p[1], p[3]),
        area(q[0], q[1], q[2]) / area(p[0], p[1], p[2]),
    )
    if not (
        (stretch[0] * stretch[3] > 0)
        & (stretch[1] * stretch[3] > 0)
        & (stretch[2] * stretch[3] > 0)
    ):
        return False
    for i in range(4):
        if is_flat(q[i], q[(i + 1) % 4], q[(i + 2) % 4], 1.0):
            return False

    # H = Σ stretch[i] q[i] (p[j] × p[k])ᵀ, over the three rotations (i, j, k) of (0, 1, 2).
    # Term i alone acts on p[i] and sends it to q[i]; the stretches send p[3] to q[3].
    for entry in range(9):
        h[entry] = 0.0
    for i in range(3):
        (xj, yj), (xk, yk) = p[(i + 1) % 3], p[(i + 2) % 3]
        side = yj - yk, xk - xj, xj * yk - xk * yj
        for column in range(3):
            h[column] += stretch[i] * q[i][0] * side[column]
            h[3 + column] += stretch[i] * q[i][1] * side[column]
            h[6 + column] += stretch[i] * side[column]
    return True


@helper
def project(h: Floats, x: float, y: float) -> tuple[float, float, float]:
    """Return the image of (x, y), and 1 / W."""
    inverse = 1 / (h[6] * x + h[7] * y + h[8])
    return (h[0] * x + h[1] * y + h[2]) * inverse, (h[3] * x + h[4] * y + h[5]) * inverse, inverse


@helper
def squared_error(h: Floats, columns: Floats, row: int) -> float:
    """Return the squared transfer error of one match."""
    u, v, _ = project(h, columns[0, row], columns[1, row])
    du: float = u - columns[2, row]
    dv: float = v - columns[3, row]
    return du * du + dv * dv


@helper
def normal_equations(h: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr].

    With p = (x, y, 1) / W, a match's two rows of J are (p, 0, −u p) and (0, p, −v p). So every
    block of the system is a weighted sum of p pᵀ, or of p.
    """
    factors = np.empty((7, len(weights)))
    for row in range(len(weights)):
        u, v, inverse = project(h, columns[0, row], columns[1, row])
        du, dv = u - columns[2, row], v - columns[3, row]
        once, twice = weights[row] * inverse, weights[row] * inverse * inverse
        factors[0, row], factors[1, row] = twice, twice * (u * u + v * v)
        factors[2, row], factors[3, row] = -twice * u, -twice * v
        factors[4, row], factors[5, row] = once * du, once * dv
        factors[6, row] = -once * (u * du + v * dv)

    system = np.zeros((9, 10))
    for top, left, factor in ((0, 0, 0), (3, 3, 0), (6, 6, 1), (0, 6, 2), (3, 6, 3)):
        block = moments(columns[0], columns[1], factors[factor])
        for i in range(3):
            for j in range(3):
                system[top + i, left + j] = system[left + j, top + i] = block[i][j]
    for part in range(3):
        gradient = moments(columns[0], columns[1], factors[4 + part])[2]
        for i in range(3):
            system[3 * part + i, 9] = gradient[i]
    return system
