import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.robust import norms

import robustlib as rl
from robustlib.robust.scale import s_scale

TUNED = [rl.Huber(), rl.Cauchy(), rl.GemanMcClure(), rl.Tukey()]
LOSSES = [rl.Squared(), rl.Absolute(), rl.Lp(0.5), rl.Lp(1.5), rl.Lp(3), rl.Tukey(2), *TUNED]


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
@given(size=st.floats(0.01, 30), sign=st.sampled_from([-1, 1]))
def test_psi_is_the_derivative_of_rho_and_weights_are_psi_over_u(loss, size, sign):
    u, step = sign * size, 1e-6
    slope = (loss.rho(u + step) - loss.rho(u - step)) / (2 * step)
    assert loss.psi(u) == pytest.approx(slope, rel=1e-5, abs=1e-6)
    assert loss.weights(u) == pytest.approx(loss.psi(u) / u)


@pytest.mark.parametrize("loss", LOSSES, ids=repr)
def test_a_zero_residual_costs_nothing_and_has_a_finite_weight(loss):
    assert loss.rho(0) == loss.psi(0) == 0
    assert 0 < loss.weights(0) < np.inf
    assert loss.weights(np.ones((2, 3), int)).shape == (2, 3)


@pytest.mark.parametrize("loss", TUNED, ids=repr)
def test_default_tuning_is_95_percent_efficient(loss):
    u = np.linspace(-10, 10, 20_001)
    mass = stats.norm.pdf(u) * (u[1] - u[0])
    efficiency = (mass @ (u * loss.psi(u))) ** 2 / (mass @ loss.psi(u) ** 2)
    assert efficiency == pytest.approx(0.95, abs=2e-4)


@pytest.mark.parametrize("loss", TUNED, ids=repr)
def test_a_huge_residual_does_not_overflow(loss):
    assert loss.weights(1e300) < 1e-100
    assert np.isfinite(loss.rho(1e300))


@pytest.mark.parametrize(
    ("ours", "theirs"), [(rl.Huber(), norms.HuberT()), (rl.Tukey(), norms.TukeyBiweight())]
)
def test_losses_agree_with_statsmodels(ours, theirs):
    u = np.linspace(-8, 8, 50)
    for method in ("rho", "psi", "weights"):
        assert getattr(ours, method)(u) == pytest.approx(getattr(theirs, method)(u))


@given(st.lists(st.floats(-1e6, 1e6), min_size=1))
def test_mad_scale_is_the_scaled_median(values):
    assert rl.mad_scale(values) == pytest.approx(np.median(np.abs(values)) / 0.6745)


def test_both_scales_estimate_sigma():
    noise = np.random.default_rng(0).normal(0, 3, 100_000)
    assert [rl.mad_scale(noise), s_scale(noise, 0, 1e-12)] == pytest.approx([3, 3], rel=0.01)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: rl.Huber(0), "tuning"),
        (lambda: rl.Lp(-1), "p"),
        (lambda: rl.Absolute(floor=0), "floor"),
        (lambda: rl.mad_scale([]), "residuals"),
        (lambda: rl.mad_scale([1, np.nan]), "residuals"),
    ],
)
def test_bad_input_is_named(call, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        call()
