"""ICP's step from points to planes, and how far a step moves the pairs of a table.

The six amounts of a small motion are its turn ω and its shift. In 2D, three of them stay zero.
"""

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.algebra import Vector, dot, free_step, minus, point_at, weighted_system
from robustlib.kernels.compiling import kernel
from robustlib.kernels.registration.pairing import NORMAL, TARGET
from robustlib.kernels.registration.points import mapped, rows_of

RIDGE = 1e-9  # keeps the step at zero along a direction that the planes leave free


@kernel
def linearise(table: Floats, weights: Floats) -> tuple[Floats, Vector, float]:
    """Return [JᵀWJ | JᵀWr], and the centre and the unit of its turns and shifts."""
    origin, targets, normals = point_at(table, 0), table[TARGET:], table[NORMAL:]
    total = x = y = z = squares = 0.0
    for pair in range(len(weights)):
        arm, weight = minus(point_at(table, pair), origin), weights[pair]
        x, y, z = x + weight * arm[0], y + weight * arm[1], z + weight * arm[2]
        total += weight
    centre = origin[0] + x / total, origin[1] + y / total, origin[2] + z / total
    for pair in range(len(weights)):
        arm = minus(point_at(table, pair), centre)
        squares += weights[pair] * dot(arm, arm)
    unit, columns = np.sqrt(squares / total), np.empty((7, len(weights)))
    for axis in range(3):
        i, j = (axis + 1) % 3, (axis + 2) % 3
        for pair in range(len(weights)):
            along, across = table[i, pair] - centre[i], table[j, pair] - centre[j]
            columns[axis, pair] = (along * normals[j, pair] - across * normals[i, pair]) / unit
        for pair in range(len(weights)):
            columns[3 + axis, pair] = normals[axis, pair]
    for pair in range(len(weights)):
        offset = minus(point_at(table, pair), point_at(targets, pair))
        columns[6, pair] = dot(offset, point_at(normals, pair)) / unit
    return weighted_system(columns, weights), centre, unit


@kernel
def solve(system: Floats) -> Floats:
    """Return the amounts of the Gauss-Newton step. Overwrites `system`."""
    amounts, ridge = np.empty(6), RIDGE * (system[3, 3] + system[4, 4] + system[5, 5])
    for i in range(6):
        amounts[i] = 0
        system[i, i] += ridge
    return free_step(amounts, system)


@kernel
def motion(amounts: Floats, centre: Vector, unit: float, dimension: int) -> Floats:
    """Return the homogeneous matrix of a small motion, made rigid by Cayley's formula."""
    x, y, z = half = amounts[0] / 2, amounts[1] / 2, amounts[2] / 2
    skew, square = ((0.0, -z, y), (z, 0.0, -x), (-y, x, 0.0)), dot(half, half)
    matrix = np.empty((dimension + 1, dimension + 1))
    for i in range(dimension):
        matrix[i, dimension] = matrix[dimension, i] = 0
        for j in range(dimension):
            turn = (skew[i][j] + half[i] * half[j] - (i == j) * square) / (1 + square)
            matrix[i, j] = (i == j) + 2 * turn
            matrix[i, dimension] += ((i == j) + turn) * unit * amounts[3 + j] - 2 * turn * centre[j]
    matrix[dimension, dimension] = 1
    return matrix


@kernel
def compare(
    table: Floats, weights: Floats, to_planes: bool, step: Floats, earlier: Floats
) -> tuple[float, float, float]:
    """Measure the moves that a step's matrix gives the points.

    Return their root-mean-square length, the root of Σ w (change of residual)², and their size as
    a share of those of an earlier step.
    """
    now, then = rows_of(step, 1.0), rows_of(earlier, 1.0)
    squares = change = agreement = earlier_squares = 0.0
    normals = table[NORMAL:]
    for pair in range(len(weights)):
        move, before = mapped(now, point_at(table, pair)), mapped(then, point_at(table, pair))
        rise = dot(move, point_at(normals, pair))
        squares += dot(move, move)
        change += weights[pair] * (rise * rise if to_planes else dot(move, move))
        agreement += dot(move, before)
        earlier_squares += dot(before, before)
    rate = agreement / earlier_squares if earlier_squares else 0.0
    return np.sqrt(squares / len(weights)), np.sqrt(change), rate
