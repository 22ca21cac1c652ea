"""How much a model's errors count for it. Errors are squared, and in units of the threshold."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.compiling import helper, kernel


@helper
def closeness(squared_error: float) -> float:
    """Return 1 less the truncated square: 1 for a perfect fit, 0 for an outlier or NaN."""
    return 1 - squared_error if squared_error < 1 else 0.0


@kernel
def support(squared_errors: Floats, votes: Floats) -> float:
    """Return the votes for a model, each scaled by its closeness (MSAC: Torr and Zisserman)."""
    total = 0.0
    for row in range(len(votes)):
        total += votes[row] * closeness(squared_errors[row])
    return total


@kernel
def tukey_weights(squared_errors: Floats, cutoff: float) -> Floats:
    """Return weights that fall smoothly from 1, at no error, to 0, at an error of `cutoff`."""
    weights = np.empty(len(squared_errors))
    for row in range(len(weights)):
        weights[row] = closeness(squared_errors[row] / (cutoff * cutoff)) ** 2
    return weights
