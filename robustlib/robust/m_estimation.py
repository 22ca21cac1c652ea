"""M-estimation for any model and any loss."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats, Seed
from robustlib.interrupts import interruptible
from robustlib.model import ModelFamily, ModelT
from robustlib.robust.losses import Loss, Lp, Tuned
from robustlib.robust.problem import problem_for
from robustlib.robust.result import ReweightedFit, Step
from robustlib.robust.reweighting import reweight
from robustlib.robust.scale import floored_scale
from robustlib.robust.starting import robust_start


@np.errstate(all="ignore")  # a wild residual may overflow; it then simply has no weight
@interruptible
def irls(
    family: ModelFamily[ModelT],
    /,
    *data: ArrayLike,
    loss: Loss,
    scale: float | None = None,
    start: ModelT | None = None,
    rng: Seed = 0,
    max_iterations: int = 1000,
    tolerance: float = 1e-7,
    trace: bool = False,
) -> ReweightedFit[ModelT]:
    """Minimise Σ ρ(r / σ) by iteratively reweighted least squares.

    Args:
        family: A model class: `Line`, `Linear`, `Homography`, or your own (see `robustlib.model`).
        *data: The arrays that its `fit` takes, with one row for each point or match.
        loss: `Huber()`, `Tukey()`, or any object with `weights(u)`.
        scale: σ, in the units of the residuals. By default it is their `mad_scale` at each step,
            except that a robust start brings its own, which is kept.
        start: The first model. By default, least squares for a convex loss, and for any other
            a robust start: the best of many random samples.
        rng: A seed or a generator, for the robust start.
        max_iterations: The most weighted fits to make.
        tolerance: The fit has converged when the residuals move by less than so many σ.
        trace: Whether to record each step.

    Raises:
        DegenerateError: The data, or the rows that keep a weight, cannot determine a model.
        NoConsensusError: The robust start finds no model for half of the points or matches.

    >>> from robustlib import Line, Tukey
    >>> fit = irls(Line, [[0, 1], [4, 4], [5, -9], [8, 7], [12, 10]], loss=Tukey())
    >>> fit.model, fit.weights.round(2)
    (Line(normal=[-0.6, 0.8], offset=-0.8), array([1., 1., 0., 1., 1.]))
    """
    problem = problem_for(family, data)
    checks.loss(loss)
    if start is not None and (isinstance(start, type) or not hasattr(start, "residuals")):
        raise TypeError(f"start must be a fitted model, not {start!r}")
    if scale is not None:
        checks.positive("scale", scale)
    max_iterations = checks.limit("max_iterations", max_iterations)
    checks.positive("tolerance", tolerance)

    if start is None and getattr(loss, "convex", False):
        start = problem.fit(np.ones(problem.count))
    elif start is None:
        start, start_scale = robust_start(problem, np.random.default_rng(rng))
        scale = scale or start_scale
    counted = problem.distinct_rows() if problem.is_geometric and not scale else slice(None)
    models = [start]

    def estimate_scale(r: Floats) -> float:
        return scale or floored_scale(r[counted], problem.floor)

    def floored_sizes(model: Any) -> Floats:
        return np.maximum(np.abs(problem.residuals(model)), problem.floor)

    # An lp weight grows without bound, and must not tell one rounding error from another.
    residuals = floored_sizes if isinstance(loss, Lp) else problem.residuals

    def fit_and_record(weights: Floats) -> Any:
        models.append(problem.fit(weights))
        return models[-1]

    def describe(model: Any) -> tuple[Any, Floats, float]:
        r = residuals(model)
        sigma = float(estimate_scale(r))
        return problem.public(model), loss.weights(r / sigma), sigma

    model, iterations, converged = reweight(
        fit_and_record if trace else problem.fit,
        residuals,
        weigher(loss),
        estimate_scale,
        start,
        max_iterations,
        tolerance,
        problem.floor / 16,
    )
    steps = tuple(Step(*describe(step)) for step in models if trace)
    return ReweightedFit(*describe(model), converged, iterations, steps)


def weigher(loss: Loss) -> Callable[[Floats], Floats]:
    """Return the function that gives each fit its weights."""
    if isinstance(loss, Lp) and loss.p > 2:
        return damped_weigher(loss)
    if type(loss).__module__ == Lp.__module__:
        if not isinstance(loss, Tuned):
            return loss.weights
        formula = kernels.regression.reweighting.compiled(loss.weight_formula, type(loss).__name__)
        return partial(formula, float(loss.tuning))

    def checked(u: Floats) -> Floats:
        # A quotient psi(u) / u has no value at 0, so it is asked for its limit.
        return checks.row_weights(loss.weights(np.where(u, u, 1e-12)), len(u), "loss.weights(u)")

    return checked


def damped_weigher(loss: Lp) -> Callable[[Floats], Floats]:
    """Above p = 2 the plain weights overshoot, so blend in the last ones (Rice and Usow, 1968)."""
    weights: Floats = np.ones(1)

    def weigh(u: Floats) -> Floats:
        nonlocal weights
        weights = (weights * np.maximum(np.abs(u), loss.floor)) ** ((loss.p - 2) / (loss.p - 1))
        weights /= weights.max()
        return np.asarray(weights)

    return weigh
