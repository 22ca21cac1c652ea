"""Linear systems for the regression benchmarks."""

from collections.abc import Callable

import numpy as np

from robustlib.arrays import Floats


def system(rows: int, width: int, *, used: int, correlation: float = 0) -> tuple[Floats, Floats]:
    """Return Gaussian columns of length 1, and a noisy combination of `used` of them."""
    rng = np.random.default_rng(rows + width)
    A = np.sqrt(1 - correlation) * rng.normal(size=(rows, width))
    A += np.sqrt(correlation) * rng.normal(size=(rows, 1))
    b = A[:, :used] @ rng.normal(size=used) + rng.normal(0, 0.5, rows)
    return A / np.linalg.norm(A, axis=0), b


def describe(A: Floats, correlation: float = 0) -> str:
    """Return what to call a system in the table."""
    return f"{len(A):,} × {A.shape[1]:,}" + (f", correlation {correlation}" if correlation else "")


def excess_over(cost: Callable[[Floats], float], reference: Floats) -> Callable[[Floats], float]:
    """Return a measure of coefficients: the share by which their cost exceeds a reference's."""
    least = cost(reference)
    return lambda coef: cost(coef) / least - 1


def squares(A: Floats, b: Floats, coef: Floats, lam: float = 0) -> float:
    """Return the sum of squared residuals, plus the lasso's penalty."""
    return float(np.sum((b - A @ coef) ** 2) + lam * np.abs(coef).sum())
