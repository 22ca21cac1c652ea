"""Least squares with a penalty on the squared length of the coefficients."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.regression import inputs
from robustlib.regression.factoring import NARROW, cholesky, column_lengths, rounding
from robustlib.regression.least_squares import WORTH_REFINING, lstsq


def tikhonov(A: Floats, b: Floats, lam: float) -> Floats:
    """Solve (AᵀA + lam I) coef = Aᵀb as least squares, with one more equation a coefficient."""
    width = A.shape[1]
    return lstsq(np.vstack([A, np.sqrt(lam) * np.eye(width)]), np.append(b, np.zeros(width)))


def row_space(A: Floats) -> Floats:
    """Return a (p, rank) orthonormal basis of the coefficients that A can tell from zero."""
    lengths = column_lengths(A)
    _, singular, directions = np.linalg.svd(A / lengths, full_matrices=False)
    spanning = (directions[singular > 10 * rounding(A)] * lengths * A.any(axis=0)).T
    order = np.argsort(-lengths)  # QR keeps the digits of small rows if they come last
    return np.asarray(np.linalg.qr(spanning[order]).Q[order.argsort()])


def by_gram_matrix(A: Floats, b: Floats, lam: float) -> Floats | None:
    """Solve with the smaller of AᵀA and AAᵀ, or return None if it is poorly conditioned.

    For a wide A, the coefficients are Aᵀy, where (AAᵀ + lam I) y = b.
    """
    is_wide = len(A) < A.shape[1]
    tall = A.T if is_wide else A
    if (factors := cholesky(tall, tall[:, :0], lam)) is None:
        return None

    def solve(right_side: Floats) -> Floats:
        return factors.inverse @ (right_side @ factors.inverse)

    unit = np.abs(b).max() / factors.triangle.max() or 1.0  # keeps Aᵀb and y within range
    b = b / unit
    # A second solve, for what the first leaves, repairs its rounding.
    if is_wide:
        y = solve(b)
        coef: Floats = y @ A
        coef += solve(b - A @ coef - lam * y) @ A
    else:
        coef = solve(b @ A)
        if factors.condition > WORTH_REFINING:
            coef += solve((b - A @ coef) @ A - lam * coef)
    return np.asarray(coef * unit)


def ridge(A: ArrayLike, b: ArrayLike, lam: float) -> Floats:
    """Return the (p,) coefficients that minimise `sum((b - A @ coef)**2) + lam * sum(coef**2)`.

    A has shape (n, p) and any rank, and b has shape (n,). Every coefficient is penalised, in its
    own units. With `lam=0`, this is the shortest of the least-squares solutions.

    >>> ridge(np.eye(2), [3, 4], lam=1)
    array([1.5, 2. ])
    """
    A, b = inputs.system(A, b)
    lam = inputs.penalty(lam)
    if A.shape[1] > NARROW and (coef := by_gram_matrix(A, b, lam)) is not None:
        return coef
    if len(A) >= A.shape[1]:
        with suppress(DegenerateError):  # lam may be too small to settle dependent columns
            return tikhonov(A, b, lam)
    basis = row_space(A)  # a part outside it would add to the penalty and not to the fit
    return basis @ tikhonov(A @ basis, b, lam) if basis.size else np.zeros(A.shape[1])
