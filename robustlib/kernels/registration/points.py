"""The arithmetic of single 3D points, which kernels hold as tuples."""

from typing import TypeAlias

from robustlib.arrays import Floats
from robustlib.kernels.algebra import Vector, dot, minus
from robustlib.kernels.compiling import formula

Row: TypeAlias = tuple[Vector, float]  # of an affine map: a gradient and a constant


@formula
def squared_distance(a: Vector, b: Vector) -> float:
    """Return the squared distance between two points."""
    offset = minus(a, b)
    return dot(offset, offset)


@formula
def _row(matrix: Floats, axis: int, less: float) -> Row:
    """Return one row of `rows_of`."""
    dimension = len(matrix) - 1
    if axis == dimension:
        return (0.0, 0.0, 0.0), 0.0
    x, y = matrix[axis, 0] - less * (axis == 0), matrix[axis, 1] - less * (axis == 1)
    z = matrix[axis, 2] - less * (axis == 2) if dimension == 3 else 0.0
    return (x, y, z), matrix[axis, dimension]


@formula
def rows_of(matrix: Floats, less: float) -> tuple[Row, Row, Row]:
    """Return the 3D map of a 2D or 3D homogeneous matrix, less a multiple of the identity."""
    return _row(matrix, 0, less), _row(matrix, 1, less), _row(matrix, 2, less)


@formula
def mapped(rows: tuple[Row, Row, Row], point: Vector) -> Vector:
    """Apply a map."""
    x, y, z = rows
    return dot(x[0], point) + x[1], dot(y[0], point) + y[1], dot(z[0], point) + z[1]
