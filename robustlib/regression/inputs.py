"""Input checks for linear systems."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError


def design(A: ArrayLike) -> Floats:
    """Require a matrix with at least one column."""
    A = checks.rows("A", A)
    if A.ndim != 2 or A.shape[1] == 0:
        raise ValueError(f"A must have shape (n, p), one column a coefficient, not {A.shape}")
    return A


def system(A: ArrayLike, b: ArrayLike, *, allow_matrix: bool = False) -> tuple[Floats, Floats]:
    """Require a matrix, and a right-hand side with as many rows."""
    A, b = design(A), checks.numbers("b", b)
    if len(A) == 0:
        raise DegenerateError("A has no rows")
    if len(b) != len(A) or b.ndim > 1 + allow_matrix:
        raise ValueError(
            f"b must have one value for each of A's {len(A)} rows, not shape {b.shape}"
        )
    return A, b


def vector(name: str, values: ArrayLike) -> Floats:
    """Require an array with one axis."""
    array = checks.numbers(name, values)
    if array.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), not {array.shape}")
    return array


def row_weights(weights: ArrayLike | None, rows: int) -> Floats:
    """Require a weight of at least 0 for each row. Rows of weight 0 stay, which saves a copy."""
    if weights is None:
        return np.ones(rows)
    weights = checks.shaped("weights", weights, rows)
    if weights[row := weights.argmin()] < 0:
        raise ValueError(f"weights must not be negative, but row {row} is {weights[row]}")
    return weights


def penalty(lam: float) -> float:
    """Require a finite number of at least 0."""
    if not (isinstance(lam, Real) and 0 <= lam < math.inf):
        raise ValueError(f"lam must be a finite number of at least 0, not {lam!r}")
    return float(lam)
