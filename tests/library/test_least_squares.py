import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import robustlib as rl
from robustlib.regression.least_squares import normal_equations

seeds = st.integers(0, 2**32)
FULL_RANK_SOLVERS = [
    rl.lstsq,
    lambda A, b: rl.Linear.fit(A, b).coef,
    lambda A, b: rl.lad(A, b).coef,
]
SOLVERS = [
    *FULL_RANK_SOLVERS,
    lambda A, b: rl.ridge(A, b, 0),
    lambda A, b: rl.lasso(A, b, 1e-30),
    lambda A, b: rl.best_subset(A, b, 0),
    lambda A, b: rl.omp(A, b, 5),
]


def powers(x, degree):
    return np.vander(np.asarray(x, dtype=float), degree + 1, increasing=True)


def nist(name):
    table = json.loads((Path(__file__).parent / "nist" / f"{name}.json").read_text())
    return (np.array(table[key]) for key in ("x", "y", "certified"))


@pytest.mark.parametrize("name", ["Filip", "Norris", "Pontius", "Wampler1"])
def test_nist_polynomials(name):
    x, y, certified = nist(name)
    degree = len(certified) - 1
    assert_allclose(rl.Polynomial.fit(x, y, degree=degree).coef, certified, rtol=1e-8)
    for seed in range(10):
        order = np.random.default_rng(seed).permutation(len(x))
        assert_allclose(rl.lstsq(powers(x[order], degree), y[order]), certified, rtol=1e-7)


def test_nist_longley():
    x, y, certified = nist("Longley")
    assert_allclose(rl.Linear.fit(np.c_[np.ones(len(x)), x], y).coef, certified, rtol=1e-13)


def test_large_residuals_cost_no_digits():
    A = powers(np.arange(21), 5)
    unexplained = 1e7 * np.pad([1, -6, 15, -20, 15, -6, 1], 7)  # a sixth difference
    assert_allclose(rl.lstsq(A, A.sum(axis=1) + unexplained), 1, rtol=1e-12)


def test_the_normal_equations_fail_on_filip():
    x, y, certified = nist("Filip")
    assert not np.allclose(normal_equations(powers(x, 10), y), certified, rtol=1e-2, atol=0)


@given(seeds, st.sampled_from([1, 3, 24, 25, 40]), st.sampled_from([0, 1e5]))
def test_weighted_matrix_fit_agrees_with_numpy_on_the_rows_that_count(seed, width, offset):
    rng = np.random.default_rng(seed)
    A, B = rng.normal(offset, 1, (1100, width)), rng.normal(size=(1100, 2))
    weights = rng.random(1100) * (rng.random(1100) < 0.7)
    used, roots = weights > 0, np.sqrt(weights)[:, None]
    expected = np.linalg.lstsq((roots * A)[used], (roots * B)[used])[0]
    B[~used] = 1e30
    assert_allclose(rl.lstsq(A, B, weights), expected, atol=1e-9)
    if offset == 0:
        assert_allclose(normal_equations(A, B, weights), expected, atol=1e-9)


@pytest.mark.parametrize("width", [3, 30])
@given(seeds, st.integers(-200, 200))
def test_a_fit_follows_extreme_units(width, seed, exponent):
    rng = np.random.default_rng(seed)
    A, b = rng.normal(1e4, 1, (60, width)), rng.normal(size=60)
    units = 10.0 ** (exponent + rng.integers(-50, 50, width))
    scaled = rl.lstsq(A * units, b * 10.0**exponent)
    assert_allclose(scaled * units / 10.0**exponent, rl.lstsq(A, b), atol=1e-9)


@pytest.mark.parametrize("solve", SOLVERS)
def test_large_offset(solve):
    k = np.arange(20)
    assert solve(powers(1.7e9 + 60 * k, 1), 4 + 0.03 * k)[1] == pytest.approx(5e-4, rel=1e-7)


@pytest.mark.parametrize("solve", SOLVERS)
def test_unequal_columns(solve):
    A = powers(np.arange(100, 601, 20), 4)
    b = A @ [5, 0.2, -1e-3, 1e-6, 1e-9]
    assert_allclose(A @ solve(A, b), b, atol=1e-9, rtol=0)


@pytest.mark.parametrize("solve", SOLVERS)
def test_layout_does_not_matter_and_input_is_unchanged(solve):
    table = np.random.default_rng(0).integers(-9, 9, (12, 4)).astype(float)
    table.flags.writeable = False
    A, b = table[:, :3], table[:, 3]
    expected = solve(A.copy(), b.copy())
    for convert in (np.asarray, np.asfortranarray, np.float32, np.int32, np.ndarray.tolist):
        assert_array_equal(solve(convert(A), convert(b)), expected)


@pytest.mark.parametrize("solve", SOLVERS)
@pytest.mark.parametrize(
    ("A", "b", "message"),
    [
        ([[1], [np.nan]], [1, 2], "A must be finite, but row 1"),
        ([[1], [2]], [np.inf, 2], "b must be finite, but row 0"),
        ([1, 2], [1, 2], r"A must have shape \(n, p\)"),
        (np.ones((2, 0)), [1, 2], r"A must have shape \(n, p\)"),
        ([[1], [2]], [1, 2, 3], "b must have one value for each of A's 2 rows"),
        (np.ones((0, 2)), [], "A has no rows"),
    ],
)
def test_bad_systems_are_named(solve, A, b, message):
    with pytest.raises(ValueError, match=message):
        solve(A, b)


@pytest.mark.parametrize("solve", FULL_RANK_SOLVERS)
@pytest.mark.parametrize("rows", [4, 5000])
def test_dependent_columns_name_the_rank(solve, rows):
    x = np.linspace(0.1, 7, rows)
    for third in (2 * x, 0.3 * x + 7, 0 * x):
        with pytest.raises(rl.DegenerateError, match="rank 2 but 3 columns"):
            solve(np.c_[np.ones(rows), x, third], x)
    with pytest.raises(rl.DegenerateError, match="2 rows"):
        solve(powers([1, 2], 2), [1, 2])


def test_bad_weights_are_named():
    A, b = powers([0, 1, 2], 1), [1, 2, 3]
    with pytest.raises(ValueError, match="weights must not be negative, but row 1"):
        rl.lstsq(A, b, [1, -1, 1])
    with pytest.raises(rl.DegenerateError, match=r"rank 1 .* weights are 0"):
        rl.lstsq(A, b, [0, 1, 0])


def test_the_parabola_through_three_points():
    assert_allclose(
        rl.Polynomial.fit([-1, 0, 2], [1, -1, 7], degree=2).coef, [-1, 0, 2], atol=1e-14
    )


@given(seeds, st.integers(0, 6), st.sampled_from([0, -1e3, 1.7e9]))
def test_a_polynomial_follows_a_shift(seed, degree, shift):
    rng = np.random.default_rng(seed)
    x, y, weights = np.arange(15.0), rng.normal(size=15), rng.random(15)
    expected = np.polynomial.Polynomial.fit(x, y, degree, w=np.sqrt(weights))(x)
    model = rl.Polynomial.fit(x + shift, y, weights, degree=degree)
    assert_allclose(model.residuals(x + shift, y), y - expected, atol=1e-10)


def test_bad_polynomials_are_named():
    with pytest.raises(rl.DegenerateError, match="too few well-separated values for degree 2"):
        rl.Polynomial.fit([1, 1, 2, 2], [1, 2, 3, 4], degree=2)
    with pytest.raises(rl.DegenerateError, match="Polynomial needs at least 3 rows"):
        rl.Polynomial.fit([1, 2], [1, 2], degree=2)
    with pytest.raises(ValueError, match="degree must be an integer"):
        rl.Polynomial.of_degree(1.5)
    with pytest.raises(TypeError, match="of_degree"):
        rl.ransac(rl.Polynomial, [1, 2, 3], [1, 2, 3], threshold=1)


def test_models_are_values():
    for model in (rl.Linear([1, 2]), rl.Polynomial.fit([0, 1, 5], [1, 3, 4], degree=1)):
        assert pickle.loads(pickle.dumps(model)) == model
    assert rl.Polynomial([1, 2, 3])(2) == 17


@pytest.mark.parametrize("coef", [[0, 0, 0, 0], [3, 0, 0, 0], [1, 2, -1, 0.5]])
@pytest.mark.parametrize("outliers", [0, 12])
def test_ransac_fits_both_models(coef, outliers):
    x = np.linspace(-3, 3, 40)
    y, rng = rl.Polynomial(coef)(x), np.random.default_rng(0)
    y[rng.choice(40, outliers, replace=False)] += rng.uniform(5, 50, outliers)
    for family, inputs in [(rl.Polynomial.of_degree(3), x), (rl.Linear, powers(x, 3))]:
        fit = rl.ransac(family, inputs, y, threshold=0.1, rng=0)
        assert_allclose(fit.model.coef, coef, atol=1e-10)
        assert fit.inliers.sum() == 40 - outliers
