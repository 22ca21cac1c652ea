"""The lasso and orthogonal matching pursuit beside scikit-learn, on synthetic systems.

Its coordinate descent keeps the default tolerance, which is quicker than an exact answer.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import Lasso, LassoLars, orthogonal_mp

from benchmarks.racing import OURS, Race, race
from benchmarks.regressions import describe, excess_over, squares, system
from robustlib.arrays import Floats
from robustlib.regression.lasso import lasso
from robustlib.regression.subsets import omp

# Rows, columns, the columns that matter, and the correlation between columns.
CASES = [
    (100, 20, 5, 0),
    (2000, 200, 20, 0),
    (2000, 200, 20, 0.9),
    (500, 5000, 40, 0),
    (100_000, 100, 20, 0),
]


def contests(rows: int, width: int, used: int, correlation: float) -> Iterator[Race]:
    """Race both methods on one system."""
    A, b = system(rows, width, used=used, correlation=correlation)
    case = describe(A, correlation)
    lam = 0.04 * np.abs(A.T @ b).max()  # a fiftieth of the penalty that leaves no coefficient

    def scikit_learn(solver: Any, **options: Any) -> Floats:
        model = solver(lam / (2 * rows), fit_intercept=False, max_iter=100_000, **options)
        return np.ravel(model.fit(A, b).coef_)

    lassos = {
        OURS: partial(lasso, A, b, lam),
        "scikit-learn Lasso": partial(scikit_learn, Lasso),
        "scikit-learn LassoLars": partial(scikit_learn, LassoLars, fit_path=False),
    }
    pursuits = {
        OURS: partial(omp, A, b, used),
        "scikit-learn": partial(orthogonal_mp, A, b, n_nonzero_coefs=used),
    }
    if rows > width:
        lassos["scikit-learn Lasso, Gram"] = partial(scikit_learn, Lasso, precompute=True)
        pursuits["scikit-learn, Gram"] = partial(pursuits["scikit-learn"], precompute=True)
    for job, contestants, penalty, reference in [
        ("Lasso", lassos, lam, "scikit-learn LassoLars"),
        ("OMP", pursuits, 0, "scikit-learn"),
    ]:
        accuracy = excess_over(partial(squares, A, b, lam=penalty), contestants[reference]())
        yield race(job, case, contestants, accuracy=accuracy, measure="excess cost", target=1)


def run(_data: Path | None) -> Iterator[Race]:
    """Race on tall, wide and correlated systems."""
    for case in CASES:
        yield from contests(*case)
