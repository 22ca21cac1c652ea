"""Building a k-d tree of 3D points, wide enough to test all of a node's boxes at once.

Points in 2D are stored with z = 0.
"""

from typing import NamedTuple

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.registration.morton import (
    Rows,
    Scratch,
    bounds,
    first_half,
    scratch_for,
    sort,
)

LEAF_SIZE, FAN = 32, 16  # the most points in a leaf, and children of a node


class Tree(NamedTuple):
    """The points, reordered so that each child of a node holds a run of them."""

    columns: Floats  # (3, n + LEAF_SIZE): padded with infinity, so that any leaf reads as full
    children: Rows  # (m, FAN, 3): first row, end row, and the child's own node or 0 for a leaf
    boxes: Floats  # (m, 6 * FAN): the children's least x, y and z, then their greatest
    leaves: Rows  # (n,): for each point, its node * FAN + its child


def plant(scan: Floats) -> Tree:
    """Return the tree of a scan of shape (n, 2) or (n, 3), with n > 0."""
    count, dimension = scan.shape
    points = (scan if dimension == 3 else np.column_stack([scan, np.zeros(count)])).view()
    points.flags.writeable = False  # or read-only input would be compiled for separately
    # Memory that is never written to costs nothing, and the allocator keeps one large block for
    # the next call, where it would hand several smaller ones back to the system.
    most, padded = count // (FAN - 1) + 2, 3 * (count + LEAF_SIZE)
    block = np.empty(padded + most * 6 * FAN)
    columns, boxes = block[:padded].reshape(3, -1), block[padded:].reshape(most, -1)
    children, leaves = np.empty((most, FAN, 3), np.uint32), np.empty(count, np.uint32)
    columns[:, count:] = np.inf
    used = build(points, Tree(columns, children, boxes, leaves))
    return Tree(columns, children[:used], boxes[:used], leaves)


@formula
def _share_out(points: Floats, order: Rows, codes: Rows, children: Rows, scratch: Scratch) -> None:
    """Halve a node's largest child, until it has `FAN` of them or they are all leaves."""
    used = 1
    while used < FAN:
        largest = size = 0
        for child in range(used):
            count = np.intp(children[child, 1]) - np.intp(children[child, 0])
            largest, size = child if count > size else largest, max(int(count), size)
        if size <= LEAF_SIZE:
            break
        first, end = children[largest, 0], children[largest, 1]
        if codes[first] == codes[end - 1]:
            sort(points, order[first:end], codes[first:end], scratch)
        if codes[first] == codes[end - 1]:  # copies of one point count as one
            children[largest, 1] = first + 1
        else:
            children[largest, 1] = children[used, 0] = first + first_half(codes[first:end])
            children[used, 1] = end
            used += 1
    for child in range(used, FAN):
        children[child, 0] = children[child, 1] = 0


@formula
def _enclose(points: Floats, order: Rows, tree: Tree, node: int, child: int) -> None:
    """Write a child's box, from its points or from the boxes of its own children."""
    boxes, inner = tree.boxes, tree.children[node, child, 2]
    first, end = tree.children[node, child, 0], tree.children[node, child, 0 if inner else 1]
    low, high = bounds(points, order, first, end)
    for row in range(first, end):
        tree.leaves[row] = node * FAN + child
    for axis in range(3):
        least, greatest = low[axis], high[axis]
        for other in range(FAN if inner else 0):
            least = min(least, boxes[inner, axis * FAN + other])
            greatest = max(greatest, boxes[inner, (3 + axis) * FAN + other])
        boxes[node, axis * FAN + child], boxes[node, (3 + axis) * FAN + child] = least, greatest


@kernel
def build(points: Floats, tree: Tree) -> int:
    """Fill in the tree of (n, 3) points, and return its number of nodes."""
    children = tree.children
    order, codes = np.empty(len(points), np.uint32), np.empty(len(points), np.uint32)
    scratch = scratch_for(len(points))
    for row in range(len(points)):
        order[row], codes[row], tree.leaves[row] = row, 0, 0
    children[0, 0, 0], children[0, 0, 1], node, count = 0, len(points), 0, 1
    while node < count:
        _share_out(points, order, codes, children[node], scratch)
        for child in range(FAN):
            first, end = children[node, child, 0], children[node, child, 1]
            children[node, child, 2] = count if end - first > LEAF_SIZE else 0
            if end - first > LEAF_SIZE:
                children[count, 0, 0], children[count, 0, 1] = first, end
                count += 1
        node += 1
    for row in range(len(points)):
        for axis in range(3):
            tree.columns[axis, row] = points[order[row], axis]
    for node in range(count - 1, -1, -1):
        for child in range(FAN):
            _enclose(points, order, tree, node, child)
    return count
