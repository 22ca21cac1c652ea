"""Least absolute deviations, or L1 regression: as a linear program, and by a fast exact method."""

import numpy as np
from numpy.typing import ArrayLike

from robustlib import kernels
from robustlib.arrays import Floats
from robustlib.errors import FitError
from robustlib.interrupts import interruptible
from robustlib.models.linear import Linear
from robustlib.regression import inputs
from robustlib.regression.factoring import WELL_CONDITIONED, full_rank_factors
from robustlib.regression.simplex import best_vertex

MAX_PASSES = 30
ROUNDING = 1e-13


def lad_linear_program(A: Floats, b: Floats) -> Floats:
    """Return the (m,) L1 coefficients for (n, m) A and (n,) b, from a general solver.

    Each row gets a slack variable t, with -t <= b - A @ coef <= t, and the sum of the slacks is
    minimised. This is for teaching: it checks nothing, and `lad` is much faster.

    >>> lad_linear_program(np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]]), np.array([1.0, 3, 90, 7]))
    array([1., 2.])
    """
    from scipy import optimize, sparse

    rows, width = A.shape
    slack = sparse.eye_array(rows)
    column_units = np.abs(A).max(axis=0)  # the solver's tolerances suit numbers near 1
    unit = np.median(np.abs(b[b != 0])) if b.any() else 1.0
    A, b = A / column_units, b / unit
    result = optimize.linprog(
        c=np.append(np.zeros(width), np.ones(rows)),
        A_ub=sparse.block_array([[A, -slack], [-A, -slack]]),
        b_ub=np.append(b, -b),
        bounds=(None, None),  # by default, no variable could be negative
    )
    if not result.success:
        raise FitError(f"the linear program was not solved: {result.message}")
    return np.asarray(result.x[:width] * unit / column_units)


@interruptible
def least_absolute(A: Floats, b: Floats) -> Floats:
    """Return the (p,) coefficients that minimise `sum(abs(b - A @ coef))`."""
    precise_residuals = kernels.regression.triangular.precise_residuals
    _, _, inverse, condition = full_rank_factors(A, A[:, :0], np.ones(len(A)))
    # In orthonormal columns, the search sees neither the units nor the offsets of A.
    Q = A @ inverse if condition < WELL_CONDITIONED else precise_residuals(A, 0 * A, -inverse)[0]
    rng, residuals = np.random.default_rng(0), b
    for _ in range(MAX_PASSES):
        basis, believed = best_vertex(Q, residuals, rng)
        coef = np.zeros(A.shape[1])
        for _ in range(2):  # the second time removes the rounding of the first
            left = precise_residuals(A[basis], b[basis, None], coef[:, None])[0].ravel()
            coef += inverse @ np.linalg.solve(Q[basis], left)
        # A walk past huge outliers gathers rounding, so check the sides that it believes in.
        residuals = b - A @ coef
        doubtful = np.append(np.flatnonzero(np.sign(believed) * residuals < 0), basis)
        if np.abs(residuals[doubtful]).max() <= ROUNDING * (abs(A[doubtful]) @ abs(coef)).max():
            return coef
    raise FitError(f"lad did not converge in {MAX_PASSES} passes")


def lad(A: ArrayLike, b: ArrayLike) -> Linear:
    """Return the model that minimises `sum(abs(b - A @ coef))` exactly, for (n, p) A and (n,) b.

    It passes through at least p rows. If several fits are equally good, one of them is returned,
    the same one each time. It resists outliers in b, but not rows that are far out in A.

    Raises:
        DegenerateError: The columns are not independent. The message gives the rank.

    >>> lad([[1, 0], [1, 1], [1, 2], [1, 3], [1, 4]], [1, 3, 90, 7, 9])
    Linear(coef=[1.0, 2.0])
    """
    with np.errstate(over="ignore"):  # a row that the fit would take for ever to reach sorts last
        return Linear(least_absolute(*inputs.system(A, b)))
