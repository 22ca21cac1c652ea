from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LassoLars, Ridge, orthogonal_mp

import robustlib as rl
from robustlib.regression.lasso import coordinate_sweep

seeds = st.integers(0, 2**32)
shapes = st.sampled_from([(1, 4), (30, 5), (12, 40), (60, 30), (8, 140)])


def system(seed, shape, shared=0.0):
    rng = np.random.default_rng(seed)
    A = rng.normal(size=shape) + shared * rng.normal(size=(shape[0], 1))
    return A, A[:, :3] @ [3, -2, 1] + rng.normal(size=shape[0])


@given(seeds, shapes, st.sampled_from([1e-3, 1, 100]))
def test_ridge_and_lasso_agree_with_scikit_learn(seed, shape, lam):
    A, b = system(seed, shape)
    assert_allclose(rl.ridge(A, b, lam), Ridge(lam, fit_intercept=False).fit(A, b).coef_, atol=1e-7)
    peer = LassoLars((lam + 1) / (2 * len(A)), fit_intercept=False).fit(A, b)
    assert_allclose(rl.lasso(A, b, lam + 1), peer.coef_, atol=1e-7)


@given(seeds, shapes, st.sampled_from([0, 1000]), st.integers(0, 5), st.integers(0, 7))
def test_lasso_is_optimal_on_correlated_repeated_and_unequal_columns(
    seed, shape, shared, decades, smallness
):
    A, b = system(seed, shape, shared)
    A *= np.logspace(-decades, decades, shape[1])
    A = np.c_[A, A[:, -1], 0 * b]
    lam = np.abs(A.T @ b).max() / 10**smallness
    coef = rl.lasso(A, b, lam)
    pulls = 2 * A.T @ (b - A @ coef) / lam
    assert np.abs(pulls).max() < 1 + 1e-5
    assert_allclose(pulls[coef != 0], np.sign(coef[coef != 0]), atol=1e-5)


def test_lasso_is_optimal_on_many_small_systems():
    for seed in range(300):
        A, b = system(seed, (6, 4), shared=2)
        lam = np.abs(A.T @ b).max() / 10
        assert np.abs(2 * A.T @ (b - A @ rl.lasso(A, b, lam))).max() == pytest.approx(lam)


def test_coordinate_descent_reaches_the_lasso():
    A, b = system(0, (30, 8))
    coef = np.zeros(8)
    for _ in range(100):
        coef = coordinate_sweep(A, b, coef, 10)
    assert_allclose(coef, rl.lasso(A, b, 10), atol=1e-10)


def test_lasso_needs_few_rounds_when_it_uses_as_many_columns_as_rows(monkeypatch):
    monkeypatch.setattr("robustlib.regression.lasso.MAX_ROUNDS", 50)
    assert np.count_nonzero(rl.lasso(*system(0, (60, 600)), 1e-6)) == 60


def test_an_unconverged_lasso_raises(monkeypatch):
    monkeypatch.setattr("robustlib.regression.lasso.MAX_ROUNDS", 1)
    with pytest.raises(rl.FitError, match="did not converge"):
        rl.lasso(*system(0, (30, 8)), 1)


@pytest.mark.parametrize("solve", [rl.ridge, rl.lasso])
@given(seeds, shapes)
def test_no_penalty_gives_the_shortest_solution(solve, seed, shape):
    A, b = system(seed, shape)
    A = np.c_[A, 2 * A[:, 0]]
    assert_allclose(solve(A, b, 0), np.linalg.lstsq(A, b)[0], atol=1e-9)


def test_dependent_columns_are_accepted():
    x = np.arange(10.0)
    A, b = np.c_[np.ones(10), x, 2 * x], 1 + 5 * x
    assert_allclose(rl.ridge(A, b, 1e-40), [1, 1, 2])
    assert_allclose(rl.lasso(A, b, 1e-9), [1, 0, 2.5], atol=1e-8)
    for coef in (rl.omp(A, b, 3), rl.best_subset(A, b, 1e-3)):
        assert np.count_nonzero(coef) == 2
        assert_allclose(A @ coef, b)


@pytest.mark.parametrize("solve", [rl.ridge, rl.lasso, rl.omp, rl.best_subset])
def test_zeros_give_zeros_and_a_negative_setting_is_named(solve):
    A, b = system(0, (4, 6))
    assert not solve(A, 0 * b, 1).any()
    assert not solve(0 * A, b, 1).any()
    with pytest.raises(ValueError, match=r"^(lam|k) must be"):
        solve(A, b, -1)


@given(seeds, st.sampled_from([(30, 5), (12, 40), (200, 30)]), st.integers(1, 5))
def test_omp_agrees_with_scikit_learn_in_any_units(seed, shape, k):
    A, b = system(seed, shape, shared=1)
    A /= np.linalg.norm(A, axis=0)
    units = np.logspace(-8, 8, shape[1])
    assert_allclose(rl.omp(A * units, b, k) * units, orthogonal_mp(A, b, n_nonzero_coefs=k))


def test_omp_stops_at_an_exact_fit():
    A, _ = system(0, (60, 100))
    assert rl.omp(A, A[:, [7, 50]] @ [2, -1], 20).nonzero()[0].tolist() == [7, 50]


@given(seeds, st.sampled_from([4, 20]), st.sampled_from([1e-3, 0.5, 5, 1e4]))
def test_best_subset_agrees_with_trying_them_all(seed, rows, lam):
    A, b = system(seed, (rows, 7), shared=2)
    A[:, 4] = A[:, 0] - A[:, 1]
    least = min(
        np.sum((b - A[:, subset] @ np.linalg.lstsq(A[:, subset], b)[0]) ** 2) + lam * size
        for size in range(8)
        for subset in map(list, combinations(range(7), size))
    )
    coef = rl.best_subset(A, b, lam)
    assert np.sum((b - A @ coef) ** 2) + lam * np.count_nonzero(coef) == pytest.approx(least)


def test_best_subset_works_up_to_its_limit():
    assert rl.best_subset(*system(0, (200, 25)), 20).nonzero()[0].tolist() == [0, 1, 2]
    with pytest.raises(ValueError, match="limit is 25"):
        rl.best_subset(*system(0, (200, 60)), 20)


@given(seeds, st.sampled_from([(80, 30), (30, 80)]), st.integers(0, 3), st.integers(-8, 2))
def test_ridge_keeps_its_digits_on_many_correlated_columns(seed, shape, decades, size):
    A, b = system(seed, shape, shared=10**decades)
    left, singular, right = np.linalg.svd(A, full_matrices=False)
    expected = (b @ left * singular / (singular**2 + 10.0**size)) @ right
    assert_allclose(rl.ridge(A, b, 10.0**size), expected, atol=1e-10 * np.abs(expected).max())


@settings(max_examples=5)
@given(seeds)
def test_omp_tells_apart_columns_that_single_precision_cannot(seed):
    A, b = system(seed, (120, 500))
    A = np.c_[A, A + 1e-8 * np.random.default_rng(seed + 1).normal(size=A.shape)]
    A /= np.linalg.norm(A, axis=0)
    assert_allclose(rl.omp(A, b, 15), orthogonal_mp(A, b, n_nonzero_coefs=15))


@pytest.mark.parametrize("shape", [(80, 30), (30, 80)])
@pytest.mark.parametrize(("A_unit", "b_unit"), [(1e-150, 1e150), (1e150, 1e200), (1e-100, 1e-250)])
def test_ridge_in_extreme_units(shape, A_unit, b_unit):
    A, b = system(0, shape)
    coef = rl.ridge(A * A_unit, b * b_unit, A_unit**2)
    assert_allclose(coef * A_unit / b_unit, rl.ridge(A, b, 1))


def test_lasso_is_optimal_when_the_last_easing_of_its_penalty_frees_a_column():
    for seed in range(200):
        A, b = system(seed, (30, 5))
        A *= np.logspace(-3, 3, 5)
        lam = np.abs(A.T @ b).max() / 1e4
        assert np.abs(2 * A.T @ (b - A @ rl.lasso(A, b, lam))).max() == pytest.approx(lam)
