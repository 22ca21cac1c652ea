import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import robustlib as rl
from robustlib import kernels
from robustlib.robust.m_estimation import weigher
from robustlib.robust.scale import floored_scale, half_width
from tests.library.scenes import seeds

values = st.one_of(st.floats(-1e300, 1e300), st.sampled_from([-1.0, -0.0, 0.0, 1.0]))


@given(st.lists(values, min_size=1, max_size=80))
def test_the_compiled_scale_is_the_mad_scale(residuals):
    assert floored_scale(np.array(residuals), 0) == rl.mad_scale(residuals)


@given(st.lists(st.floats(), min_size=1, max_size=80), st.data())
def test_residuals_that_are_not_finite_rank_last(residuals, data):
    size = data.draw(st.integers(1, len(residuals)))
    ordered = np.sort(np.fmin(np.abs(residuals), np.inf))
    assert half_width(np.array(residuals), size) == ordered[(len(residuals) + size - 1) // 2]


@given(seeds, st.integers(1, 500))
def test_the_middles_of_a_table(seed, rows):
    table = np.random.default_rng(seed).integers(-9, 5, (rows, 3)) / 3
    centre = np.sort(table, axis=0)[rows // 2]
    spread = np.sort(np.abs(table - centre), axis=0)[rows // 2]
    assert_array_equal(kernels.medians.middles(table), np.c_[np.abs(centre), spread])


@pytest.mark.parametrize("loss", [rl.Huber, rl.Cauchy, rl.GemanMcClure, rl.Tukey])
@given(st.lists(values, min_size=1, max_size=40), st.floats(0.1, 10))
def test_compiled_weights_are_those_of_the_loss(loss, u, tuning):
    u = np.array([*u, tuning])
    assert_allclose(weigher(loss(tuning))(u), loss(tuning).weights(u), rtol=1e-13, atol=1e-15)
