import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize
from scipy.spatial import KDTree
from skimage.measure import EllipseModel

import robustlib as rl
from robustlib import kernels
from robustlib.models.ellipse import direct_ellipse
from tests.library.scenes import scene, seeds


def trace(center, semi_axes, angle, count, arc=2 * np.pi):
    turns = np.linspace(0, arc, count, endpoint=False)
    points = (semi_axes[0] * np.cos(turns) + 1j * semi_axes[1] * np.sin(turns)) * np.exp(1j * angle)
    return np.column_stack([points.real, points.imag]) + center


def numbers(ellipse):
    return [*ellipse.center, *ellipse.semi_axes, ellipse.angle]


@given(seed=seeds, minor=st.sampled_from([0.01, 1, 4.999, 5]))
def test_residuals_are_distances_to_the_curve(seed, minor):
    on_axes = [(0, 0), (1, 0), (4.8, 0), (5, 0), (-9, 0), (0, 0.5), (0, -7)]
    points = np.vstack([on_axes, np.random.default_rng(seed).normal(0, 4, (50, 2))])
    residuals = rl.Ellipse([0, 0], [5, minor], 0).residuals(points)
    nearest = KDTree(trace([0, 0], [5, minor], 0, 20_000)).query(points)[0]
    assert_allclose(np.abs(residuals), nearest, atol=1e-3)
    assert np.array_equal(residuals > 1e-12, np.sum((points / [5, minor]) ** 2, axis=1) > 1)


def test_map_coordinates():
    fit = rl.Ellipse.fit(trace([5e5, 5.4e6], [3, 2], 0.7, 40))
    assert_allclose(numbers(fit), [5e5, 5.4e6, 3, 2, 0.7], rtol=0, atol=1e-6)


def test_integer_points():
    fit = rl.Ellipse.fit(trace([2500, 1800], [900, 400], 1, 60).round().astype(np.int32))
    assert_allclose(numbers(fit)[:4], [2500, 1800, 900, 400], rtol=0, atol=1)


@pytest.mark.parametrize("minor", [0.01, 7])
def test_a_sliver_and_a_circle(minor):
    assert_allclose(rl.Ellipse.fit(trace([1, 2], [7, minor], 2, 30)).semi_axes, [7, minor])


def test_the_algebraic_start_agrees_with_scikit_image():
    (points,) = scene(rl.Ellipse, 0, noise=5).data
    peer = EllipseModel.from_estimate(points)
    expected = rl.Ellipse(peer.center, peer.axis_lengths, peer.theta)
    assert_allclose(numbers(rl.Ellipse(*direct_ellipse(points, np.ones(100)))), numbers(expected))


def test_the_fit_to_a_noisy_arc_is_the_geometric_optimum():
    points = np.random.default_rng(0).normal(trace([0, 0], [10, 5], 1, 200, arc=3.5), 0.3)

    def cost(p):
        return np.sum(rl.Ellipse(p[:2], p[2:4], p[4]).residuals(points) ** 2)

    assert_allclose(numbers(rl.Ellipse.fit(points)), minimize(cost, [0, 0, 10, 5, 1]).x, atol=1e-3)


@given(seed=seeds, semi_axes=st.sampled_from([(5, 2), (2, 5), (-5, 2), (2, -5)]))
def test_the_derivatives_of_the_distances(seed, semi_axes):
    rng = np.random.default_rng(seed)
    ellipse = np.array([1, 2, *semi_axes, rng.uniform(-7, 7)])
    points = rng.normal(trace(ellipse[:2], semi_axes, ellipse[4], 70), 0.1)

    def distances(p):
        return rl.Ellipse(p[:2], np.abs(p[2:4]), p[4]).residuals(points)

    table = np.empty((6, 70))
    kernels.ellipses.measure(ellipse, points, table)
    assert_allclose(table[0], distances(ellipse), atol=1e-12)
    assert_allclose(table[1:].T, approx_fprime(ellipse, distances), atol=1e-5)
