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
from robustlib.models.geometries import geometry_of
from robustlib.robust.compiled import CompiledProblem
from robustlib.robust.majority import refit_majority, require_structure, within
from robustlib.robust.problem import Problem, problem_for
from robustlib.robust.result import MedianFit
from robustlib.robust.scale import half_width

FEWEST_TRIALS, MOST_TRIALS = 500, 10_000
TRIALS_PER_FINALIST = 25
CONCENTRATION_STEPS = 4

Searched = Problem | CompiledProblem
Choice = Callable[[Searched, list[Any]], Any]  # makes one model of the finalists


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


def search(problem: Problem, rng: np.random.Generator, choose: Choice) -> Any:
    """Find the best models of many samples. They are rough, so the first may not end best."""
    trials = trial_count(problem.sample_size)
    keep = trials // TRIALS_PER_FINALIST
    if geometry := geometry_of(problem.family, problem.data):
        compiled = CompiledProblem(problem, geometry)
        if finalists := compiled.least_medians(trials, keep, rng):
            with suppress(ValueError):  # degenerate rows, which only the model's own fit can tell
                model = compiled.public(choose(compiled, finalists))
                problem.fit(nearer_half(problem, model))
                return model
    samples = (problem.draw(rng) for _ in range(trials))
    if finalists := least_medians(problem.fit_rows, problem.residuals, samples, keep):
        return choose(problem, finalists)
    problem.fit(np.ones(problem.count))  # if the data as a whole are degenerate, this says how
    raise NoConsensusError("every sample was degenerate")


def nearer_half(problem: Searched, model: Any) -> Floats:
    """Return weights of 1 for the rows up to the median residual, and of 0 for the others."""
    sizes = np.abs(problem.residuals(model))
    return (sizes <= half_width(sizes, problem.sample_size)).astype(float)


def concentrate(problem: Searched, finalists: list[Any]) -> Any:
    """Refit each model to its nearer half, and keep the best (Rousseeuw and Van Driessen, 2006)."""
    models = []
    for model in finalists:
        models.append(model)
        fit = problem.fit_from(model)
        with suppress(FitError):
            for _ in range(CONCENTRATION_STEPS):
                models.append(fit(nearer_half(problem, models[-1])))
    return min(models, key=lambda model: half_width(problem.residuals(model), problem.sample_size))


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
    raw = search(searched, rng, concentrate)
    model, scale = refit_majority(searched, raw)
    require_structure(searched, model, scale, rng)
    if searched.count < problem.count:
        model = problem.fit(1.0 * within(problem, model, scale))
    return MedianFit(
        problem.public(model), within(problem, model, scale), scale, problem.public(raw)
    )
