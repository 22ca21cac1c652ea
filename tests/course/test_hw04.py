"""The fits of homework 4 agree with the library, in the cases that both can solve."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.linalg import null_space

import robustlib as rl
from coursekit.homework.source import read_cells
from robustlib.robust.reweighting import reweight

SOURCE = Path(__file__).parents[2] / "solutions" / "hw04_l1.py"
few = settings(max_examples=20)


@pytest.fixture(scope="module")
def solved():
    names = {}
    exec("\n".join(c.text for c in read_cells(SOURCE) if c.role in ("given", "task")), names)
    return SimpleNamespace(**names)


@st.composite
def systems(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    return rng.normal(size=(15, draw(st.integers(1, 4)))), rng.standard_t(2, 15)


@few
@given(system=systems(), rounds=st.integers(0, 6))
def test_irls_takes_the_steps_of_the_librarys_loop(solved, system, rounds):
    A, b = system
    expected, _, _ = reweight(
        lambda weights: rl.lstsq(A, b, weights),
        lambda theta: b - A @ theta,
        rl.Absolute(floor=0.01).weights,
        lambda r: 1.0,
        rl.lstsq(A, b),
        rounds,
        tolerance=0,
    )
    assert_allclose(solved.l1_irls(A, b, 0.01, rounds), expected, atol=1e-9)


@few
@given(system=systems())
def test_the_middle_quantile_is_the_l1_fit(solved, system):
    assert_allclose(solved.quantile_fit(*system, 0.5), rl.lad(*system).coef, atol=1e-6)


@few
@given(system=systems())
def test_the_minimax_fit_beats_the_librarys_fits_in_its_own_norm(solved, system):
    A, b = system
    theta, worst = solved.minimax_fit(A, b)
    assert worst == pytest.approx(rl.norm(b - A @ theta, np.inf))
    for rival in rl.lad(A, b), rl.Linear.fit(A, b):
        assert worst <= rl.norm(rival.residuals(A, b), np.inf) + 1e-7


@few
@given(system=systems())
def test_basis_pursuit_finds_the_residuals_of_the_l1_fit(solved, system):
    A, b = system
    blind_to_fits = null_space(A.T).T
    smallest = solved.basis_pursuit(blind_to_fits, blind_to_fits @ b)
    assert_allclose(smallest, rl.lad(A, b).residuals(A, b), atol=1e-6)


@few
@given(system=systems())
def test_the_geometric_median_of_numbers_is_their_l1_constant(solved, system):
    _, values = system
    expected = rl.lad(np.ones((15, 1)), values).coef
    assert_allclose(solved.geometric_median(values[:, None]), expected, atol=1e-5)
