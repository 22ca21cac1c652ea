"""Least squares with a penalty on the sizes of the coefficients, which sets many of them to 0."""

import numpy as np
from numpy.typing import ArrayLike

from robustlib.arrays import Floats, Indices
from robustlib.errors import FitError
from robustlib.regression import inputs
from robustlib.regression.factoring import compressed, factor, unit_columns
from robustlib.regression.ridge import ridge

MAX_ROUNDS = 10_000
DAMPING = 1e-11  # makes the step along dependent columns long, where it would be infinite
ROUNDING = 2e-15


def soft_threshold(value: float, amount: float) -> float:
    """Move a value towards 0 by an amount, and stop there.

    >>> soft_threshold(-5.0, 2.0), soft_threshold(1.0, 2.0)
    (-3.0, 0.0)
    """
    return value - max(-amount, min(value, amount))


def coordinate_sweep(A: Floats, b: Floats, coef: Floats, lams: Floats, order: Indices) -> Floats:
    """Minimise the lasso's cost over each of some coefficients in turn, holding the others.

    A has columns of length 1, and `lams` holds each one's penalty. Repeating this is coordinate
    descent, which converges, but crawls when columns are correlated.
    """
    coef, residuals = coef.copy(), b - A @ coef
    for j in order:
        best = soft_threshold(coef[j] + A[:, j] @ residuals, lams[j] / 2)
        residuals -= (best - coef[j]) * A[:, j]
        coef[j] = best
    return coef


def settle(A: Floats, b: Floats, coef: Floats, lams: Floats) -> Floats:
    """Minimise the lasso's cost without changing a sign. One that reaches 0 stays there.

    While the signs hold, the cost is quadratic, so one Newton step goes to its minimum.
    """
    damped = np.vstack([A, DAMPING * np.eye(len(coef))])
    inverse = factor(damped, damped[:, :0], np.ones(len(damped))).inverse
    while True:
        pulls = A.T @ (b - A @ coef) - lams / 2 * np.sign(coef)
        step = inverse @ (pulls @ inverse)
        crossing = np.flatnonzero(np.sign(coef) * (coef + step) < 0)
        if len(crossing) == 0:
            return np.asarray(coef + step)
        shares = -coef[crossing] / step[crossing]
        first = crossing[shares.argmin()]
        coef = coef + shares.min() * step
        row = inverse[first] / np.linalg.norm(inverse[first])
        inverse -= np.outer(inverse @ row, row)  # later steps leave this coefficient alone
        coef[first] = inverse[first] = 0


def active_set(A: Floats, b: Floats, lams: Floats) -> Floats:
    """Solve the lasso exactly, for columns of length 1 with a penalty each (Osborne et al., 2000).

    A coefficient leaves 0 only if the residuals pull on it harder than its penalty holds it.
    """
    coef: Floats = np.zeros(A.shape[1])
    for _ in range(MAX_ROUNDS):
        signs = np.sign(coef)
        excess = np.abs(A.T @ (b - A @ coef)) - lams / 2
        noise = ROUNDING * (np.abs(b).sum() / len(b) ** 0.5 + np.abs(coef).sum())
        pulled = np.flatnonzero((coef == 0) & (excess > noise))
        entering = pulled[np.argsort(-excess[pulled])][: 16 + np.count_nonzero(coef)]
        coef = coordinate_sweep(A, b, coef, lams, entering)
        used = np.flatnonzero(coef)
        coef[used] = settle(A[:, used], b, coef[used], lams[used])
        if len(pulled) == 0 and np.array_equal(np.sign(coef), signs):
            return coef
    raise FitError(f"the lasso did not converge in {MAX_ROUNDS} rounds; try a larger lam")


def lasso(A: ArrayLike, b: ArrayLike, lam: float) -> Floats:
    """Return the (p,) coefficients that minimise `sum((b - A @ coef)**2) + lam * sum(abs(coef))`.

    A has shape (n, p) and any rank, and b has shape (n,). Every coefficient is penalised, in its
    own units. The answer is exact, with no tolerance to choose. scikit-learn's `alpha` is
    `lam / (2 * n)`. With `lam=0`, this is the shortest of the least-squares solutions.

    >>> lasso(np.eye(3), [3, -0.5, -4], lam=2)
    array([ 2.,  0., -3.])
    """
    A, b = inputs.system(A, b)
    if inputs.penalty(lam) == 0:
        return ridge(A, b, 0)
    A, b = compressed(A, b)
    A, lengths = unit_columns(A)
    return active_set(A, b, float(lam) / lengths) / lengths
