"""How large the noise is, judged from residuals of which up to half may be wild."""

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats

MEDIAN_OF_GAUSSIAN = 0.6745  # half of all Gaussian errors are within so many σ of zero


def median(values: Floats) -> float:
    """Return the median of (n,) values, several times sooner than `np.median`."""
    half = len(values) // 2
    ordered = np.partition(values, half)
    return float(ordered[half] if len(values) % 2 else (ordered[:half].max() + ordered[half]) / 2)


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
