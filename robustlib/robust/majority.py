"""Which rows belong to a rough model's majority, and whether there is a majority at all."""

from contextlib import suppress
from typing import Any

import numpy as np

from robustlib.arrays import Floats, Mask
from robustlib.errors import FitError, NoConsensusError
from robustlib.model import family_name
from robustlib.models.hyperplanes import Hyperplane
from robustlib.robust.problem import Problem
from robustlib.robust.scale import MEDIAN_OF_GAUSSIAN, half_width, median, median_point

CUTOFF = 2.5  # scales
MAX_ROUNDS = 20
SMALLEST_MAJORITY = 0.45  # a half, less the inliers that the cutoff trims
# The most that the inliers' median residual may be, over that of pure clutter. The more freely a
# model bends, the better it fits clutter too.
LOOSEST_FLAT, LOOSEST_CURVE, LOOSEST_MAP = 0.7, 0.45, 0.3


def within(problem: Problem, model: Any, scale: float) -> Mask:
    """Tell which rows are inliers."""
    return np.abs(problem.residuals(model)) <= CUTOFF * scale


def refit_majority(problem: Problem, model: Any) -> tuple[Any, float]:
    """Refit a model to its inliers until they settle. Return it, and the scale of their noise.

    The median of all the rows grows with the share of outliers. That of the inliers does not.
    """
    size = problem.sample_size
    # Among few rows, a search finds a half that is tight by luck (Rousseeuw and Leroy, 1987).
    correction = (1 + 5 / max(problem.count - size, 1)) / MEDIAN_OF_GAUSSIAN
    inliers = np.ones(problem.count, dtype=bool)
    with suppress(FitError):
        for step in range(MAX_ROUNDS):
            width = half_width(problem.residuals(model)[inliers], size)
            scale = max(correction * width, problem.floor)
            previous, inliers = inliers, within(problem, model, scale)
            if step and np.array_equal(inliers, previous):
                break
            model = problem.fit(1.0 * inliers)
    return model, scale


def median_length(vectors: Floats) -> float:
    """Return the median length of (n, d) vectors."""
    return median(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def require_structure(problem: Problem, model: Any, scale: float, rng: np.random.Generator) -> None:
    """Refuse a shape or a map that fits under half the rows, or fits clutter almost as well.

    A regression is never refused: however weak its trend, the rest may be honest noise. Nor is a
    user's model, which may be one.
    """
    if not (problem.is_geometric and hasattr(problem.family, "data_widths")):
        return
    sizes = np.abs(problem.residuals(model))
    inliers = np.flatnonzero(sizes <= CUTOFF * scale)
    points = problem.data[-1].take(inliers, axis=0)
    centre = median_point(points)
    ball = rng.normal(size=(1000, *centre.shape))
    ball *= median_length(points - centre) / median_length(ball)
    rows = inliers[rng.integers(len(inliers), size=len(ball))]
    sources = (array.take(rows, axis=0) for array in problem.data[:-1])
    clutter = model.residuals(*sources, centre + ball)
    loosest = LOOSEST_FLAT if isinstance(model, Hyperplane) else LOOSEST_CURVE
    limit = (LOOSEST_MAP if len(problem.data) > 1 else loosest) * median(np.abs(clutter))
    if len(inliers) / problem.count < SMALLEST_MAJORITY or median(sizes[inliers]) > limit:
        raise NoConsensusError(
            f"no {family_name(problem.family)} stands out that fits half of the data. With more "
            "outliers than inliers, use ransac; with very noisy inliers, give irls a start"
        )
