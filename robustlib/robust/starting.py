"""A start and a scale that bad leverage points cannot spoil."""

from contextlib import suppress
from typing import Any

import numpy as np

from robustlib.arrays import Floats
from robustlib.errors import FitError
from robustlib.robust.least_median import Searched, search
from robustlib.robust.majority import refit_majority, require_structure
from robustlib.robust.problem import Problem
from robustlib.robust.reweighting import reweight
from robustlib.robust.scale import HALF_BREAKDOWN, half_width, s_scale

WIDEST_SCALE = 8  # median residuals


def robust_start(problem: Problem, rng: np.random.Generator) -> tuple[Any, float]:
    """Return the model of least `s_scale`, and that scale (Salibian-Barrera and Yohai, 2006)."""
    problem = problem.for_search(rng)
    size, floor = problem.sample_size, problem.floor

    def scale_of(residuals: Floats) -> float:
        scale = s_scale(residuals, size, floor)
        if problem.count < size + 4:  # so few rows have a small median by luck
            return scale
        # The median withstands one outlier more, which counts on toy data.
        return min(scale, max(WIDEST_SCALE * half_width(residuals, size), floor))

    def improve(searched: Searched, model: Any, steps: int) -> Any:
        with suppress(FitError):  # the rows that keep a weight may be degenerate
            fit, weigh = searched.fit_from(model), HALF_BREAKDOWN.weights
            model, *_ = reweight(
                fit, searched.residuals, weigh, scale_of, model, steps, 1e-4, floor
            )
        return model

    def choose(searched: Searched, finalists: list[Any]) -> Any:
        models = [improve(searched, model, 4) for model in finalists]
        leader = min(models, key=lambda model: scale_of(searched.residuals(model)))
        return improve(searched, leader, 100)

    best = search(problem, rng, choose)
    require_structure(problem, *refit_majority(problem, best), rng)
    return best, scale_of(problem.residuals(best))
