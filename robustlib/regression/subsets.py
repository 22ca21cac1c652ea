"""Least squares on a few of the columns, chosen greedily or exactly."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats, Indices, Mask
from robustlib.regression import inputs
from robustlib.regression.factoring import column_lengths, compressed
from robustlib.regression.least_squares import lstsq

MAX_COLUMNS = 25
BATCH = 2048  # subsets examined at once
DEPENDENT = 1e-11  # a unit column this near to the span of others adds nothing to them
ROUNDING = 4e-15
FEWEST_PICKS, FEWEST_ENTRIES, MOST_DOUBT = 12, 100_000, 1e-3  # for a screen to repay its cost


def new_direction(vector: Floats, basis: Floats) -> tuple[Floats, float]:
    """Return the direction and length of the part of a vector outside some orthonormal rows."""
    for _ in range(2):  # the second time removes the rounding of the first
        vector = vector - basis.dot(vector).dot(basis)
    length = math.sqrt(vector.dot(vector))
    return vector / (length or 1), length


def screen(A: Floats, lengths: Floats, picks: int) -> Callable[[Floats], Indices | slice]:
    """Return a function that tells which columns may be the one most like a vector.

    Each pick reads all of A. A copy in single precision halves the reading, and its rounding
    leaves few columns in doubt, unless they are very long.
    """
    doubt = (len(A) + 4) * 2.0**-23
    if picks < FEWEST_PICKS or A.size < FEWEST_ENTRIES or doubt > MOST_DOUBT:
        return lambda _: slice(None)
    rough = np.divide(A, lengths, out=np.empty(A.shape, np.float32))

    def contenders(vector: Floats) -> Indices:
        direction = vector / (math.sqrt(vector.dot(vector)) or 1)
        cosines = np.abs(direction.astype(np.float32).dot(rough))
        return np.flatnonzero(cosines >= cosines[cosines.argmax()] - doubt)

    return contenders


def greedy_columns(A: Floats, b: Floats, k: int) -> list[int]:
    """Pick up to k of A's columns, each time the one most like what is left of b."""
    chosen: list[int] = []
    basis = np.zeros((min(k, *A.shape), len(A)))  # orthonormal rows that span the chosen columns
    residuals, lengths = b / (np.abs(b).max() or 1), column_lengths(A)
    numbers, contenders = np.arange(A.shape[1]), screen(A, lengths, len(basis))
    for count in range(len(basis)):
        near = contenders(residuals)
        columns, near_lengths = A[:, near], lengths[near]
        likeness = np.abs(residuals.dot(columns)) / near_lengths
        best = likeness.argmax()
        basis[count], length = new_direction(columns[:, best] / near_lengths[best], basis[:count])
        if likeness[best] <= ROUNDING or length < DEPENDENT:
            break
        chosen.append(int(numbers[near][best]))
        residuals = residuals - basis[count].dot(residuals) * basis[count]
    return chosen


def best_columns(A: Floats, b: Floats, lam: float) -> Mask:
    """Return the subset of A's unit columns with the least cost, by branch and bound.

    The columns are decided in order. A branch holds the triangle R of [undecided columns | b],
    less what the kept columns explain. Its last column is the residual if no more are kept, and
    its last entry is the residual if all are.
    """
    width = A.shape[1]
    tall = np.pad(np.column_stack([A, b]), ((0, width + 1), (0, 0)))
    best, least = np.zeros(width, dtype=bool), np.inf
    pending = [(np.asarray(np.linalg.qr(tall[None], mode="r")), best[None])]
    while pending:
        R, kept = pending.pop()
        penalties = lam * kept.sum(axis=1)
        costs = penalties + np.sum(R[:, :, -1] ** 2, axis=1)
        if costs.min() < least:
            best, least = kept[costs.argmin()], costs.min()
        hopeful = penalties + lam + R[:, -1, -1] ** 2 < least
        if R.shape[1] > 1 and hopeful.any():
            R, kept = R[hopeful], kept[hopeful]
            useful = np.abs(R[:, 0, 0]) > DEPENDENT
            column = np.arange(width) == width + 1 - R.shape[1]
            R = np.concatenate([np.linalg.qr(R[:, :, 1:], mode="r"), R[useful, 1:, 1:]])
            kept = np.concatenate([kept, kept[useful] | column])
            pending += [(R[i : i + BATCH], kept[i : i + BATCH]) for i in range(0, len(R), BATCH)]
    return best


def fit_on(A: Floats, b: Floats, columns: list[int]) -> Floats:
    """Return the least-squares coefficients that are 0 outside some columns."""
    coef = np.zeros(A.shape[1])
    if columns:
        coef[columns] = lstsq(A.take(columns, axis=1), b)
    return coef


def omp(A: ArrayLike, b: ArrayLike, k: int) -> Floats:
    """Return (p,) coefficients, at most k of them not 0, by orthogonal matching pursuit.

    A has shape (n, p) and any rank, and b has shape (n,). The choice of columns does not depend on
    their units. It is greedy, so it may miss the best k, and it stops early once no column helps.

    >>> omp([[1, 0, 1], [0, 1, 1], [0, 0, 1]], [2, 5, 2], k=2)
    array([0., 3., 2.])
    """
    A, b = inputs.system(A, b)
    checks.count("k", k, least=0)
    A, b = compressed(A, b) if A.shape[1] < 8 * k else (A, b)  # when that repays its cost
    return fit_on(A, b, greedy_columns(A, b, k))


def best_subset(A: ArrayLike, b: ArrayLike, lam: float) -> Floats:
    """Return the (p,) coefficients that minimise `sum((b - A @ coef)**2) + lam * sum(coef != 0)`.

    A has shape (n, p) and any rank, b has shape (n,), and lam has the units of b squared. The
    answer is exact, and the time can double with each column, so p may be at most 25.

    >>> best_subset(np.eye(3), [3, -0.5, -4], lam=1)
    array([ 3.,  0., -4.])
    """
    A, b = inputs.system(A, b)
    lam = inputs.penalty(lam)
    if A.shape[1] > MAX_COLUMNS:
        raise ValueError(
            f"A has {A.shape[1]} columns, and best_subset's limit is {MAX_COLUMNS}, since it may "
            "have to try every subset; use lasso or omp"
        )
    small, target = compressed(A, b)
    small, scale = small / column_lengths(small), float(np.abs(target).max()) or 1.0
    order = greedy_columns(small, target, A.shape[1])  # good columns first tighten the bounds
    order += sorted(set(range(A.shape[1])) - set(order))
    lam = min(max(lam / scale / scale, ROUNDING**2), 1e300)  # no column is kept for rounding's sake
    return fit_on(
        A, b, np.compress(best_columns(small[:, order], target / scale, lam), order).tolist()
    )
