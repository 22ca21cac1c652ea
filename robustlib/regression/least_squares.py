"""Linear least squares: the textbook's formula, and a solver that keeps its digits."""

import math

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.interrupts import interruptible
from robustlib.regression import inputs
from robustlib.regression.factoring import full_rank_factors

WORTH_REFINING = 100  # a condition number; large residuals cost digits as its square


def normal_equations(A: Floats, b: Floats, weights: Floats | None = None) -> Floats:
    """Solve AᵀWA coef = AᵀWb, which sets the gradient of the weighted sum of squares to zero.

    This is for teaching: it checks nothing, and forming AᵀWA squares the condition number, so it
    can lose twice as many digits as QR. Shapes are as for `lstsq`, which is the one to use.

    >>> normal_equations(np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([0.0, 2, 1]))
    array([0.5, 0.5])
    """
    weighted = A.T if weights is None else A.T * weights
    return np.linalg.solve(weighted @ A, weighted @ b)


@interruptible
def qr_solve(A: Floats, B: Floats, weights: Floats) -> Floats:
    """Return the (p, m) least-squares coefficients for (n, p) A, (n, m) B and (n,) weights.

    With A = QR, they solve R coef = QᵀB. If that loses many digits, Newton steps on a gradient
    computed in twice the precision win them back (Björck, 1987).
    """
    _, rotated, inverse, condition = full_rank_factors(A, B, weights)
    coef = inverse.dot(rotated)
    if condition > WORTH_REFINING:
        precise_residuals = kernels.regression.triangular.precise_residuals
        unit = 2.0 ** np.frexp(np.abs(rotated).max(axis=0))[1]  # keeps the gradient within range
        scaled = weights[:, None] / unit
        for _ in range(max(1, int(math.log10(condition) / 3))):
            rounded, remainder = precise_residuals(A, B, coef)
            gradient = precise_residuals(A.T, -(A.T @ (scaled * remainder)), scaled * rounded)[0]
            coef -= inverse @ (inverse.T @ gradient) * unit
    return np.asarray(coef)


def lstsq(A: ArrayLike, b: ArrayLike, weights: ArrayLike | None = None) -> Floats:
    """Return the coefficients that minimise `sum(weights * (b - A @ coef) ** 2)`.

    Args:
        A: Shape (n, p). Each column may have its own units.
        b: Shape (n,), or (n, m) for m problems at once. The result has shape (p,) or (p, m).
        weights: Shape (n,), none negative. For known noise, use 1 / σ².

    Raises:
        DegenerateError: The columns are not independent. The message gives the rank.

    >>> lstsq([[1, 0], [1, 1], [1, 2], [1, 3]], [1, 3, 5, 90], weights=[1, 1, 1, 0])
    array([1., 2.])
    """
    A, b = inputs.system(A, b, allow_matrix=True)
    weights = checks.row_weights(weights, len(A))
    return qr_solve(A, b, weights) if b.ndim == 2 else qr_solve(A, b[:, None], weights)[:, 0]
