"""The withheld regularisation tasks agree with the library, and with scikit-learn."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import robustlib as rl
from tests.course.test_homework import ROOT, solved

SOURCE = ROOT / "solutions" / "hw02_regularization.py"
penalties = st.floats(0.1, 30)


@st.composite
def systems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    return rng.normal(size=(14, 5)) * rng.uniform(0.3, 3, 5), rng.normal(1, 2, 14)


@given(systems(), penalties, st.just(0.0) | penalties)
def test_the_elastic_net_is_a_lasso_with_extra_equations(system, lam1, lam2):
    A, b = system
    stacked = rl.lasso(np.vstack([A, np.sqrt(lam2) * np.eye(5)]), np.pad(b, (0, 5)), lam1)
    np.testing.assert_allclose(
        solved(SOURCE, "elastic_net")["elastic_net"](A, b, lam1, lam2), stacked, atol=1e-6
    )


@given(systems(), penalties)
def test_standardised_ridge_is_ridge_on_standard_scores(system, lam):
    A, b = system
    scores = (A - A.mean(axis=0)) / A.std(axis=0)
    intercept, coef = solved(SOURCE, "standardised_ridge")["standardised_ridge"](A, b, lam)
    expected = b.mean() + scores @ rl.ridge(scores, b - b.mean(), lam)
    np.testing.assert_allclose(intercept + A @ coef, expected, atol=1e-9)


@given(systems(), penalties)
def test_smoothing_is_ridge_on_the_steps(system, lam):
    A, b = system
    A = A - A.mean(axis=1, keepdims=True)  # blind to the level, which leaves only the steps
    steps = rl.ridge(A @ np.tri(5)[:, 1:], b, lam)
    np.testing.assert_allclose(
        np.diff(solved(SOURCE, "smooth_fit")["smooth_fit"](A, b, lam, 1)), steps, atol=1e-8
    )


@given(systems(), penalties, st.integers(2, 5))
def test_cross_validation_agrees_with_scikit_learn(system, lam, folds):
    A, b = system
    split = PredefinedSplit(np.arange(len(b)) % folds)
    predicted = cross_val_predict(Ridge(lam, fit_intercept=False), A, b, cv=split)
    errors = solved(SOURCE, "cross_validate")["cross_validate"](rl.ridge, A, b, [lam], folds)
    np.testing.assert_allclose(errors, [np.mean((b - predicted) ** 2)])
