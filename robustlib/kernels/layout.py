"""Laying data out as columns, centred and in a unit that suits them."""

from typing import Any, cast

import numpy as np
from numba import float64, types

from robustlib.arrays import Floats
from robustlib.kernels.compiling import MATRIX, VECTOR, compile_once, kernel

ROWS_FOR_THE_MIDDLE = 31
SINGLE_PRECISION_REACH = 1e4  # units; float32 is good to a thousandth of one out to here


@kernel
def middle(data: tuple[Floats, ...]) -> Floats:
    """Return a centre of shuffled data that ignores wild rows: the first few rows' median."""
    count, width = min(len(data[0]), ROWS_FOR_THE_MIDDLE), data[0].shape[1]
    medians, values = np.empty(len(data) * width), np.empty(count)
    for column in range(len(medians)):
        for row in range(count):
            values[row] = data[column // width][row, column % width]
        median = np.inf
        for value in values:
            rank = 0
            for row in range(count):
                rank += values[row] <= value
            median = min(median, value if 2 * rank > count else np.inf)
        medians[column] = median
    return medians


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


cast(Any, as_columns).compile((types.UniTuple(MATRIX, 1), VECTOR, float64))  # for points
compile_once(as_columns, types.UniTuple(MATRIX, 2), VECTOR, float64)  # for matches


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
