"""Huber and Tukey regression beside statsmodels and scikit-learn.

All start from least squares, which they find within their time, except in the race of robust
starts. scikit-learn estimates the scale in its own way, so it solves a slightly different problem,
and it has no Tukey loss.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.linear_model import HuberRegressor
from statsmodels.robust import norms
from statsmodels.robust.resistant_linear_model import RLMDetSMM
from statsmodels.robust.robust_linear_model import RLM

from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats
from robustlib.models.linear import Linear
from robustlib.robust.losses import Huber, Tukey
from robustlib.robust.m_estimation import irls

Solver = Callable[[Floats, Floats], Floats]
TRUTH = np.array([1.0, 2.0, -3.0, 0.5, 4.0])
PROBLEMS = {100: 20, 10_000: 4, 1_000_000: 1}  # for each number of rows
MOST_ROWS_FOR_MM = 10_000  # a million would take most of the job's time


def problem(rows: int, seed: int) -> tuple[Floats, Floats]:
    """Return a regression with an intercept, unit noise, and a tenth of its values wild."""
    rng = np.random.default_rng(seed)
    A = np.column_stack([np.ones(rows), rng.normal(size=(rows, len(TRUTH) - 1))])
    wild = rng.random(rows) < 0.1
    return A, A @ TRUTH + rng.normal(size=rows) + wild * rng.normal(10, 20, rows)


def our_huber(A: Floats, b: Floats) -> Floats:
    """Run `irls`, which starts a convex loss from least squares."""
    return irls(Linear, A, b, loss=Huber()).model.coef


def our_tukey(A: Floats, b: Floats) -> Floats:
    """Run `irls` from the start that statsmodels takes."""
    return irls(Linear, A, b, loss=Tukey(), start=Linear.fit(A, b)).model.coef


def our_default(A: Floats, b: Floats) -> Floats:
    """Run `irls`, which starts Tukey's loss from an S-estimate."""
    return irls(Linear, A, b, loss=Tukey()).model.coef


def statsmodels_mm(A: Floats, b: Floats) -> Floats:
    """Run statsmodels' Tukey fit from an S-estimate, whose own starts are not random."""
    return np.asarray(RLMDetSMM(b, A).fit().params)


def statsmodels(A: Floats, b: Floats, *, norm: norms.RobustNorm) -> Floats:
    """Run RLM until its coefficients settle, which is sooner than its default test allows."""
    return np.asarray(RLM(b, A, M=norm).fit(conv="coefs", tol=1e-7).params)


def scikit_learn(A: Floats, b: Floats) -> Floats:
    """Run HuberRegressor with no penalty, warm-started from least squares."""
    regressor = HuberRegressor(epsilon=1.345, alpha=0, warm_start=True)
    start = np.linalg.lstsq(A, b)[0]
    regressor.intercept_, regressor.coef_, regressor.scale_ = start[0], start[1:], 1.0
    regressor.fit(A[:, 1:], b)
    return np.append(regressor.intercept_, regressor.coef_)


def run(_data: Path | None) -> Iterator[Race]:
    """Race each peer on its own, as each has its own target."""
    huber, tukey = (partial(statsmodels, norm=n) for n in (norms.HuberT(), norms.TukeyBiweight()))
    fields: list[tuple[str, Solver, str, Solver, int | None]] = [
        ("Huber regression", our_huber, "statsmodels RLM", huber, 8),
        ("Tukey regression", our_tukey, "statsmodels RLM", tukey, 8),
        ("Huber regression", our_huber, "scikit-learn HuberRegressor", scikit_learn, 2),
        ("Tukey, robust start", our_default, "statsmodels RLMDetSMM", statsmodels_mm, None),
    ]
    for rows, count in PROBLEMS.items():
        problems = [problem(rows, seed) for seed in range(count)]
        for job, ours, name, peer, target in fields:
            if peer is statsmodels_mm and rows > MOST_ROWS_FOR_MM:
                continue
            yield race(
                job,
                f"{rows:,} rows, {len(TRUTH)} columns",
                {
                    OURS: partial(solve_all, ours, problems),
                    name: partial(solve_all, peer, problems),
                },
                accuracy=lambda coefs: float(np.linalg.norm(coefs - TRUTH, axis=1).mean()),
                measure="coefficient error",
                target=target,
                calls=count,
            )


def solve_all(solve: Solver, problems: list[tuple[Floats, Floats]]) -> Floats:
    """Return one row of coefficients a problem."""
    return np.array([solve(A, b) for A, b in problems])
