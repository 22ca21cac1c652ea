"""Least squares with a penalty on the sizes of the coefficients, which sets many of them to 0."""

import numpy as np
from numpy.typing import ArrayLike

from robustlib.arrays import Floats
from robustlib.errors import FitError
from robustlib.regression import inputs
from robustlib.regression.factoring import column_lengths, compressed, factor
from robustlib.regression.ridge import ridge

MAX_ROUNDS = 10_000
DAMPING = 1e-11  # makes the step along dependent columns long, where it would be infinite
ROUNDING = 2e-15
EASING = 0.3
FEW_COLUMNS = 128  # factoring so many at once is quicker than picking some out in every round


def soft_threshold(value: float, amount: float) -> float:
    """Move a value towards 0 by an amount, and stop there.

    >>> soft_threshold(-5.0, 2.0), soft_threshold(1.0, 2.0)
    (-3.0, 0.0)
    """
    return value - max(-amount, min(value, amount))


def coordinate_sweep(A: Floats, b: Floats, coef: Floats, lam: float) -> Floats:
    """Minimise the lasso's cost over each of the (p,) coefficients in turn, holding the others.

    Repeating this is coordinate descent. It is for teaching: it converges, but crawls when columns
    are correlated, and `lasso` does not. No column of A may be all zeros.

    >>> coordinate_sweep(np.eye(2), np.array([3, -0.5]), np.zeros(2), lam=2)
    array([2., 0.])
    """
    coef, residuals = coef.astype(float), b - A @ coef
    for j, column in enumerate(A.T):
        energy = column @ column
        best = soft_threshold(column @ residuals + energy * coef[j], lam / 2) / energy
        residuals = residuals - (best - coef[j]) * column
        coef[j] = best
    return coef


def settle(A: Floats, b: Floats, coef: Floats, signs: Floats, lams: Floats) -> Floats:
    """Minimise the lasso's cost with given signs. A coefficient that is stopped by 0 stays there.

    While the signs hold, the cost is quadratic, so one Newton step goes to its minimum. A has
    columns of length 1, and `lams` holds each one's penalty.
    """
    damped = np.vstack([A, DAMPING * np.eye(len(coef))])
    inverse = factor(damped, damped[:, :0], np.ones(len(damped))).inverse
    while True:
        step = inverse @ (((b - A @ coef) @ A - lams / 2 * signs) @ inverse)
        crossing = np.flatnonzero(signs * (coef + step) < 0)
        if len(crossing) == 0:
            return np.asarray(coef + step)
        shares = -coef[crossing] / step[crossing]
        first, share = crossing[shares.argmin()], shares.min()
        coef = signs * np.maximum(signs * (coef + share * step), 0)
        row = inverse[first] / np.linalg.norm(inverse[first])
        inverse -= np.outer(inverse @ row, row)  # later steps leave this coefficient alone
        coef[first] = inverse[first] = 0


def active_set(A: Floats, b: Floats, lam: float) -> Floats:
    """Solve the lasso exactly, working on few columns at a time (Osborne et al., 2000).

    A coefficient leaves 0 only if the residuals pull on it harder than the penalty holds it. The
    penalty starts high and eases to `lam`, so that few of them have to come back.
    """
    coef, residuals, lengths = np.zeros(A.shape[1]), b, column_lengths(A)
    eased, room, settled = max(lam, 2 * EASING * np.abs(b @ A).max()), 32, False
    for _ in range(MAX_ROUNDS):
        pulls, used = residuals @ A, np.flatnonzero(coef)
        excess = (np.abs(pulls) - eased / 2) / lengths
        noise = ROUNDING * (np.abs(b).sum() / len(b) ** 0.5 + np.abs(coef).sum())
        pulled = np.flatnonzero((coef == 0) & (excess > noise))
        if settled and len(pulled) == 0:
            return coef / lengths
        active = np.append(used, pulled[np.argsort(-excess[pulled])][:room])
        signs = np.sign(np.where(coef == 0, pulls, coef)[active])
        columns, lams = A.take(active, axis=1) / lengths[active], eased / lengths[active]
        coef[active] = settle(columns, b, coef[active], signs, lams)
        settled = eased == lam and len(pulled) == 0 and bool(coef[active].all())
        residuals = b - columns @ coef[active]
        eased = max(lam, EASING * eased) if len(pulled) <= 2 * room else eased
        room = 16 + 2 * max(int(np.count_nonzero(coef)) - len(used), 0)  # more, if many stayed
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
    A, b = compressed(A, b) if A.shape[1] <= FEW_COLUMNS else (A, b)
    return active_set(A, b, float(lam))
