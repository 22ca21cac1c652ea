"""Laying out ICP's pairs as a table, with one column for each pair."""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import dot, minus, point_at
from robustlib.kernels.compiling import kernel
from robustlib.kernels.registration.kdtree import Tree
from robustlib.kernels.registration.points import mapped, rows_of
from robustlib.kernels.registration.tangents import Patches

# The table's rows. The first three take three each.
POINT, TARGET, NORMAL, RADIUS, FLAT, HEIGHT, INDEX, FIELDS = 0, 3, 6, 9, 10, 11, 12, 13


@kernel
def place(points: Floats, matrix: Floats) -> Floats:
    """Return (d, n) points, moved by a homogeneous matrix, as (3, n)."""
    rows, placed, last = rows_of(matrix, 0.0), np.empty((3, points.shape[1])), len(points) - 1
    for index in range(points.shape[1]):  # in 2D, y stands in for a z that the map ignores
        point = points[0, index], points[1, index], points[last, index]
        placed[0, index], placed[1, index], placed[2, index] = mapped(rows, point)
    return placed


@kernel
def tabulate(
    tree: Tree,
    patches: Patches,
    points: Floats,
    rows: Indices,
    limit: float,
    share: float,
    table: Floats,
) -> tuple[int, float]:
    """Write the useful pairs of (3, n) points and rows. Return their count and largest coordinate.

    A point must be within the limit, and over its patch: within a `share` of the radius, which may
    be infinite. The margin that grows with the height allows for a normal that is 17° off.
    """
    count, largest, planes = np.uintp(0), 0.0, patches.planes
    for index in range(len(rows)):
        if rows[index] < 0:
            continue
        point, target = point_at(points, index), point_at(tree.columns, rows[index])
        owner = np.uintp(patches.owners[np.uintp(rows[index])])
        normal, radius = (planes[owner, 0], planes[owner, 1], planes[owner, 2]), planes[owner, 3]
        offset = minus(point, target)
        square, height = dot(offset, offset), abs(dot(offset, normal))
        if square > min(limit * limit, (share * radius) ** 2 + 1.1 * height * height):
            continue
        for axis in range(3):
            table[POINT + axis, count], table[TARGET + axis, count] = point[axis], target[axis]
            table[NORMAL + axis, count], largest = normal[axis], max(largest, abs(point[axis]))
        table[RADIUS, count], table[FLAT, count] = radius, planes[owner, 4]
        table[HEIGHT, count], table[INDEX, count] = height, index
        count += np.uintp(1)
    return int(np.intp(count)), largest
