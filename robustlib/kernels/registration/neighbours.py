"""Finding the nearest point in a k-d tree.

A *rank* is a squared distance's bits, read as an integer, with the lowest replaced by a child's or
a point's number. Ranks sort as the distances do, so one vectorised minimum gives both at once.
"""

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import Vector, dot, point_at
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.registration.kdtree import FAN, LEAF_SIZE, Tree
from robustlib.kernels.registration.points import squared_distance

NUMBER, LAST_RANK = LEAF_SIZE - 1, 2**63 - 1
# A walk down the tree: its node, its leaf's first row, and the ranks of the nearest box
# passed by and of the leaf's nearest point.
NODE, FIRST, PASSED, BEST = range(4)


@formula
def squared_gap(boxes: Floats, node: int, child: int, query: Vector) -> float:
    """Return the squared distance from a point to the box of a node's child."""
    row = np.uintp(node)
    x = max(boxes[row, child] - query[0], query[0] - boxes[row, 3 * FAN + child])
    y = max(boxes[row, FAN + child] - query[1], query[1] - boxes[row, 4 * FAN + child])
    z = max(boxes[row, 2 * FAN + child] - query[2], query[2] - boxes[row, 5 * FAN + child])
    gap = max(x, 0.0), max(y, 0.0), max(z, 0.0)
    return dot(gap, gap)


@formula
def _rank(square: float, number: int) -> int:
    """Join a squared distance and a number."""
    return int(np.float64(square).view(np.int64) & ~NUMBER | number)


@formula
def _next_child(boxes: Floats, node: int, query: Vector, visited: int) -> int:
    """Return the least rank of a node's children above `visited`."""
    least, floor = np.uint64(LAST_RANK), np.uint64(visited + 1)
    for child in range(FAN):  # ranks below the floor wrap round, which needs no branch
        least = min(least, np.uint64(_rank(squared_gap(boxes, node, child, query), child)) - floor)
    return int(np.int64(min(least + floor, np.uint64(LAST_RANK))))


@formula
def _best_in_leaf(columns: Floats, first: int, query: Vector) -> int:
    """Return the least rank in a leaf. Reading on into the next does no harm, and is quicker."""
    least = LAST_RANK
    for number in range(LEAF_SIZE):
        square = squared_distance(point_at(columns, first + number), query)
        least = min(least, _rank(square, number))
    return least


@formula
def _search(tree: Tree, query: Vector, row: int, best: int, path: Indices) -> int:
    """Return the nearest row, given the best so far and its rank. Near boxes are opened first."""
    depth, node, visited = 0, 0, -1
    while depth >= 0:
        visited = _next_child(tree.boxes, node, query, visited)
        if visited < best:
            first = tree.children[np.uintp(node), visited & NUMBER, 0]
            inner = tree.children[np.uintp(node), visited & NUMBER, 2]
            if inner:
                path[np.uintp(depth + 1), 0], path[np.uintp(depth + 1), 1] = node, visited
                depth, node, visited = depth + 1, inner, -1
            else:
                rank = _best_in_leaf(tree.columns, first, query)
                row = first + (rank & NUMBER) if rank < best else row
                best = min(rank, best)
        else:
            node, visited = path[np.uintp(depth), 0], path[np.uintp(depth), 1]
            depth -= 1
    return row


@formula
def _descend(tree: Tree, queries: Floats, walks: Indices, active: Indices, bound: int) -> None:
    """Take each active query into the nearest box of one node after another, down to a leaf.

    It stops short if that box's rank is not below the bound.
    """
    count = len(active)
    while count:
        deeper = 0
        for place in range(count):
            index = active[place]
            walk, query = walks[np.uintp(index)], point_at(queries, index)
            nearest = _next_child(tree.boxes, walk[NODE], query, -1)
            walk[PASSED] = min(walk[PASSED], _next_child(tree.boxes, walk[NODE], query, nearest))
            child = tree.children[np.uintp(walk[NODE]), nearest & (FAN - 1)]
            walk[FIRST], walk[NODE], active[np.uintp(deeper)] = child[0], child[2], index
            deeper += (child[2] > 0) & (nearest < bound)
        count = deeper


@kernel
def update(
    tree: Tree, queries: Floats, limit: float, slack: float, rows: Indices, searches: Floats
) -> None:
    """Write the row nearest to each of (3, n) queries, or -1 if none is within the limit.

    `searches`, of shape (4, n), holds where each query was last searched for, and the squared
    distance found, or 0. One that has moved by under `slack` times that distance keeps its row.

    Most queries are settled by the first leaf that they reach. Taking them there side by side,
    with no branch, lets the processor overlap them.
    """
    walks, path = np.empty((len(rows), 4), np.intp), np.empty((len(tree.children), 2), np.intp)
    due, active = np.empty(len(rows), np.intp), np.empty(len(rows), np.intp)
    count, unsure, bound = 0, 0, _rank(limit * limit, 0)
    for index in range(len(rows)):
        walks[index, NODE], walks[index, PASSED], due[count], active[count] = 0, bound, index, index
        moved = squared_distance(point_at(queries, index), point_at(searches, index))
        count += not moved < slack * slack * searches[3, index]
    _descend(tree, queries, walks, active[:count], bound)

    for index in due[:count]:
        rank = _best_in_leaf(tree.columns, walks[index, FIRST], point_at(queries, index))
        rows[index] = walks[index, FIRST] + (rank & NUMBER) if rank < bound else -1
        walks[index, BEST], active[unsure] = min(rank, bound), index
        unsure += walks[index, PASSED] < min(rank, bound)
    for index in active[:unsure]:
        rows[index] = _search(tree, point_at(queries, index), rows[index], walks[index, BEST], path)
    for index in due[:count]:
        query, row = point_at(queries, index), rows[index]
        square = squared_distance(query, point_at(tree.columns, max(row, 0)))
        searches[0, index], searches[1, index], searches[2, index] = query
        searches[3, index] = limit * limit if row < 0 else square
