"""Laying data out as columns, centred and in a unit that suits them."""

from typing import Any, cast

import numpy as np
from numba import float64, intp, types

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import MATRIX, VECTOR, compile_once, kernel

ROWS_FOR_THE_MIDDLE = 31
SINGLE_PRECISION_REACH = 1e4  # units; float32 is good to a thousandth of one out to here


@kernel
def gather(data: tuple[Floats, ...], rows: Indices) -> Floats:
    """Lay some rows of (n, d) arrays out as one row for each coordinate."""
    width = data[0].shape[1]
    columns = np.empty((len(data) * width, len(rows)))
    for column in range(len(columns)):
        points, axis = data[column // width], np.uintp(column % width)
        for i in range(len(rows)):
            columns[column, i] = points[np.uintp(rows[i]), axis]
    return columns


@kernel
def localise(columns: Floats, unit: float) -> Floats:
    """Measure shuffled columns in `unit`s, in place, from an origin that is returned.

    That is the median of the first few rows, which wild rows do not move.
    """
    origin, count = np.empty(len(columns)), min(columns.shape[1], ROWS_FOR_THE_MIDDLE)
    for column in range(len(columns)):
        median = np.inf
        for candidate in range(count):
            value, rank = columns[column, candidate], 0
            for row in range(count):
                rank += columns[column, row] <= value
            median = min(median, value if 2 * rank > count else np.inf)
        origin[column] = median
        for row in range(columns.shape[1]):
            columns[column, row] = (columns[column, row] - median) / unit
    return origin


@kernel
def is_within(values: Floats, limit: float) -> bool:
    """Tell whether every value is less than the limit in size."""
    beyond = 0
    for value in values:
        beyond += not abs(value) < limit
    return beyond == 0


@kernel
def as_columns(data: tuple[Floats, ...], origin: Floats, unit: float) -> Floats:
    """Lay (n, d) arrays out as one row for each coordinate, measured from `origin` in `unit`s."""
    count, width = data[0].shape
    columns = np.empty((len(origin), count))
    for column in range(len(origin)):
        points, axis, start = data[column // width], np.uintp(column % width), origin[column]
        for row in range(count):
            columns[column, row] = (points[row, axis] - start) / unit
    return columns


@kernel
def affine_matrix(parameters: Floats, origin: Floats, unit: float) -> Floats:
    """Return the homogeneous matrix of an [A | t] that holds for `(columns - origin) / unit`."""
    d = len(origin) // 2
    matrix = np.zeros((d + 1, d + 1))
    for i in range(d):
        matrix[i, d] = origin[d + i] + unit * parameters[(d + 1) * i + d]
        for j in range(d):
            matrix[i, j] = parameters[(d + 1) * i + j]
            matrix[i, d] -= matrix[i, j] * origin[j]
    matrix[d, d] = 1
    return matrix


@kernel
def in_single_precision(columns: Floats, votes: Floats) -> Floats:
    """Return the columns and then the votes, to be scored twice as fast; or none, if too coarse."""
    rough, far = np.empty((len(columns) + 1, len(votes)), np.float32), 0
    for column in range(len(columns)):
        for row in range(len(votes)):
            rough[column, row] = columns[column, row]
            far += abs(columns[column, row]) > SINGLE_PRECISION_REACH
    for row in range(len(votes)):
        rough[len(columns), row] = votes[row]
    return np.empty((len(rough), 0), np.float32) if far else rough


POINTS, MATCHES = types.UniTuple(MATRIX, 1), types.UniTuple(MATRIX, 2)
for function, *others in (gather, intp[::1]), (as_columns, VECTOR, float64):
    cast(Any, function).compile((POINTS, *others))
    compile_once(function, MATCHES, *others)
