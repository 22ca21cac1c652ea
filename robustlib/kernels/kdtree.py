"""A k-d tree of 3D points that finds nearest neighbours, and fits tangent planes on demand.

ICP asks about a few thousand points of a much larger scan, so the tree is made to be quick to
build, and no plane is fitted until a match needs it. Points in 2D are stored with z = 0.
"""

from typing import NamedTuple, TypeAlias

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, kernel

LEAF_SIZE, PATCH_SIZE, LARGEST_PATCH = 32, 12, 108
LEAF_SHARE = 500  # a leaf that holds more than one in so many of the points is no patch
BLOCK = 20_000  # queries in one call of the kernel, which cannot be interrupted
FLAT = 0.08  # a flat patch's variance across it, over the lesser one along it
Point: TypeAlias = tuple[float, float, float]


class Tree(NamedTuple):
    """The points, reordered so that each node holds a run of them, and the planes fitted so far."""

    points: Floats  # (n, 3)
    nodes: Indices  # (m, 3): first row, end row, and the first of two children or 0 in a leaf
    boxes: Floats  # (m, 2, 3): each node's lowest and highest coordinates
    planes: Floats  # (n, 4): each point's normal and the radius of its patch, or 0 until fitted
    dimension: int

    def nearest(self, queries: Floats, limit: float) -> tuple[Floats, Floats, Floats, Floats]:
        """Return, for (n, d) queries, the nearest points, distances, normals and patch radii."""
        columns, table = np.array(queries.T, order="C"), np.zeros((8, len(queries)))
        for first in range(0, len(queries), BLOCK):
            match(self, columns, first, float(limit), table)
        return table[: self.dimension].T, table[3], table[4 : 4 + self.dimension].T, table[7]


def plant(scan: Floats) -> Tree:
    """Return the tree of a scan of shape (n, 2) or (n, 3), with n > 0."""
    count, dimension = scan.shape
    points = scan.copy() if dimension == 3 else np.column_stack([scan, np.zeros(count)]).copy()
    nodes, boxes = np.empty((2 * count, 3), np.intp), np.empty((2 * count, 2, 3))
    used = build(points, nodes, boxes)  # memory that is never written to costs nothing
    return Tree(points, nodes[:used], boxes[:used], np.zeros((count, 4)), dimension)


@formula
def _enclose(points: Floats, first: int, end: int, box: Floats) -> None:
    """Write the bounds of a run of points into `box`."""
    x0 = x1 = points[first, 0]
    y0 = y1 = points[first, 1]
    z0 = z1 = points[first, 2]
    for row in range(np.uintp(first), np.uintp(end)):
        x, y, z = points[row, 0], points[row, 1], points[row, 2]
        x0, y0, z0, x1, y1, z1 = (
            min(x0, x),
            min(y0, y),
            min(z0, z),
            max(x1, x),
            max(y1, y),
            max(z1, z),
        )
    box[0, 0], box[0, 1], box[0, 2], box[1, 0], box[1, 1], box[1, 2] = x0, y0, z0, x1, y1, z1


@formula
def _partition(points: Floats, first: int, end: int, axis: int, cut: float) -> np.intp:
    """Move a run's points below the cut to its front, and return where the others begin."""
    middle = np.uintp(first)
    for row in range(np.uintp(first), np.uintp(end)):  # always swapping is quicker than branching
        below = points[row, axis] < cut
        for k in range(3):
            points[row, k], points[middle, k] = points[middle, k], points[row, k]
        middle += np.uintp(below)
    return np.intp(middle)


@kernel
def build(points: Floats, nodes: Indices, boxes: Floats) -> int:
    """Reorder the points, halving each box's longest side. Fill in the nodes and count them."""
    nodes[0, 0], nodes[0, 1], node, count = 0, len(points), 0, 1
    _enclose(points, 0, len(points), boxes[0])
    while node < count:
        first, end, box, axis = nodes[node, 0], nodes[node, 1], boxes[node], 0
        for k in range(3):
            if box[1, k] - box[0, k] > box[1, axis] - box[0, axis]:
                axis = k
        cut, nodes[node, 2] = (box[0, axis] + box[1, axis]) / 2, 0
        if not box[0, axis] < cut <= box[1, axis]:  # copies of one point count as one
            nodes[node, 1] = first + 1
        elif end - first > LEAF_SIZE:
            middle = _partition(points, first, end, axis, cut)
            if not first < middle < end:
                _enclose(points, first, end, box)
                continue
            nodes[count, 0], nodes[count, 1] = first, middle
            nodes[count + 1, 0], nodes[count + 1, 1] = middle, end
            for side in range(2):
                for k in range(3):
                    boxes[count, side, k] = boxes[count + 1, side, k] = box[side, k]
            boxes[count, 1, axis] = boxes[count + 1, 0, axis] = cut
            nodes[node, 2], count = count, count + 2
        node += 1

    for node in range(count - 1, -1, -1):  # shrink the boxes to fit, from the leaves up
        child = nodes[node, 2]
        if child == 0:
            _enclose(points, nodes[node, 0], nodes[node, 1], boxes[node])
        for k in range(3 if child else 0):
            boxes[node, 0, k] = min(boxes[child, 0, k], boxes[child + 1, 0, k])
            boxes[node, 1, k] = max(boxes[child, 1, k], boxes[child + 1, 1, k])
    return count


@formula
def _squared_distance(points: Floats, row: int, query: Point) -> float:
    """Return the squared distance from a point to one of the tree's."""
    x, y, z = points[row, 0] - query[0], points[row, 1] - query[1], points[row, 2] - query[2]
    return float(x * x + y * y + z * z)


@formula
def _squared_gap(boxes: Floats, node: np.uintp, query: Point) -> float:
    """Return the squared distance from a point to a node's box."""
    total = 0.0
    for k in range(3):
        total += max(boxes[node, 0, k] - query[k], query[k] - boxes[node, 1, k], 0.0) ** 2
    return total


@formula
def _search(
    tree: Tree, query: Point, limit: float, rows: Indices, squares: Floats, stack: Indices
) -> int:
    """Fill `rows` with the nearest points within a limit, or -1. For one point, return its leaf."""
    points, nodes, boxes, last = tree.points, tree.nodes, tree.boxes, len(rows) - 1
    for slot in range(len(rows)):
        rows[slot], squares[slot] = -1, limit * limit
    stack[0], depth, leaf, worst = 0, 1, 0, limit * limit
    while depth:
        depth -= 1
        node = np.uintp(stack[depth])
        gap = _squared_gap(boxes, node, query)
        while gap < worst and nodes[node, 2]:
            child = np.uintp(nodes[node, 2])
            one, other = (
                _squared_gap(boxes, child, query),
                _squared_gap(boxes, child + np.uintp(1), query),
            )
            node, stack[depth] = child + np.uintp(other < one), child + np.uintp(other >= one)
            gap, depth = min(one, other), depth + (max(one, other) < worst)
        if gap >= worst:
            continue
        run = range(np.uintp(nodes[node, 0]), np.uintp(nodes[node, 1]))
        if last == 0:  # the common case, in a form that compiles without branches
            nearest = rows[0]
            for row in run:
                square = _squared_distance(points, row, query)
                nearest, worst = np.intp(row) if square < worst else nearest, min(square, worst)
            leaf = leaf if nearest == rows[0] else int(np.intp(node))
            rows[0], squares[0] = nearest, worst
            continue
        for row in run:
            square, slot = _squared_distance(points, row, query), last
            if square < worst:
                while slot and square < squares[slot - 1]:
                    rows[slot], squares[slot] = rows[slot - 1], squares[slot - 1]
                    slot -= 1
                rows[slot], squares[slot] = row, square
                worst = squares[last]
    return leaf


@formula
def _fit_plane(tree: Tree, rows: Indices, plane: Floats) -> bool:
    """Write the normal and the radius of a patch of points into `plane`, and tell if it is flat."""
    points, origin = tree.points, rows[0]
    x = y = z = xx = xy = xz = yy = yz = zz = count = 0.0
    for row in rows:
        if row >= 0:
            a, b, c = (
                points[row, 0] - points[origin, 0],
                points[row, 1] - points[origin, 1],
                points[row, 2] - points[origin, 2],
            )
            x, y, z, count = x + a, y + b, z + c, count + 1
            xx, xy, xz, yy, yz, zz = (
                xx + a * a,
                xy + a * b,
                xz + a * c,
                yy + b * b,
                yz + b * c,
                zz + c * c,
            )
    xx, xy, xz = xx - x * x / count, xy - x * y / count, xz - x * z / count
    yy, yz, zz = yy - y * y / count, yz - y * z / count, zz - z * z / count
    total = max(xx + yy + zz, 1e-300)
    xx, yy, xy, xz, yz = xx / total + 1e-9, yy / total + 1e-9, xy / total, xz / total, yz / total
    zz = zz / total + 1e-9 if tree.dimension == 3 else 1.0  # in 2D, z lies along every tangent

    # The direction of least scatter dominates the adjugate, and squaring that leaves no other.
    a, b, c = yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy
    ab, ac, bc = xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz
    area, volume = a + b + c, xx * a + xy * ab + xz * ac
    for _ in range(5):
        unit = 1 / (a + b + c) ** 2
        a, b, c, ab, ac, bc = (
            unit * (a * a + ab * ab + ac * ac),
            unit * (b * b + ab * ab + bc * bc),
            unit * (c * c + ac * ac + bc * bc),
            unit * (ab * (a + b) + ac * bc),
            unit * (ac * (a + c) + ab * bc),
            unit * (bc * (b + c) + ab * ac),
        )
    x, y, z = (a, ab, ac) if a >= max(b, c) else (ab, b, bc) if b >= c else (ac, bc, c)
    length = np.sqrt(x * x + y * y + z * z)
    plane[0], plane[1], plane[2] = x / length, y / length, z / length
    plane[3] = np.sqrt(2 * total / count)
    return bool(area > FLAT and volume < FLAT * area * area)


@formula
def _fit_to_leaf(tree: Tree, leaf: int, row: int, rows: Indices) -> bool:
    """Give all of a leaf's points one plane, if they are a small flat part of the scan."""
    first, end, planes = tree.nodes[leaf, 0], tree.nodes[leaf, 1], tree.planes
    if not 8 <= end - first <= len(planes) // LEAF_SHARE:
        return False
    for slot in range(end - first):
        rows[slot] = first + slot
    if not _fit_plane(tree, rows[: end - first], planes[row]):
        return False
    for other in range(first, end):
        for k in range(4):
            planes[other, k] = planes[row, k]
    return True


@formula
def _fit_to_neighbours(
    tree: Tree, row: int, rows: Indices, squares: Floats, stack: Indices
) -> None:
    """Fit a point's plane to its neighbours, and to more of them while noise hides the surface."""
    centre = tree.points[row, 0], tree.points[row, 1], tree.points[row, 2]
    size, flat = min(PATCH_SIZE, max(tree.dimension + 1, len(tree.points) // 20)), False
    share = 20 if tree.dimension == 2 else 200  # a larger part of the scan would blur its shape
    largest = max(size, min(LARGEST_PATCH, len(tree.points) // share))
    while size <= largest and not flat:
        _search(tree, centre, np.inf, rows[:size], squares, stack)
        flat, size = _fit_plane(tree, rows[:size], tree.planes[row]), 3 * size


@kernel
def match(tree: Tree, queries: Floats, start: int, limit: float, table: Floats) -> None:
    """Write a column for each query: its nearest point, their distance, and that point's plane.

    The distance is infinite if no point is within the limit.
    """
    points, planes, dimension = tree.points, tree.planes, tree.dimension
    rows, squares = np.empty(LARGEST_PATCH, np.intp), np.empty(LARGEST_PATCH)
    stack = np.empty(len(tree.nodes) + 1, np.intp)
    for index in range(start, min(start + BLOCK, queries.shape[1])):
        query = (queries[0, index], queries[1, index], queries[2, index] if dimension == 3 else 0.0)
        leaf = _search(tree, query, limit, rows[:1], squares, stack)
        row = rows[0]
        table[3, index] = np.sqrt(squares[0]) if row >= 0 else np.inf
        if row < 0:
            continue
        if planes[row, 3] == 0 and not _fit_to_leaf(tree, leaf, row, rows):
            _fit_to_neighbours(tree, row, rows, squares, stack)
        for k in range(3):
            table[k, index] = points[row, k]
        for k in range(4):
            table[4 + k, index] = planes[row, k]
