"""Matching: for any point, the nearest point of a scan and the tangent plane there."""

from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats, Mask
from robustlib.errors import DegenerateError, NoConsensusError

if TYPE_CHECKING:
    from robustlib.kernels.kdtree import Tree

Metric: TypeAlias = Literal["plane", "point"]


class Pairs(NamedTuple):
    """Points of shape (n, d), and what each was matched to."""

    points: Floats
    targets: Floats  # the nearest points of the scan
    distances: Floats  # infinite where none is near enough
    normals: Floats  # of the tangent planes at the targets
    radii: Floats  # of the patches that those planes were fitted to

    def lengths(self, vectors: Floats, metric: Metric) -> Floats:
        """Measure one vector for each pair: in full, or only across the tangent plane."""
        if metric == "point":
            return np.asarray(np.linalg.norm(vectors, axis=1))
        return np.asarray(np.abs(np.einsum("ij,ij->i", vectors, self.normals)))

    def residuals(self, metric: Metric) -> Floats:
        """Return the distances to the targets or to their planes, or infinity for a useless pair.

        A plane says nothing of a point beside its patch, which most likely lies past the scan's
        edge. The margin that grows with the height allows for a normal that is 17° off.
        """
        if metric == "point":
            return self.distances
        heights = self.lengths(self.points - self.targets, metric)
        return np.where(self.distances**2 <= self.radii**2 + 1.1 * heights**2, heights, np.inf)

    def keep(self, mask: Mask) -> "Pairs":
        """Return some of the pairs, still stored column by column, on which NumPy is quicker."""
        return Pairs(*(field.T.compress(mask, axis=-1).T for field in self))


def checked_scan(name: str, points: ArrayLike, *widths: int) -> Floats:
    """Require at least as many points as they have coordinates."""
    points = checks.rows(name, points, *widths)
    if len(points) < points.shape[1]:
        raise DegenerateError(f"{name} needs at least {points.shape[1]} points, not {len(points)}")
    return points


def build_tree(scan: Floats) -> "Tree":
    """Prepare a scan of shape (n, d) for matching."""
    return kernels.kdtree.plant(scan)


def match(points: Floats, tree: "Tree", max_distance: float) -> Pairs:
    """Pair each of (n, d) points with the scan's nearest one within `max_distance`."""
    return Pairs(points, *tree.nearest(points, max_distance))


def within_reach(residuals: Floats, max_distance: float, least: int) -> Mask:
    """Tell which points have a match, and require that at least so many have."""
    matched = np.isfinite(residuals)
    if np.count_nonzero(matched) < least:
        raise NoConsensusError(
            f"the scans do not overlap within max_distance={max_distance:g}: "
            "give a larger one, or a closer start"
        )
    return matched


def estimate_normals(points: ArrayLike) -> Floats:
    """Return unit normals, of arbitrary sign, for a scan of shape (n, 2) or (n, 3).

    Each is the direction in which a point's neighbours scatter least.

    >>> abs(estimate_normals([[3 * k, 4 * k] for k in range(5)])[0]).round(6)
    array([0.8, 0.6])
    """
    points = checked_scan("points", points, 2, 3)
    return match(points, build_tree(points), np.inf).normals.copy()
