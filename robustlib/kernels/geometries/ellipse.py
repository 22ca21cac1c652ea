"""The ellipse pᵀ M p = 1, where p is measured from the centre, on columns (x, y).

Its parameters are the centre, and then a, b and c of M = [[a, b], [b, c]]. The error is the
distance to first order: ρ − 1 over the length of its gradient, where ρ² = pᵀ M p.
"""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import ONE, Point, Vector, free_step, point, weighted_system
from robustlib.kernels.compiling import formula, helper

PARAMETER_COUNT = 5
THINNEST = 1e-5  # the minor axis over the major one


@helper
def line_through(p: Point, q: Point, origin: Point) -> Vector:
    """Return (a, b, c) of the line a x + b y + c = 0, where x and y are measured from `origin`."""
    a, b = p[1] - q[1], q[0] - p[0]
    return a, b, a * (origin[0] - p[0]) + b * (origin[1] - p[1])


@formula
def solve(columns: Floats, sample: Indices, ellipse: Floats) -> bool:
    """Write the conic through five points into `ellipse`, if it is an ellipse.

    A pair of lines through four of the points is a conic. So is a blend of two such pairs, and
    one blend passes through the fifth point, which serves as the origin.
    """
    p, q, r = point(columns, sample[0]), point(columns, sample[1]), point(columns, sample[2])
    s, origin = point(columns, sample[3]), point(columns, sample[4])
    pq, rs = line_through(p, q, origin), line_through(r, s, origin)
    pr, qs = line_through(p, r, origin), line_through(q, s, origin)
    a = b = c = d = e = 0.0  # of a x² + 2 b x y + c y² + 2 d x + 2 e y = 0
    for one, other, share in ((pq, rs, pr[2] * qs[2]), (pr, qs, -pq[2] * rs[2])):
        a += share * one[0] * other[0]
        b += share * (one[0] * other[1] + one[1] * other[0]) / 2
        c += share * one[1] * other[1]
        d += share * (one[0] * other[2] + one[2] * other[0]) / 2
        e += share * (one[1] * other[2] + one[2] * other[1]) / 2
    return write_conic((a, b, c, d, e, 0.0), origin, ellipse)


@formula
def write_conic(conic: tuple[float, ...], origin: Point, ellipse: Floats) -> bool:
    """Write a x² + 2 b x y + c y² + 2 d x + 2 e y + f = 0, about `origin`, if it is an ellipse."""
    a, b, c, d, e, f = conic
    determinant = a * c - b * b
    x, y = (b * e - c * d) / determinant, (b * d - a * e) / determinant
    level = -d * x - e * y - f
    if not (a * level > 0 and determinant > (THINNEST * (a + c)) ** 2):
        return False
    ellipse[0], ellipse[1] = origin[0] + x, origin[1] + y
    ellipse[2], ellipse[3], ellipse[4] = a / level, b / level, c / level
    return True


@helper
def locate(ellipse: Floats, columns: Floats, row: int) -> tuple[float, float, float, float, float]:
    """Return p, M p and ρ for one point."""
    x, y = columns[0, row] - ellipse[0], columns[1, row] - ellipse[1]
    u, v = ellipse[2] * x + ellipse[3] * y, ellipse[3] * x + ellipse[4] * y
    return x, y, u, v, math.sqrt(x * u + y * v)


@helper
def squared_error(ellipse: Floats, columns: Floats, row: int) -> float:
    """Return the squared distance of one point from the ellipse, to first order."""
    _, _, u, v, rho = locate(ellipse, columns, row)
    return float(((rho - ONE) * rho) ** 2 / (u * u + v * v))


@helper
def normal_equations(ellipse: Floats, columns: Floats, weights: Floats) -> Floats:
    """Return [JᵀWJ | JᵀWr] for r = (ρ² − ρ) / g, where g = |M p|."""
    table, a, b, c = np.empty((6, len(weights))), ellipse[2], ellipse[3], ellipse[4]
    for row in range(len(weights)):
        x, y, u, v, rho = locate(ellipse, columns, row)
        g = math.sqrt(u * u + v * v)
        r = (rho - 1) * rho / g
        by_rho, by_g = (2 - 1 / rho) / g, r / (g * g)  # dr = by_rho ρ dρ − by_g g dg
        table[0, row] = by_g * (a * u + b * v) - by_rho * u
        table[1, row] = by_g * (b * u + c * v) - by_rho * v
        table[2, row] = by_rho * x * x / 2 - by_g * u * x
        table[3, row] = by_rho * x * y - by_g * (u * y + v * x)
        table[4, row] = by_rho * y * y / 2 - by_g * v * y
        table[5, row] = r
    return weighted_system(table, weights)


@helper
def step(ellipse: Floats, system: Floats) -> Floats:
    """Take a Gauss-Newton step, unless it leads to another kind of conic.

    It is taken in the conic's coefficients, in which the error is far more nearly linear.
    """
    new, center = free_step(ellipse, system), (ellipse[0], ellipse[1])
    dx, dy = new[0] - ellipse[0], new[1] - ellipse[1]
    d, e = -ellipse[2] * dx - ellipse[3] * dy, -ellipse[3] * dx - ellipse[4] * dy
    return new if write_conic((new[2], new[3], new[4], d, e, -1.0), center, new) else ellipse
