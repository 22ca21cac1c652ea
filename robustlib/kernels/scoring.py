"""How much a model's errors count for it. Errors are squared, and in units of the threshold."""

import math

import numpy as np

from robustlib.arrays import Floats, Indices, Mask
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
def error_at(squared_errors: Floats, rank: int, low: float, high: float) -> float:
    """Return the limit, between `low` and `high`, that more than `rank` errors do not exceed.

    Bisection finds it to within 1% over 14 decades, several times as fast as sorting would.
    """
    for _ in range(12):
        middle = math.sqrt(low * high)
        if count_within(squared_errors, middle) > rank:
            high = middle
        else:
            low = middle
    return high


@kernel
def groups_within(squared_errors: Floats, groups: Indices, limit: float) -> int:
    """Count the groups that have a row whose error does not exceed the limit."""
    has_one, count = np.zeros(len(groups), np.uint8), 0
    for row in range(len(groups)):
        has_one[np.uintp(groups[row])] |= squared_errors[row] <= limit
    for group in range(len(has_one)):
        count += has_one[group]
    return count


@kernel
def unshuffled_inliers(squared_errors: Floats, rows: Indices) -> tuple[Mask, int]:
    """Return the mask of inliers, where error i is of row `rows[i]`, and count the close calls."""
    inliers, close_calls = np.empty(len(rows), np.bool_), 0
    for i in range(len(rows)):
        inliers[np.uintp(rows[i])] = squared_errors[i] <= 1
        close_calls += abs(squared_errors[i] - 1) < 1e-4
    return inliers, close_calls


@kernel
def rows_within(squared_errors: Floats, limit: float) -> Indices:
    """Return the rows whose errors do not exceed the limit."""
    rows, count = np.empty(len(squared_errors), np.intp), np.uintp(0)
    for row in range(len(rows)):
        rows[count] = row
        count += np.uintp(squared_errors[row] <= limit)
    return rows[:count]


@kernel
def count_within(squared_errors: Floats, limit: float) -> int:
    """Count the errors that do not exceed the limit."""
    count = 0
    for row in range(len(squared_errors)):
        count += squared_errors[row] <= limit
    return count
