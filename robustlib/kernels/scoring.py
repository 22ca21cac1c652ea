"""How much a model's errors count for it. Errors are squared, and in units of the threshold."""

import math

import numpy as np

from robustlib.arrays import Floats
from robustlib.kernels.algebra import ONE, ZERO
from robustlib.kernels.compiling import helper, kernel


@helper
def closeness(squared_error: float) -> float:
    """Return 1 less the truncated square: 1 for a perfect fit, 0 for an outlier or NaN."""
    return float(ONE - squared_error if squared_error < ONE else ZERO)


@helper
def tukey_weight(squared_error: float, cutoff: float) -> float:
    """Return a weight that falls smoothly from 1, at no error, to 0, at an error of `cutoff`."""
    return closeness(squared_error / (cutoff * cutoff)) ** 2


@kernel
def tally(squared_errors: Floats, votes: Floats) -> tuple[float, float]:
    """Return a model's support, and its inliers' plain votes.

    In the support, each vote is scaled by its closeness (MSAC: Torr and Zisserman, 2000).
    """
    support = inlier_votes = 0.0
    for row in range(len(votes)):
        support += votes[row] * closeness(squared_errors[row])
        inlier_votes += votes[row] * (squared_errors[row] <= 1)
    return support, inlier_votes


@kernel
def tukey_weights(squared_errors: Floats, cutoff: float) -> Floats:
    """Return the `tukey_weight` of every row."""
    weights = np.empty(len(squared_errors))
    for row in range(len(weights)):
        weights[row] = tukey_weight(squared_errors[row], cutoff)
    return weights


@kernel
def median_error(squared_errors: Floats, skipped: int) -> float:
    """Return the inliers' median error, unsquared, leaving out the `skipped` smallest.

    Bisection finds it to a third of a percent, and several times as fast as sorting would.
    """
    low, high, middle_rank = 1e-14, 1.0, (count_within(squared_errors, 1.0) + skipped) / 2
    for _ in range(12):
        middle = math.sqrt(low * high)
        if count_within(squared_errors, middle) > middle_rank:
            high = middle
        else:
            low = middle
    return math.sqrt(high)


@helper
def count_within(squared_errors: Floats, limit: float) -> int:
    """Count the errors that do not exceed the limit."""
    count = 0
    for row in range(len(squared_errors)):
        count += squared_errors[row] <= limit
    return count
