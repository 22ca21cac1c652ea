"""Least median of squares (Rousseeuw, 1984): the model that fits its nearer half best."""

import heapq
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlib.arrays import Floats, Indices, Seed
from robustlib.consensus.planning import required_trials
from robustlib.errors import FitError, NoConsensusError
from robustlib.interrupts import interruptible
from robustlib.model import ModelFamily, ModelT
from robustlib.robust.majority import refit_majority, require_structure, within
from robustlib.robust.problem import Problem, problem_for
from robustlib.robust.result import MedianFit
from robustlib.robust.scale import half_width

FEWEST_TRIALS, MOST_TRIALS = 500, 10_000
TRIALS_PER_FINALIST = 25
CONCENTRATION_STEPS = 4


def least_medians(
    fit: Callable[[Indices], Any],
    residuals: Callable[[Any], Floats],
    samples: Iterable[Indices],
    keep: int,
) -> list[Any]:
    """Fit each sample of rows. Return the `keep` models of least median residual, best first."""
    scored = []
    for sample in samples:
        try:
            model = fit(sample)
        except ValueError:  # a degenerate sample
            continue
        scored.append((half_width(residuals(model), len(sample)), model))
    return [model for _, model in heapq.nsmallest(keep, scored, key=lambda pair: pair[0])]


def trial_count(sample_size: int) -> int:
    """Return enough trials to draw a clean sample from half inliers, within fixed limits."""
    return min(max(required_trials(0.5, min(sample_size, 20), 0.999), FEWEST_TRIALS), MOST_TRIALS)


def finalists(problem: Problem, rng: np.random.Generator) -> list[Any]:
    """Return the best models of many samples. They are rough, so the first may not end best."""
    trials = trial_count(problem.sample_size)
    samples = (problem.draw(rng) for _ in range(trials))
    models = least_medians(
        problem.fit_rows, problem.residuals, samples, trials // TRIALS_PER_FINALIST
    )
    if not models:
        problem.fit(np.ones(problem.count))  # if the data as a whole are degenerate, this says how
        raise NoConsensusError("every sample was degenerate")
    return models


def concentrate(problem: Problem, model: Any) -> list[Any]:
    """Return a model and its refits to the nearer half (Rousseeuw and Van Driessen, 2006)."""
    models = [model]
    with suppress(FitError):
        for _ in range(CONCENTRATION_STEPS):
            sizes = np.abs(problem.residuals(models[-1]))
            models.append(problem.fit(1.0 * (sizes <= half_width(sizes, problem.sample_size))))
    return models


@np.errstate(all="ignore")  # a wild hypothesis may overflow; it then simply has a large median
@interruptible
def lmeds(family: ModelFamily[ModelT], /, *data: ArrayLike, rng: Seed = None) -> MedianFit[ModelT]:
    """Fit the majority of the data, with no threshold to choose.

    The model of least median residual shows which rows are inliers, and those are then fitted by
    least squares.

    Args:
        family: A model class: `Line`, `Linear`, `Homography`, or your own (see `robustlib.model`).
        *data: The arrays that its `fit` takes, with one row for each point or match.
        rng: A seed or a generator. The same seed gives the same result.

    Raises:
        DegenerateError: The data cannot determine a model.
        NoConsensusError: No model fits half of the points or matches. Use `ransac` for those.

    >>> from robustlib import Line
    >>> points = [[4 * k, 3 * k + 1] for k in range(8)] + [[2, 20], [25, 3], [9, -5]]
    >>> fit = lmeds(Line, points, rng=0)
    >>> fit.model, int(fit.inliers.sum())
    (Line(normal=[-0.6, 0.8], offset=-0.8), 8)
    """
    problem, rng = problem_for(family, data), np.random.default_rng(rng)
    searched = problem.for_search(rng)
    models = [model for rough in finalists(searched, rng) for model in concentrate(searched, rough)]
    raw = min(models, key=lambda model: half_width(searched.residuals(model), problem.sample_size))
    model, scale = refit_majority(searched, raw)
    require_structure(searched, model, scale, rng)
    if searched.count < problem.count:
        model = problem.fit(1.0 * within(problem, model, scale))
    return MedianFit(
        problem.public(model), within(problem, model, scale), scale, problem.public(raw)
    )
