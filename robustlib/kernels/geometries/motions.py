"""Maps [A | t], in 2D or 3D, that are less free than an affine one."""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import free_step
from robustlib.kernels.compiling import formula, helper

MOST_STRETCH = 2.0  # thresholds; two inliers of a rigid map cannot change their distance by more


@formula
def send_centroid(columns: Floats, sample: Indices, m: Floats) -> None:
    """Set t so that the map sends the sample's centroid to that of its targets."""
    d = len(columns) // 2
    for i in range(d):
        total = 0.0
        for k in range(len(sample)):
            total += columns[d + i, sample[k]]
            for j in range(d):
                total -= m[(d + 1) * i + j] * columns[j, sample[k]]
        m[(d + 1) * i + d] = total / len(sample)


@formula
def keeps_distances(columns: Floats, sample: Indices) -> bool:
    """Tell whether each point is about as far from the next one after the map as before it."""
    d = len(columns) // 2
    for k in range(len(sample)):
        before = after = 0.0
        for i in range(d):
            before += (columns[i, sample[k]] - columns[i, sample[k - 1]]) ** 2
            after += (columns[d + i, sample[k]] - columns[d + i, sample[k - 1]]) ** 2
        if abs(math.sqrt(after) - math.sqrt(before)) > MOST_STRETCH:
            return False
    return True


@formula
def drop_scale(columns: Floats, sample: Indices, m: Floats) -> None:
    """Turn a sample's similarity into its rigid map."""
    straighten(m, len(columns) // 2, 1.0)
    send_centroid(columns, sample, m)


@formula
def solve_shift(columns: Floats, sample: Indices, m: Floats) -> bool:
    """Write the translation through one match into `m`."""
    for entry in range(len(m)):
        m[entry] = entry % (len(columns) // 2 + 2) == 0  # the diagonal
    send_centroid(columns, sample, m)
    return True


@helper
def restricted_step(m: Floats, system: Floats, turns: bool, scales: bool) -> Floats:
    """Given the affine system, take a step that shifts a map, and may also turn and scale it."""
    d = 2 if len(m) == 6 else 3
    moves, count = np.zeros((7, len(m))), 0  # the directions in which `m` may change
    for i in range(d):
        moves[count, (d + 1) * i + d] = 1
        count += 1
        for j in range(i if turns else 0):
            for k in range(d):
                moves[count, (d + 1) * i + k] = m[(d + 1) * j + k]
                moves[count, (d + 1) * j + k] = -m[(d + 1) * i + k]
            count += 1
    if scales:
        for entry in range(len(m)):
            moves[count, entry] = m[entry] if entry % (d + 1) < d else 0.0
        count += 1

    reduced = np.zeros((count, count + 1))
    for a in range(count):
        for i in range(len(m)):
            if moves[a, i]:
                reduced[a, count] += moves[a, i] * system[i, len(m)]
                for b in range(count):
                    for j in range(len(m)):
                        reduced[a, b] += moves[a, i] * system[i, j] * moves[b, j]
    amounts, stepped = free_step(np.zeros(count), reduced), np.empty(len(m))
    for i in range(len(m)):
        stepped[i] = m[i]
        for a in range(count):
            stepped[i] += amounts[a] * moves[a, i]
    straighten(stepped, d, math.sqrt(row_product(stepped, d, 0, 0)) if scales else 1.0)
    return stepped


@formula
def straighten(m: Floats, d: int, scale: float) -> None:
    """Make the rows of A perpendicular and of length `scale`, by Gram-Schmidt."""
    for i in range(d):
        for j in range(i):
            overlap = row_product(m, d, i, j) / scale**2
            for k in range(d):
                m[(d + 1) * i + k] -= overlap * m[(d + 1) * j + k]
        factor = scale / math.sqrt(row_product(m, d, i, i))
        for k in range(d):
            m[(d + 1) * i + k] *= factor


@formula
def row_product(m: Floats, d: int, i: int, j: int) -> float:
    """Return the dot product of two rows of A."""
    total = 0.0
    for k in range(d):
        total += m[(d + 1) * i + k] * m[(d + 1) * j + k]
    return total


@helper
def shift_step(m: Floats, system: Floats) -> Floats:
    """Improve a translation."""
    return restricted_step(m, system, False, False)


@helper
def rigid_step(m: Floats, system: Floats) -> Floats:
    """Improve a rigid map."""
    return restricted_step(m, system, True, False)


@helper
def similarity_step(m: Floats, system: Floats) -> Floats:
    """Improve a similarity."""
    return restricted_step(m, system, True, True)
