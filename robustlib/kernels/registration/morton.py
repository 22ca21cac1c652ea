"""Sorting 3D points by Morton code, which interleaves the bits of a grid cell's coordinates.

Each bit of the code halves space along x, y or z in turn, so one counting sort makes many cuts.
A *run* is a list of rows of the points.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats
from robustlib.kernels.algebra import Vector
from robustlib.kernels.compiling import formula, helper

LARGEST_GRID, BLOCK = 128, 64  # cells along an axis, and in a block
INTERLEAVED = np.array([int(f"{cell:b}", 8) for cell in range(LARGEST_GRID)], np.uint32)
Rows: TypeAlias = NDArray[np.uint32]
Scratch: TypeAlias = tuple[Rows, Rows, Rows]


@formula
def bounds(points: Floats, order: Rows, first: int, end: int) -> tuple[Vector, Vector]:
    """Return the lowest and the highest corner of a run's box."""
    x0 = y0 = z0 = np.inf
    x1 = y1 = z1 = -np.inf
    for place in range(np.uintp(first), np.uintp(end)):
        x, y, z = points[order[place], 0], points[order[place], 1], points[order[place], 2]
        x0, y0, z0 = min(x0, x), min(y0, y), min(z0, z)
        x1, y1, z1 = max(x1, x), max(y1, y), max(z1, z)
    return (x0, y0, z0), (x1, y1, z1)


@formula
def _grid_side(count: int) -> int:
    """Return the cells along an axis that it takes to cut a surface's points into leaves."""
    side = 4
    while side < LARGEST_GRID and 16 * side * side < count:
        side *= 2
    return side


@helper
def scratch_for(count: int) -> Scratch:
    """Return the room that `sort` needs for up to so many points."""
    side = _grid_side(count)
    cells = side * side * side
    starts, occupied = np.empty(cells, np.uint32), np.empty(cells // BLOCK, np.uint32)
    return starts, occupied, np.empty((count, 2), np.uint32)


@formula
def sort(points: Floats, order: Rows, codes: Rows, scratch: Scratch) -> None:
    """Lay a grid over a run's box, and sort the run by the codes of its cells.

    A surface meets few of the cells, so only the blocks of them that it meets are counted.
    """
    starts, occupied, unsorted = scratch
    low, high = bounds(points, order, 0, len(order))
    side = _grid_side(len(order))
    extent = max(max(high[0] - low[0], high[1] - low[1]), max(high[2] - low[2], 1e-300))
    scale, blocks = side / min(extent, 1e308), side * side * side // BLOCK
    for block in range(blocks):
        occupied[block] = 0
    for place in range(len(order)):
        row, code = order[place], 0
        for axis in range(3):
            cell = np.uint32(min((points[row, axis] - low[axis]) * scale, side - 1.0))
            code = 2 * code + INTERLEAVED[cell]
        unsorted[place, 0], unsorted[place, 1], block = row, code, code // BLOCK
        if not occupied[np.uintp(block)]:
            occupied[block] = 1
            for other in range(BLOCK):
                starts[np.uintp(block * BLOCK + other)] = 0
        starts[np.uintp(code)] += 1
    total = 0
    for block in range(blocks):
        if occupied[block]:
            for other in range(BLOCK):
                at = np.uintp(block * BLOCK + other)
                starts[at], total = total, total + starts[at]
    for place in range(len(order)):
        row, cell = unsorted[place, 0], unsorted[place, 1]
        goal = starts[cell]
        order[goal], codes[goal], starts[cell] = row, cell, goal + 1


@formula
def first_half(codes: Rows) -> int:
    """Count the sorted codes that have a 0 in the highest bit in which they differ."""
    differing, last, span = codes[0] ^ codes[-1], 0, len(codes)
    while span > 1:
        half = span >> 1
        bits = codes[np.uintp(last + half)] ^ codes[0]
        last, span = last + half * (bits ^ differing > bits), span - half
    return last + 1
