"""Exact L1 regression beside statsmodels and HiGHS, on synthetic systems with heavy tails."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import linprog
from statsmodels.regression.quantile_regression import QuantReg

from benchmarks.racing import OURS, Race, race
from benchmarks.regressions import excess_over
from robustlib.arrays import Floats
from robustlib.regression.lad import lad

WIDTH = 5
TARGETS = {100: 2, 10_000: 10, 1_000_000: 30}
MOST_ROWS_FOR_HIGHS = 10_000  # a million would take most of the job's time


def highs(A: Floats, b: Floats, method: str) -> Floats:
    """Solve the dual program, which has only p constraints and is the quickest form for HiGHS."""
    zeros, options = np.zeros(A.shape[1]), {"presolve": False}
    result = linprog(-b, A_eq=A.T, b_eq=zeros, bounds=(-1, 1), method=method, options=options)
    return np.asarray(-result.eqlin.marginals)


def contest(rows: int, target: float) -> Race:
    """Race on one size. The noise is Student's t with 2 degrees of freedom."""
    rng = np.random.default_rng(rows)
    A = np.column_stack([np.ones(rows), rng.normal(size=(rows, WIDTH - 1))])
    b = A @ rng.normal(size=WIDTH) + rng.standard_t(2, rows)
    contestants = {
        OURS: lambda: lad(A, b).coef,
        "statsmodels QuantReg": lambda: QuantReg(b, A).fit(0.5, vcov="iid").params,
    }
    if rows <= MOST_ROWS_FOR_HIGHS:
        contestants["HiGHS simplex"] = partial(highs, A, b, "highs-ds")
        contestants["HiGHS interior point"] = partial(highs, A, b, "highs-ipm")
    return race(
        "Exact L1",
        f"{rows:,} × {WIDTH}",
        contestants,
        accuracy=excess_over(lambda coef: float(np.abs(b - A @ coef).sum()), lad(A, b).coef),
        measure="cost above robustlib's",
        target=target,
    )


def run(_data: Path | None) -> Iterator[Race]:
    """Race from small to large."""
    for rows, target in TARGETS.items():
        yield contest(rows, target)
