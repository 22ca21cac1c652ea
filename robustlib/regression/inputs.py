"""Input checks for linear systems."""

import math
from numbers import Real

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


def penalty(lam: float) -> float:
    """Require a finite number of at least 0."""
    if not (isinstance(lam, Real) and 0 <= lam < math.inf):
        raise ValueError(f"lam must be a finite number of at least 0, not {lam!r}")
    return float(lam)
