"""The homography whose parameters are its matrix, row by row, on columns (x, y, u, v)."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import ONE, Point, area, free_step, is_flat, moments, point
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = 9
step = free_step


@helper
def corners(columns: Floats, sample: Indices, first_column: int) -> tuple[Point, ...]:
    """Return the sample's four points in one of the two images."""
    return (
        point(columns, sample[0], first_column),
        point(columns, sample[1], first_column),
        point(columns, sample[2], first_column),
        point(columns, sample[3], first_column),
    )


@helper
def triangles(p: tuple[Point, ...]) -> tuple[float, float, float, float]:
    """Return the signed areas of the triangles that leave out each of four points in turn."""
    a, b, c, d = p
    return area(d, b, c), area(a, d, c), area(a, b, d), area(a, b, c)


@formula
def solve(columns: Floats, sample: Indices, h: Floats) -> bool:
    """Write the homography through four matches into `h`, unless no camera could give them."""
    p, q = corners(columns, sample, 0), corners(columns, sample, 2)
    before, after = triangles(p), triangles(q)

    # Between two views of a plane, either all four triangles are flipped or none is.
    # Most samples that hold an outlier fail this test.
    kept = flipped = 0
    for i in range(4):
        kept += before[i] * after[i] > 0
        flipped += before[i] * after[i] < 0
    if max(kept, flipped) < 4:
        return False
    for i in range(4):
        if is_flat(q[i], q[(i + 1) % 4], q[(i + 2) % 4]):
            return False

    # H = Σ stretch[i] q[i] (p[j] × p[k])ᵀ, over the three rotations (i, j, k) of (0, 1, 2).
    # Term i alone acts on p[i], and sends it to q[i]; the stretches send p[3] to q[3].
    for entry in range(9):
        h[entry] = 0.0
    for i in range(3):
        (xj, yj), (xk, yk) = p[(i + 1) % 3], p[(i + 2) % 3]
        side, stretch = (yj - yk, xk - xj, xj * yk - xk * yj), after[i] / before[i] / after[3]
        for column in range(3):
            h[column] += stretch * side[column] * q[i][0]
            h[3 + column] += stretch * side[column] * q[i][1]
            h[6 + column] += stretch * side[column]
    return True


@helper
def project(h: Floats, x: float, y: float) -> tuple[float, float, float]:
    """Return the image of (x, y), and 1 / W."""
    inverse = ONE / (h[6] * x + h[7] * y + h[8])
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
