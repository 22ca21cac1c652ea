import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog

import robustlib as rl
from robustlib.datasets import tables
from robustlib.regression.lad import lad_linear_program

seeds = st.integers(0, 2**32)
both_solvers = pytest.mark.parametrize(
    "solve", [lad_linear_program, lambda A, b: rl.lad(A, b).coef]
)
COLUMNS = {
    "gaussian": lambda rng, n: rng.normal(size=(n, 3)),
    "heavy tails": lambda rng, n: rng.standard_cauchy((n, 3)),
    "sorted": lambda rng, n: np.linspace(0, 1, n)[:, None] ** [1, 2, 3],
    "repeated": lambda rng, n: rng.integers(0, 3, (n, 3)),
    "rare dummies": lambda rng, n: np.digitize(np.arange(n), [1, 3, n // 2])[:, None] == [0, 1, 2],
}
NOISE = {
    "heavy tails": lambda rng, n: rng.standard_cauchy(n),
    "ties": lambda rng, n: rng.integers(0, 2, n),
    "mostly exact": lambda rng, n: rng.normal(0, 50, n) * (rng.random(n) < 0.3),
    "exact": lambda rng, n: np.zeros(n),
}


def with_intercept(x):
    return np.column_stack([np.ones(len(x)), x])


def cost(A, b, coef):
    return np.abs(b - A @ coef).sum()


# R's quantreg 6.1, `rq`. The phone data have many best fits, so only their cost is compared.
@both_solvers
@pytest.mark.parametrize(
    ("table", "least", "coef"),
    [
        (tables.stackloss, 42.08115942, [-39.68985507, 0.831884058, 0.573913043, -0.060869565]),
        (tables.stars_cyg, 21.94522727, [8.149204545, -0.693181818]),
        (tables.engel, 17559.93264763, [81.48224742, 0.560180551]),
        (tables.phones, 844, None),
    ],
)
def test_agrees_with_r(solve, table, least, coef):
    x, y = table()
    found = solve(with_intercept(x), y)
    assert cost(with_intercept(x), y, found) == pytest.approx(least, rel=1e-9)
    if coef:
        assert_allclose(found, coef, rtol=1e-8)


@both_solvers
@pytest.mark.parametrize("unit", [1e-8, 1e-100, 1e100])
def test_units(solve, unit):
    x = np.arange(15)
    y = unit * np.where(x == 13, 300, 1 + 2 * x)
    assert_allclose(solve(with_intercept(x), y), [unit, 2 * unit], rtol=1e-12)


@pytest.mark.parametrize("columns", COLUMNS)
@pytest.mark.parametrize("noise", NOISE)
@pytest.mark.parametrize("rows", [12, 80, 3200])
def test_no_direction_leads_downhill(columns, noise, rows):
    rng = np.random.default_rng(rows)
    A = with_intercept(COLUMNS[columns](rng, rows))
    b = A @ [0.1, 2, -1, 0] + NOISE[noise](rng, rows)
    residuals = rl.lad(A, b).residuals(A, b)
    # At the optimum, forces of at most 1 on the rows that are fitted can balance all the others.
    fitted = np.abs(residuals) < 1e-10
    pull = np.sign(residuals[~fitted]) @ A[~fitted]
    balance = linprog(np.zeros(fitted.sum()), A_eq=A[fitted].T, b_eq=-pull, bounds=(-1, 1))
    assert fitted.sum() >= 4
    assert balance.success


@given(seeds, st.integers(1, 6))
def test_agrees_with_the_linear_program_on_ties(seed, width):
    rng = np.random.default_rng(seed)
    A = np.vstack([np.eye(width), rng.integers(-1, 2, (30, width))])
    b = rng.integers(0, 3, len(A)).astype(float)
    assert cost(A, b, rl.lad(A, b).coef) == pytest.approx(cost(A, b, lad_linear_program(A, b)))


@given(seeds, st.sampled_from([41, 5001]))
def test_follows_offsets_and_ignores_how_wild_an_outlier_is(seed, rows):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 10**4, rows), rng.normal(size=rows)
    y[:4] = 1e3
    slope = rl.lad(with_intercept(x), y).coef[1]
    y[:4] = 1e200
    assert rl.lad(with_intercept(x + 1.7e9), y + 1e3).coef[1] == pytest.approx(slope, abs=1e-12)


def test_running_out_of_steps_raises(monkeypatch):
    monkeypatch.setattr("robustlib.regression.simplex.PIVOTS_PER_COLUMN", 1)
    x, y = tables.engel()
    with pytest.raises(rl.FitError, match="did not converge"):
        rl.lad(with_intercept(x), y)
