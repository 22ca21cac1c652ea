"""Least squares with a penalty on the sizes of the coefficients, which sets many of them to 0."""

import numpy as np
from numpy.typing import ArrayLike

from robustlib import kernels
from robustlib.arrays import Floats
from robustlib.errors import FitError
from robustlib.regression import inputs
from robustlib.regression.factoring import column_lengths, compressed, factor
from robustlib.regression.ridge import ridge

MAX_ROUNDS = 10_000
ROUNDING = 2e-15
FIRST_PENALTY = 0.01  # the least to start from, as a share of the hardest pull
EASING = 0.5
ROOM = 32  # the most new columns in the first round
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


def active_set(A: Floats, b: Floats, lam: float) -> Floats:
    """Solve the lasso exactly, working on few columns at a time (Osborne et al., 2000).

    A coefficient leaves 0 only if the residuals pull on it harder than the penalty holds it. Each
    round solves the lasso on the columns in use and those that are pulled hardest. A small penalty
    starts higher and eases to `lam`, so that few of them have to come back.
    """
    coef, lengths, pulls = np.zeros(A.shape[1]), column_lengths(A), b @ A
    size, eased = np.abs(b).sum() / len(b) ** 0.5, max(lam, FIRST_PENALTY * np.abs(pulls).max())
    quiet_rounds = 0  # in which no column came or went; after two, only rounding is left
    for _ in range(MAX_ROUNDS):
        pulls, holds, used = pulls / lengths, eased / 2 / lengths, np.flatnonzero(coef)
        noise = ROUNDING * (size + np.abs(coef).sum())
        excess = np.where(coef, np.inf, np.abs(pulls) - holds)
        pulled = int(np.count_nonzero(excess > noise)) - len(used)
        imbalance = np.abs(pulls - np.copysign(holds, coef))[used].max(initial=0)
        if quiet_rounds == 2 or (eased == lam and not pulled and imbalance <= noise):
            return coef / lengths
        working = np.argsort(-excess)[: len(used) + min(2 * pulled, ROOM + len(used) // 2)]
        columns, found = A.take(working, axis=1), coef[working]
        R = factor(columns, columns[:, :0], np.ones(len(A))).triangle / lengths[working]
        changes = kernels.regression.active_set.exchange(
            R, pulls[working], holds[working], found, noise
        )
        coef[working], pulls = found, (b - columns @ (found / lengths[working])) @ A
        quiet_rounds = 0 if changes or eased > lam else quiet_rounds + 1
        if pulled <= len(working):  # the rounds are keeping up
            eased = max(lam, EASING * eased)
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
