"""Iteratively reweighted least squares, as it is taught. `robustlib.irls` sets it up."""

import math
from collections.abc import Callable
from typing import Any

from robustlib.arrays import Floats


def reweight(
    fit: Callable[[Floats], Any],
    residuals: Callable[[Any], Floats],
    weigh: Callable[[Floats], Floats],
    estimate_scale: Callable[[Floats], float],
    model: Any,
    max_iterations: int = 1000,
    tolerance: float = 1e-7,
    rounding: float = 0.0,
) -> tuple[Any, int, bool]:
    """Improve a model by turns: weigh the rows by their residuals, then fit with those weights.

    Return the model, the number of fits, and whether it converged: whether the last fit moved the
    residuals by less than `tolerance` scales, give or take their `rounding`.
    """
    r = residuals(model)
    for iteration in range(1, max_iterations + 1):
        scale = estimate_scale(r)
        weights = weigh(r / scale)
        model = fit(weights)
        previous, r = r, residuals(model)
        change = r - previous
        if math.sqrt(change.dot(weights * change) / len(r)) <= tolerance * scale + rounding:
            return model, iteration, True
    return model, max_iterations, False
