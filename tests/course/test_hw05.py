"""The withheld M-estimation tasks agree with the library, and with statsmodels."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.robust.norms import Hampel

import robustlib as rl
from tests.course.test_homework import ROOT, solved

SOURCE = ROOT / "solutions" / "hw05_m_estimators.py"
generators = st.integers(0, 10**6).map(np.random.default_rng)


@given(generators)
def test_hampels_loss_is_that_of_statsmodels(rng):
    corners, u = np.cumsum(rng.uniform(0.2, 3, 3)), rng.normal(0, 5, 40)
    theirs = Hampel(*corners)
    ours = solved(SOURCE, "hampel")["hampel"](u, *corners)
    np.testing.assert_allclose(ours, [theirs.rho(u), theirs.psi(u), theirs.weights(u)], atol=1e-12)


@pytest.mark.parametrize("loss", [rl.Huber, rl.Cauchy, rl.GemanMcClure, rl.Tukey])
def test_tuning_gives_the_defaults_of_the_library(loss):
    tuning = solved(SOURCE, "tuning_for")["tuning_for"](lambda u, c: loss(c).psi(u), 0.95)
    assert tuning == pytest.approx(loss().tuning, abs=1e-3)


@given(generators)
def test_a_shrinking_scale_ends_where_a_robust_start_does(rng):
    variables = solved(SOURCE, "anneal")
    A, b, truth = variables["made_up_regression"](120, 3, 0.2, 20, rng)
    _, path = variables["anneal"](A, b, 0.5, 0.5, 15)
    fit = rl.irls(rl.Linear, A, b, loss=rl.GemanMcClure(1), scale=0.5, start=rl.Linear(truth))
    np.testing.assert_allclose(path[-1], fit.model.coef, atol=1e-5)


def test_trimmed_squares_drops_the_giants():
    stars = rl.datasets.stars_cyg()
    starts = np.array([rl.lstsq(stars.design, stars.y), [-12, 4]])
    trimmed_squares = solved(SOURCE, "trimmed_squares")["trimmed_squares"]
    theta, kept = trimmed_squares(stars.design, stars.y, 43, starts)
    assert np.flatnonzero(~kept).tolist() == [10, 19, 29, 33]
    np.testing.assert_allclose(theta, rl.lstsq(stars.design, stars.y, weights=1.0 * kept))
