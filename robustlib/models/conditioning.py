"""Keeping rounding errors out of a fit, wherever the data lie and whatever their units."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.errors import DegenerateError


def centroid_and_spread(points: Floats, weights: Floats | None = None) -> tuple[Floats, float]:
    """Return the weighted mean of the points, and their root-mean-square distance from it.

    `(points - centroid) / spread` is Hartley's normalisation, up to a constant factor.
    """
    shares = np.full(len(points), 1 / len(points)) if weights is None else weights / weights.sum()
    centroid = points[0] + shares @ (points - points[0])  # exact if the points coincide
    spread = np.sqrt(np.sum(shares @ (points - centroid) ** 2))
    if spread <= 16 * np.spacing(np.abs(centroid).max()):
        raise DegenerateError("all the points coincide")
    return centroid, float(spread)


def negligible(centroid: Floats, spread: float) -> float:
    """Return the size, relative to the spread, below which a shape may be mere rounding."""
    return float(1e-11 + 16 * np.spacing(np.abs(centroid).max()) / spread)
