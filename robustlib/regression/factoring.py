"""The QR factorisation, which shrinks n equations to p with the same least-squares solution."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.interrupts import interruptible

NARROW = 24  # columns; past this, whole-matrix routines beat the kernel
WELL_CONDITIONED = 1e3


class Factors(NamedTuple):
    """R, QᵀB and R⁻¹ for A = QR, and the condition number of A with unit columns."""

    triangle: Floats
    rotated: Floats
    inverse: Floats
    condition: float


@interruptible
def factor(A: Floats, B: Floats, weights: Floats) -> Factors:
    """Factor (n, p) A, with right-hand sides (n, m) B, each row scaled by its weight's root."""
    width = A.shape[1]
    if width <= NARROW:
        top = kernels.regression.triangular.householder(A, B, weights)
    else:
        if (weights != 1).any():
            A, B = (np.sqrt(weights)[:, None] * array for array in (A, B))
        if factors := cholesky(A, B):
            return factors
        top = np.zeros((width, width + B.shape[1]))
        top[: len(A)] = np.linalg.qr(np.hstack([A, B]), mode="r")[:width]
    return Factors(top[:, :width], top[:, width:], *kernels.regression.triangular.invert(top))


def cholesky(A: Floats, B: Floats, lam: float = 0) -> Factors | None:
    """Factor through RᵀR = AᵀA + lam I, or return None if that loses too many digits.

    This is much quicker than reflections, but it squares the condition number.
    """
    with suppress(np.linalg.LinAlgError, FloatingPointError), np.errstate(all="raise"):
        gram = A.T @ A
        gram.flat[:: len(gram) + 1] += lam
        triangle = np.linalg.cholesky(gram, upper=True)
        inverse, condition = kernels.regression.triangular.invert(triangle)
        if condition < WELL_CONDITIONED:
            return Factors(triangle, inverse.T @ (A.T @ B), inverse, condition)
    return None


def full_rank_factors(A: Floats, B: Floats, weights: Floats) -> Factors:
    """Factor as `factor` does, and require that the columns are independent."""
    rows, width = A.shape
    if rows < width:
        raise DegenerateError(f"A has {rows} rows, so rank {rows} at most, but {width} columns")
    factors = factor(A, B, weights)
    if factors.condition * rounding(A) >= 1:
        singular = np.linalg.svdvals(factors.triangle / column_lengths(factors.triangle))
        rank = min(int(np.count_nonzero(singular > rounding(A))), width - 1)
        raise DegenerateError(
            f"A has rank {rank} but {width} columns, so many coefficients fit equally well"
            + ("" if weights.all() else " (rows whose weights are 0 do not count)")
        )
    return factors


def compressed(A: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Return at most p equations whose sum of squares is that of the n, less a constant."""
    if len(A) <= A.shape[1]:
        return A, b
    factors = factor(A, b[:, None], np.ones(len(A)))
    return factors.triangle, factors.rotated[:, 0]


def rounding(A: Floats) -> float:
    """Return the share of a column's length that may be mere rounding after a factorisation."""
    return float(1e-15 * (10 + A.size**0.5))


def column_lengths(A: Floats) -> Floats:
    """Return what to divide the columns by, so that each has length 1 or is all zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->j", A, A))
    extreme = (lengths < 1e-140) | (lengths > 1e140)  # their squares are out of range
    if extreme.any():
        lengths[extreme] = np.hypot.reduce(A[:, extreme], axis=0, initial=0)
        lengths[lengths == 0] = 1
    return np.asarray(lengths)
