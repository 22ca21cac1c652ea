"""RANSAC as it is taught (Fischler and Bolles, 1981). For real work, use `robustlib.ransac`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats, Indices, Mask, Seed
from robustlib.consensus.result import Consensus, Trial, inlier_mask
from robustlib.errors import DegenerateError, NoConsensusError
from robustlib.model import ModelFamily, ModelT


def largest_consensus(
    fit: Callable[[Any], Any],
    residuals: Callable[[Any, Any], Floats],
    points: Floats | Indices,
    sample_size: int,
    threshold: float,
    trials: int,
    rng: np.random.Generator,
) -> Mask:
    """Return the mask of the largest set of points that agree with one sample's model."""
    best = np.zeros(len(points), dtype=bool)
    for _ in range(trials):
        sample = rng.choice(len(points), size=sample_size, replace=False)
        try:
            model = fit(points[sample])
        except DegenerateError:
            continue
        inliers = np.abs(residuals(model, points)) <= threshold
        if inliers.sum() > best.sum():
            best = inliers
    return best


def textbook_ransac(
    family: ModelFamily[ModelT],
    /,
    *data: ArrayLike,
    threshold: float,
    trials: int,
    rng: Seed = None,
    trace: bool = False,
) -> Consensus[ModelT]:
    """Run a fixed number of trials, then fit the largest consensus by least squares.

    It does not ask whether chance alone could explain that consensus. The arguments are those
    of `robustlib.ransac`, and the trace holds every trial whose sample gave a model.

    >>> from robustlib import Line
    >>> points = [[0, 1], [4, 4], [5, -9], [8, 7], [12, 10]]
    >>> textbook_ransac(Line, points, threshold=0.1, trials=20, rng=0)
    Consensus(model=Line(normal=[-0.6, 0.8], offset=-0.8), inliers=4 of 5, trials=20)
    """
    arrays = checks.data(family, data)
    sample_size = checks.sample_size(family, arrays)
    checks.positive("threshold", threshold)
    trials = checks.limit("trials", trials)
    steps: list[Trial[ModelT]] = []
    numbers = iter(range(1, trials + 1))

    # The data may be several arrays, so the loop is given row numbers to stand for the points.
    def fit(rows: Indices | Mask) -> ModelT:
        return family.fit(*(array[rows] for array in arrays))

    def fit_and_record(rows: Indices) -> ModelT:
        number, model = next(numbers), fit(rows)
        steps.append(Trial(number, rows, model, inlier_mask(model, arrays, threshold)))
        return model

    best = largest_consensus(
        fit_and_record if trace else fit,
        lambda model, _: model.residuals(*arrays),
        np.arange(len(arrays[0])),
        sample_size,
        threshold,
        trials,
        np.random.default_rng(rng),
    )
    if best.sum() < sample_size:
        family.fit(*arrays)  # if the data as a whole are degenerate, this says how
        raise NoConsensusError(f"none of {trials} samples gave a model with {sample_size} inliers")
    model = fit(best)
    return Consensus(model, inlier_mask(model, arrays, threshold), trials, tuple(steps))
