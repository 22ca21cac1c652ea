"""How large the noise is, judged from residuals of which up to half may be wild."""

import math

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.robust.losses import Tukey

MEDIAN_OF_GAUSSIAN = 0.6745  # half of all Gaussian errors are within so many σ of zero
HALF_BREAKDOWN = Tukey(1.54764)  # Gaussian errors cost half of its maximum, on average
ROUNDING = 64 * math.ulp(1)


def median(values: Floats) -> float:
    """Return the median of (n,) values, several times sooner than `np.median`."""
    half = len(values) // 2
    ordered = values.copy()
    ordered.partition(half)
    below = half if len(values) % 2 else ordered[:half].argmax()
    return (ordered.item(below) + ordered.item(half)) / 2


def median_point(points: Floats) -> Floats:
    """Return the median of each coordinate of (n, d) points."""
    return np.array([median(column) for column in points.T])


def mad_scale(residuals: ArrayLike) -> float:
    """Return median |r| / 0.6745 of (n,) residuals: σ, in their units, if the noise is Gaussian.

    The deviations are taken from zero, where the model is, so unsigned distances will do too.

    >>> round(mad_scale([0.5, -1.0, 0.8, -0.3, 500.0]), 3)
    1.186
    """
    residuals = checks.numbers("residuals", residuals)
    if residuals.ndim != 1 or len(residuals) == 0:
        raise ValueError(f"residuals must have shape (n,) with n > 0, not {residuals.shape}")
    return median(np.abs(residuals)) / MEDIAN_OF_GAUSSIAN


def middle_rank(count: int, sample_size: int) -> int:
    """Return the median's rank from 0, counted past the sample that any model can pass through."""
    return (count + sample_size - 1) // 2


def half_width(residuals: Floats, sample_size: int) -> float:
    """Return the median |r|, or more exactly the one at the `middle_rank`."""
    rank = middle_rank(len(residuals), sample_size)
    return kernels.medians.ranked_size(residuals, rank, rank)


def floored_scale(residuals: Floats, floor: float) -> float:
    """Return the `mad_scale` of residuals that need no checking, or `floor` if that is more."""
    count = len(residuals)
    middle = kernels.medians.ranked_size(residuals, (count - 1) // 2, count // 2)
    return max(middle / MEDIAN_OF_GAUSSIAN, floor)


def s_scale(residuals: Floats, sample_size: int, floor: float) -> float:
    """Return the σ at which `HALF_BREAKDOWN` costs half its maximum, on average.

    Like the median it withstands half the residuals, but it is smooth (Rousseeuw and Yohai, 1984).
    """
    target = (len(residuals) - sample_size) / 2
    scale = floored_scale(residuals, floor)
    for _ in range(50):  # Newton's method on log σ, in steps of at most 1
        cost, slope = kernels.regression.reweighting.biweight_cost(
            residuals, HALF_BREAKDOWN.tuning * scale
        )
        step = (cost - target) / max(slope, abs(cost - target), 1e-9)
        scale *= math.exp(step)
        if abs(step) < 1e-4 or scale < floor:
            break
    return max(scale, floor)


def rounding_floor(data: tuple[Floats, ...]) -> float:
    """Return the scale below which residuals, in the units of the last array, are mere rounding.

    A column far from zero, such as a time stamp, has few digits left for its spread, and the
    residuals can have no more.
    """
    offset = 1.0
    for array in data:
        columns = kernels.medians.middles(array.reshape(len(array), -1)).tolist()
        offset = max(
            [offset, *[size / spread for size, spread in columns if spread > 1e-10 * size]]
        )
    typical = max(size + offset * spread for size, spread in columns)
    if typical == 0:  # most values are 0, so the least of the others sets the units
        typical = min(np.abs(data[-1][data[-1] != 0]), default=1.0)
    return float(ROUNDING * typical)
