"""Fitting tangent planes to patches of a scan, only where a match needs one."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import Vector, dot, minus, point_at
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.registration.kdtree import FAN, LEAF_SIZE, Tree
from robustlib.kernels.registration.morton import Rows
from robustlib.kernels.registration.neighbours import squared_gap
from robustlib.kernels.registration.points import squared_distance

PATCH_SIZE, LARGEST_PATCH = 12, 108
LEAF_SHARE = 500  # a leaf that holds more than one in so many of the points is no patch
FLAT = 0.08  # a flat patch's variance across it, over the lesser one along it
GUESSES, TRIES = 8, 24  # at the radius of one patch: by proportion, and in all with bisection
Moments: TypeAlias = tuple[float, Vector, Vector, Vector]  # Σ of 1; x, y, z; xx, yy, zz; xy, xz, yz
NOTHING = (0.0, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))


class Patches(NamedTuple):
    """The planes fitted so far."""

    planes: Floats  # (n + 1, 5): the normal, the radius, and 1 if flat at the least size or else 0
    owners: Rows  # (n,): the row of `planes` that serves each point, or 0 until there is one
    dimension: int


@formula
def _add_leaf(sums: Moments, tree: Tree, leaf: int, centre: Vector, reach: float) -> Moments:
    """Add the moments, about a centre, of a leaf's points within a squared distance of it."""
    first, end = (
        tree.children[leaf // FAN, leaf % FAN, 0],
        tree.children[leaf // FAN, leaf % FAN, 1],
    )
    count, (x, y, z), (xx, yy, zz), (xy, xz, yz) = sums
    for number in range(LEAF_SIZE):
        offset = minus(point_at(tree.columns, first + number), centre)
        inside = (dot(offset, offset) <= reach) & (first + number < end)
        a = offset[0] if inside else 0.0
        b = offset[1] if inside else 0.0
        c = offset[2] if inside else 0.0
        count, x, y, z = count + inside, x + a, y + b, z + c
        xx, yy, zz = xx + a * a, yy + b * b, zz + c * c
        xy, xz, yz = xy + a * b, xz + a * c, yz + b * c
    return count, (x, y, z), (xx, yy, zz), (xy, xz, yz)


@formula
def _ball(tree: Tree, centre: Vector, reach: float, most: int, waiting: Indices) -> Moments:
    """Return the moments of the points within a squared distance, or of over `most` of them."""
    sums, waiting[0], depth = NOTHING, 0, 1
    while depth and sums[0] <= most:
        depth -= 1
        node, touched = waiting[depth], 0
        for child in range(FAN):
            touched |= int(squared_gap(tree.boxes, node, child, centre) <= reach) << child
        while touched:
            child = trailing_zeros(touched)  # type: ignore[call-arg]
            touched &= touched - 1
            inner = tree.children[node, child, 2]
            if inner:
                waiting[depth], depth = inner, depth + 1
            else:
                sums = _add_leaf(sums, tree, node * FAN + child, centre, reach)
    return sums


@formula
def _about(
    tree: Tree, centre: Vector, size: int, reach: float, waiting: Indices
) -> tuple[Moments, float]:
    """Return the moments and the squared radius of a ball of about `size` points, from a guess."""
    sums, reach = NOTHING, min(reach, 1e150)
    low, high = 1e-200 * reach, 1e100 * reach  # a wild point nearby may have spoilt the guess
    for attempt in range(TRIES):
        sums = _ball(tree, centre, reach, 4 * size, waiting)
        if sums[0] < 0.75 * size:
            low = reach
        elif sums[0] > 1.35 * size and reach > 1.2 * low:
            high = reach
        else:
            break
        reach *= size / sums[0]
        if attempt >= GUESSES or not low < reach < high:
            reach = np.sqrt(low) * np.sqrt(high)
    return sums, reach


@formula
def _fit_plane(sums: Moments, dimension: int, plane: Floats) -> bool:
    """Write a row of `Patches.planes`, and tell if the patch is flat."""
    count, (x, y, z), (xx, yy, zz), (xy, xz, yz) = sums
    xx, xy, xz = xx - x * x / count, xy - x * y / count, xz - x * z / count
    yy, yz, zz = yy - y * y / count, yz - y * z / count, zz - z * z / count
    total = max(xx + yy + zz, 1e-300)
    xx, yy, xy, xz, yz = xx / total + 1e-9, yy / total + 1e-9, xy / total, xz / total, yz / total
    zz = zz / total + 1e-9 if dimension == 3 else 1.0  # in 2D, z lies along every tangent

    # The direction of least scatter dominates the adjugate, and squaring that leaves no other.
    a, b, c = yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy
    ab, ac, bc = xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz
    area, volume = a + b + c, xx * a + xy * ab + xz * ac
    u, v, w = (
        (a / area, ab / area, ac / area),
        (ab / area, b / area, bc / area),
        (ac / area, bc / area, c / area),
    )
    for _ in range(5):
        ab, ac, bc = dot(u, v), dot(u, w), dot(v, w)
        u, v, w = (dot(u, u), ab, ac), (ab, dot(v, v), bc), (ac, bc, dot(w, w))
    normal = u if u[0] >= max(v[1], w[2]) else v if v[1] >= w[2] else w
    length, flat = np.sqrt(dot(normal, normal)), area > FLAT and volume < FLAT * area * area
    plane[0], plane[1], plane[2] = normal[0] / length, normal[1] / length, normal[2] / length
    plane[3], plane[4] = np.sqrt(2 * total / count), flat
    return flat


@formula
def _fit_to_leaf(tree: Tree, patches: Patches, row: int, plane: int) -> bool:
    """Give all the points of a row's leaf one plane, if they are a small flat part of the scan."""
    leaf = tree.leaves[row]
    first, end = (
        tree.children[leaf // FAN, leaf % FAN, 0],
        tree.children[leaf // FAN, leaf % FAN, 1],
    )
    if not 8 <= end - first <= len(tree.leaves) // LEAF_SHARE:
        return False
    sums = _add_leaf(NOTHING, tree, leaf, point_at(tree.columns, first), np.inf)
    if not _fit_plane(sums, patches.dimension, patches.planes[plane]):
        return False
    for other in range(first, end):
        patches.owners[other] = plane
    return True


@formula
def _area_per_point(tree: Tree, row: int) -> float:
    """Guess, from a row's leaf, the squared radius of a ball over the number of points in it."""
    node, child = divmod(tree.leaves[row], FAN)
    count = tree.children[node, child, 1] - tree.children[node, child, 0]
    diagonal = 0.0
    for axis in range(3):
        side = tree.boxes[node, (3 + axis) * FAN + child] - tree.boxes[node, axis * FAN + child]
        diagonal += side * side
    if diagonal == 0:
        last = len(tree.leaves) - 1
        return squared_distance(point_at(tree.columns, 0), point_at(tree.columns, last)) / last
    return float(diagonal / (6 * count))


@formula
def _fit_to_neighbours(
    tree: Tree, patches: Patches, row: int, plane: int, waiting: Indices
) -> None:
    """Fit a point's plane to its neighbours, and to more of them while noise hides the surface."""
    count, dimension = len(tree.leaves), patches.dimension
    size = least = min(PATCH_SIZE, max(dimension + 1, count // 20))
    share = 20 if dimension == 2 else 200  # a larger part of the scan would blur its shape
    largest = max(size, min(LARGEST_PATCH, count // share))
    reach, flat = size * _area_per_point(tree, row), False
    while size <= largest and not flat:
        sums, reach = _about(tree, point_at(tree.columns, row), size, reach, waiting)
        flat = _fit_plane(sums, dimension, patches.planes[plane])
        patches.planes[plane, 4] = flat and size == least
        size, reach = 3 * size, 3 * reach
    patches.owners[row] = plane


@kernel
def fit(tree: Tree, patches: Patches, rows: Indices, fitted: int) -> int:
    """See that each of the tree's rows, except -1, has a plane. Return the new count of planes."""
    waiting = np.empty(len(tree.children), np.intp)
    for row in rows:
        if row >= 0 and patches.owners[row] == 0:
            fitted += 1
            if not _fit_to_leaf(tree, patches, row, fitted):
                _fit_to_neighbours(tree, patches, row, fitted, waiting)
    return fitted
