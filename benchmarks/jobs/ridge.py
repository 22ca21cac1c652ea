"""Ridge regression beside three of scikit-learn's solvers, on synthetic systems.

Its two iterative solvers keep the default tolerance, which is quicker than an exact answer.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import Ridge

from benchmarks.racing import OURS, Race, race
from benchmarks.regressions import describe, excess_over, squares, system
from robustlib.arrays import Floats
from robustlib.regression.ridge import ridge

LAM = 0.1
# Rows, columns, and the correlation between columns.
CASES = [(100, 5, 0), (2000, 200, 0), (2000, 200, 0.9), (500, 5000, 0), (100_000, 100, 0)]


def contest(rows: int, width: int, correlation: float) -> Race:
    """Race on one system."""
    A, b = system(rows, width, used=width, correlation=correlation)

    def scikit_learn(solver: str) -> Floats:
        return np.asarray(Ridge(LAM, fit_intercept=False, solver=solver).fit(A, b).coef_)

    def cost(coef: Floats) -> float:
        return squares(A, b, coef) + LAM * float(coef @ coef)

    solvers = ["cholesky", "lsqr", "sparse_cg"]
    peers = {f"scikit-learn {solver}": partial(scikit_learn, solver) for solver in solvers}
    return race(
        "Ridge",
        describe(A, correlation),
        {OURS: partial(ridge, A, b, LAM), **peers},
        accuracy=excess_over(cost, scikit_learn("cholesky")),
        measure="excess cost",
        target=None,
    )


def run(_data: Path | None) -> Iterator[Race]:
    """Race on tall, wide and correlated systems."""
    for case in CASES:
        yield contest(*case)
