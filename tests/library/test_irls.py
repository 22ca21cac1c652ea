import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import least_squares, minimize
from statsmodels.robust.robust_linear_model import RLM

import robustlib as rl
from robustlib.datasets import tables
from tests.library.scenes import Slope, scene, seeds

# Coefficients and scale from R 4.5.3: MASS::rlm run to convergence, and robustbase::lmrob ("mm").
R_FITS = {
    ("stackloss", "huber"): ([-41.026485, 0.82938577, 0.92605942, -0.12784632], 2.440489),
    ("stackloss", "tukey"): ([-42.285322, 0.92755899, 0.6507112, -0.11233312], 2.281853),
    ("stackloss", "mm"): ([-41.524612, 0.93884548, 0.57955274, -0.11292186], 1.912352),
    ("stars_cyg", "huber"): ([6.8658945, -0.42852477], 0.7025892),
    ("stars_cyg", "tukey"): ([6.8235082, -0.41798022], 0.7057608),
    ("stars_cyg", "mm"): ([-4.9693877, 2.2531613], 0.4714579),
    ("phones", "huber"): ([-102.52964, 2.0396005], 9.009028),
    ("phones", "tukey"): ([-52.302511, 1.0980465], 1.655456),
    ("phones", "mm"): ([-52.423501, 1.1009571], 2.128944),
    ("engel", "huber"): ([99.428201, 0.53683795], 81.45478),
    ("engel", "tukey"): ([86.236257, 0.55293346], 81.32895),
    ("engel", "mm"): ([85.523508, 0.55388344], 76.3279),
}
L1_COSTS = {"stackloss": 42.08115942, "stars_cyg": 21.94522727, "phones": 844, "engel": 17559.93265}
RESISTANT = [rl.Absolute(), rl.Lp(0.5), rl.Huber(), rl.Cauchy(), rl.GemanMcClure(), rl.Tukey()]


def regression(seed, rows=60):
    rng = np.random.default_rng(seed)
    A = np.column_stack([np.ones(rows), rng.normal(size=(rows, 2))])
    return A, A @ [1, 2, 3] + rng.standard_t(2, rows)


@pytest.mark.parametrize(("name", "method"), R_FITS)
def test_fits_agree_with_r(name, method):
    table = getattr(tables, name)()
    start = None if method == "mm" else rl.Linear.fit(table.design, table.y)
    loss = rl.Huber() if method == "huber" else rl.Tukey()
    fit = rl.irls(rl.Linear, table.design, table.y, loss=loss, start=start)
    coef, scale = R_FITS[name, method]
    assert fit.converged
    assert [*fit.model.coef, fit.scale] == pytest.approx([*coef, scale], rel=2e-5)


@pytest.mark.parametrize("name", L1_COSTS)
def test_absolute_reaches_the_exact_l1_cost(name):
    table = getattr(tables, name)()
    model = rl.irls(rl.Linear, table.design, table.y, loss=rl.Absolute()).model
    assert np.abs(model.residuals(table.design, table.y)).sum() == pytest.approx(L1_COSTS[name])


def test_huber_agrees_with_statsmodels():
    A, b = regression(0, rows=700)
    assert rl.irls(rl.Linear, A, b, loss=rl.Huber()).model.coef == pytest.approx(
        RLM(b, A).fit().params, abs=1e-5
    )


def test_a_given_scale_is_kept_and_agrees_with_scipy():
    A, b = regression(1)
    fit = rl.irls(rl.Linear, A, b, loss=rl.Cauchy(tuning=1), scale=2)
    theirs = least_squares(lambda c: b - A @ c, [1, 2, 3], loss="cauchy", f_scale=2, ftol=1e-14)
    assert fit.scale == 2
    assert fit.model.coef == pytest.approx(theirs.x, abs=1e-5)


@pytest.mark.parametrize("loss", [rl.Lp(1.5), rl.Squared(), rl.Lp(3), rl.Lp(10)], ids=repr)
def test_lp_minimises_its_norm(loss):
    A, b = regression(2)
    fit = rl.irls(rl.Linear, A, b, loss=loss)
    best = minimize(lambda c: np.linalg.norm(b - A @ c, loss.p), [1, 2, 3])
    assert fit.converged
    assert fit.model.coef == pytest.approx(best.x, abs=1e-3)


@pytest.mark.parametrize("loss", [rl.Huber(), rl.Tukey()], ids=repr)
@settings(max_examples=10)
@given(seed=seeds)
def test_a_fit_follows_a_shift_and_a_change_of_units(loss, seed):
    A, b = regression(seed)
    fit = rl.irls(rl.Linear, A, b, loss=loss)
    moved = rl.irls(rl.Linear, A * [1, 1e9, 1e-9] + [0, 1e14, 0], 1e-8 * (b + 1e4), loss=loss)
    assert moved.converged
    assert moved.scale == pytest.approx(1e-8 * fit.scale, rel=1e-4, abs=0)
    assert moved.weights == pytest.approx(fit.weights, abs=1e-3)


@settings(max_examples=5)
@given(seed=seeds)
def test_a_line_fit_follows_a_rotation(seed):
    (points,) = scene(rl.Line, seed, 40, 5, noise=1).data
    turned = points @ [[0.6, 0.8], [-0.8, 0.6]] + [5e5, 5.4e6]
    weights = rl.irls(rl.Line, points, loss=rl.Huber()).weights
    assert rl.irls(rl.Line, turned, loss=rl.Huber()).weights == pytest.approx(weights, abs=1e-4)


@pytest.mark.parametrize("loss", RESISTANT, ids=repr)
@pytest.mark.parametrize("unit", [1, 1e-8, 0])
def test_an_exact_majority_is_fitted_exactly(loss, unit):
    x = np.arange(12)
    y = unit * (3.0 * x - 2)
    y[7] = 200 * (unit or 1)
    fit = rl.irls(rl.Linear, np.vander(x, 2, increasing=True), y, loss=loss)
    assert fit.converged
    assert fit.model.coef == pytest.approx([-2 * unit, 3 * unit], abs=1e-11 * (unit or 1))
    assert fit.weights[7] < 1e-9 * np.delete(fit.weights, 7).min()


@pytest.mark.parametrize("loss", RESISTANT, ids=repr)
def test_time_stamps_keep_their_slope(loss):
    k = np.arange(20)
    A, b = np.column_stack([np.ones(20), 1.7e9 + 60 * k]), 4 + 0.03 * k + 50 * (k == 5)
    fit = rl.irls(rl.Linear, A, b, loss=loss)
    assert fit.converged
    assert fit.model.coef[1] == pytest.approx(5e-4, rel=1e-7)


@pytest.mark.parametrize("loss", [rl.Absolute(), rl.Huber()], ids=repr)
@pytest.mark.parametrize("family", [rl.Line, rl.Circle, rl.Homography])
def test_convex_losses_resist_a_few_outliers(family, loss):
    truth = scene(family, 3, 100, 10, noise=0.5)
    assert truth.error(rl.irls(family, *truth.data, loss=loss).model) < 1


def test_a_users_own_loss_and_model():
    class Sine:
        def weights(self, u):
            return np.sin(u / 1.339) / u * (np.abs(u) < 1.339 * np.pi)

    x = np.arange(12.0)
    fit = rl.irls(Slope, x, np.where(x == 7, 200, 3 * x - 2), loss=Sine())
    assert fit.model.coef == pytest.approx([-2, 3])
    assert fit.weights.nonzero()[0].tolist() == [0, 1, 2, 3, 4, 5, 6, 8, 9, 10, 11]


def test_the_trace_runs_downhill_from_the_start_to_the_result():
    A, b = regression(4)
    start, loss = rl.Linear([0, 0, 0]), rl.Huber()
    fit = rl.irls(rl.Linear, A, b, loss=loss, scale=1, start=start, trace=True)
    costs = [loss.rho(step.model.residuals(A, b)).sum() for step in fit.trace]
    assert len(costs) == fit.iterations + 1
    assert np.diff(costs).max() < 1e-10
    assert (fit.trace[0].model, fit.trace[-1].model) == (start, fit.model)
    assert fit.weights == pytest.approx(loss.weights(fit.model.residuals(A, b)))


def test_running_out_of_iterations_is_not_convergence():
    fit = rl.irls(rl.Linear, *regression(5), loss=rl.Huber(), max_iterations=2)
    assert (fit.converged, fit.iterations) == (False, 2)


class Negative:
    def weights(self, u):
        return u


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"loss": rl.Tukey}, TypeError, "loss"),
        ({"loss": "huber"}, TypeError, "loss"),
        ({"loss": Negative()}, ValueError, "loss.weights"),
        ({"scale": 0}, ValueError, "scale"),
        ({"start": [1, 2, 3]}, TypeError, "start"),
        ({"max_iterations": 0}, ValueError, "max_iterations"),
        ({"tolerance": -1}, ValueError, "tolerance"),
        ({"start": rl.Linear([1e6, 0, 0]), "scale": 1}, rl.DegenerateError, "start is too far"),
    ],
)
def test_bad_options_are_named(options, error, message):
    with pytest.raises(error, match=message):
        rl.irls(rl.Linear, *regression(6), **{"loss": rl.Tukey(), **options})
