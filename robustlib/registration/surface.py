"""Matching: for any point, the nearest point of a scan and the tangent plane there."""

import math

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices
from robustlib.errors import DegenerateError, NoConsensusError
from robustlib.models.maps import Rigid
from robustlib.registration.pairs import Metric, Pairs

BLOCK = 20_000  # points in one call of a kernel, which cannot be interrupted


class Surface:
    """A scan of shape (n, d), prepared for matching. Its planes are fitted as they are needed."""

    def __init__(self, scan: Floats) -> None:
        count, dimension = scan.shape
        self.scan, self.tree = scan, kernels.registration.kdtree.plant(scan)
        planes, owners = np.empty((count + 1, 5)), np.zeros(count, np.uint32)
        self.patches, self._fitted = (
            kernels.registration.tangents.Patches(planes, owners, dimension),
            0,
        )

    def fit_planes(self, rows: Indices) -> None:
        """See that each of these rows of the tree, except -1, has a plane."""
        self._fitted = kernels.registration.tangents.fit(
            self.tree, self.patches, rows, self._fitted
        )


class Matcher:
    """Pairs (n, d) points, in one pose after another, with their nearest points of a surface.

    A point that has moved by under `slack` times the distance to its partner keeps that partner,
    if the surface is flat there.
    """

    def __init__(
        self,
        points: Floats,
        surface: Surface,
        max_distance: float,
        metric: Metric = "point",
        slack: float = 0.0,
    ) -> None:
        self.points, self.surface, self.max_distance = points, surface, float(max_distance)
        self.metric, self._slack, self._columns = metric, slack, points.T.copy()
        self._rows, self._searches = np.empty(len(points), np.intp), np.zeros((4, len(points)))

    def __call__(self, model: Rigid) -> Pairs:
        """Return the pairs to fit, and require enough of them.

        A plane says nothing of a point beside its patch, which most likely lies past the edge.
        """
        pairs = self.pairs(model.matrix, share=1.0 if self.metric == "plane" else math.inf)
        if self._slack:  # where noise or a bend shows, the next point's plane is another
            self._searches[3, pairs.indices[pairs.flat == 0]] = 0
        require_overlap(pairs.count >= pairs.dimension, self.max_distance)
        return pairs

    def pairs(self, matrix: Floats, share: float = math.inf) -> Pairs:
        """Return the pairs whose points lie over their patches, within a share of the radius."""
        tree, patches, placed = self.surface.tree, self.surface.patches, self._search(matrix)
        table = np.empty((kernels.registration.pairing.FIELDS, len(self.points)))
        self.surface.fit_planes(self._rows)
        count, largest = kernels.registration.pairing.tabulate(
            tree, patches, placed, self._rows, self.max_distance, share, table
        )
        rounding = 16 * math.ulp(largest + max(map(abs, matrix[:-1, -1].tolist())))
        return Pairs(table, count, patches.dimension, self.metric, rounding)

    def distances(self, matrix: Floats) -> Floats:
        """Return each point's distance to the scan, or infinity if it is past `max_distance`."""
        self._search(matrix)
        return np.where(self._rows < 0, np.inf, np.sqrt(self._searches[3]))

    def _search(self, matrix: Floats) -> Floats:
        placed = kernels.registration.pairing.place(self._columns, matrix.copy())
        kernels.registration.neighbours.update(
            self.surface.tree, placed, self.max_distance, self._slack, self._rows, self._searches
        )
        return placed


def require_overlap(enough: bool, max_distance: float) -> None:
    """Raise unless enough points have a match."""
    if not enough:
        raise NoConsensusError(
            f"the scans do not overlap within max_distance={max_distance:g}: "
            "give a larger one, or a closer start"
        )


def checked_scan(name: str, points: ArrayLike, *widths: int) -> Floats:
    """Require at least as many points as they have coordinates."""
    points = checks.rows(name, points, *widths)
    if len(points) < points.shape[1]:
        raise DegenerateError(f"{name} needs at least {points.shape[1]} points, not {len(points)}")
    return points


def estimate_normals(points: ArrayLike) -> Floats:
    """Return unit normals, of arbitrary sign, for a scan of shape (n, 2) or (n, 3).

    Each is the direction in which a point's neighbours scatter least.

    >>> abs(estimate_normals([[3 * k, 4 * k] for k in range(5)])[0]).round(6)
    array([0.8, 0.6])
    """
    points = checked_scan("points", points, 2, 3)
    surface, still = Surface(points), np.eye(points.shape[1] + 1)
    blocks = (points[first : first + BLOCK] for first in range(0, len(points), BLOCK))
    return np.vstack(
        [Matcher(part, surface, np.inf).pairs(still).normals.copy() for part in blocks]
    )
