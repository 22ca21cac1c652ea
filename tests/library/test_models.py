import copy
import dataclasses
import pickle

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import least_squares
from skimage.measure import LineModelND

import robustlib as rl
from robustlib import checks
from tests.library.scenes import EVERY_MODEL, random_rotation, scene, seeds

every_model = pytest.mark.parametrize(("family", "dimension"), EVERY_MODEL)


def distances(model, data):
    return np.abs(model.residuals(*data))


@every_model
@given(seed=seeds, extra=st.sampled_from([0, 1, 50]))
def test_exact_data_are_fitted_exactly(family, dimension, seed, extra):
    truth = scene(family, seed, dimension=dimension)
    count = checks.sample_size(family, truth.data) + extra
    assert truth.error(family.fit(*(array[:count] for array in truth.data))) < 1e-5


@every_model
@given(seed=seeds, unit=st.sampled_from([1e-8, 1, 1e7]), shift=st.sampled_from([0, 5e6]))
def test_a_fit_follows_a_rotation_a_shift_and_new_units(family, dimension, seed, unit, shift):
    data = scene(family, seed, noise=2, dimension=dimension).data
    turn = random_rotation(np.random.default_rng(seed + 1), dimension)
    moved = [unit * (array @ turn + shift) for array in data]
    expected = distances(family.fit(*data), data)
    assert_allclose(distances(family.fit(*moved), moved) / unit, expected, atol=1e-3)


@every_model
@given(seed=seeds)
def test_a_weight_is_a_number_of_copies(family, dimension, seed):
    data = scene(family, seed, 30, 5, noise=2, dimension=dimension).data
    copies = np.r_[np.random.default_rng(seed).integers(1, 4, 30), np.zeros(5, int)]
    repeated = family.fit(*(array.repeat(copies, axis=0) for array in data))
    weighted = family.fit(*data, weights=1e-30 * copies)
    assert_allclose(distances(weighted, data), distances(repeated, data), atol=1e-3)


def test_line_agrees_with_scikit_image():
    (points,) = scene(rl.Line, 0, noise=20).data
    expected = LineModelND.from_estimate(points).residuals(points)
    assert_allclose(distances(rl.Line.fit(points), [points]), expected, atol=1e-9)


def test_circle_on_a_short_noisy_arc_is_the_geometric_optimum():
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, 0.8, 200)
    points = 100 * np.column_stack([np.cos(angles), np.sin(angles)]) + rng.normal(0, 2, (200, 2))
    best = least_squares(lambda p: np.hypot(*(points - p[:2]).T) - p[2], [0, 0, 100], ftol=1e-14)
    circle = rl.Circle.fit(points)
    assert_allclose([*circle.center, circle.radius], best.x, atol=1e-3)


def test_homography_agrees_with_opencv():
    src, dst = scene(rl.Homography, 0, noise=2).data
    expected = cv2.perspectiveTransform(src[None], cv2.findHomography(src, dst)[0])[0]
    assert_allclose(rl.Homography.fit(src, dst)(src), expected, atol=1e-3)


def test_a_homography_whose_last_entry_is_zero():
    truth = rl.Homography([[2, 0, 1], [0, 1, 3], [1, 1, 0]])
    src = [(1, 1), (3, 1), (1, 3), (2, 6), (5, 3), (3, 13)]
    assert_allclose(rl.Homography.fit(src, truth(src)).matrix, truth.matrix, atol=1e-9)


def test_homographies_compose_right_to_left_and_invert():
    shift = rl.Homography([[1, 0, 5], [0, 1, 0], [0, 0, 1]])
    double = rl.Homography(np.diag([4, 4, 2]))
    assert_allclose((double @ shift)([[1, 1]]), [[12, 2]])
    assert_allclose((double @ shift).inverse()([[12, 2]]), [[1, 1]])
    with pytest.raises(rl.DegenerateError, match="singular"):
        rl.Homography(np.diag([1, 0, 1])).inverse()


k = np.arange(6)
SQUARE = [(0, 0), (9, 0), (9, 9), (0, 9)]
THREE_IN_LINE = [(0, 0), (20, 0), (50, 0), (10, 40)]


@pytest.mark.parametrize(
    ("family", "data"),
    [
        (rl.Line, [[(0.1, 0.7)] * 7]),
        (rl.Line, [[(1, 2)]]),
        (rl.Line, [[]]),
        (rl.Circle, [np.column_stack([100 + 0.1 * k, 200 + 0.3 * k])]),
        (rl.Circle, [np.column_stack([5e5 + 0.1 * k, 5.4e6 + 0.3 * k])]),
        (rl.Homography, [THREE_IN_LINE, THREE_IN_LINE]),
        (rl.Homography, [THREE_IN_LINE, SQUARE]),
        (rl.Homography, [SQUARE, THREE_IN_LINE]),
        (rl.Homography, [np.column_stack([k, 2 * k + 1])] * 2),
        (rl.Homography, [SQUARE[:3], SQUARE[:3]]),
        (rl.Plane, [[(0, 0, 0), (1, 2, 3)]]),
        (rl.Plane, [5e5 + np.outer(k, [0.1, 0.2, 0.7])]),
        (rl.Ellipse, [np.column_stack([100 + 0.1 * k, 200 + 0.3 * k])]),
        (rl.Ellipse, [SQUARE * 2]),
        (rl.Affine, [np.column_stack([k, 2 * k + 1]), np.column_stack([k, k])]),
        (rl.Affine, [np.column_stack([k, k**2, k + k**2])] * 2),
        (rl.Similarity, [[(0.1, 0.7)] * 4, SQUARE]),
        (rl.Rigid, [SQUARE, [(0.1, 0.7)] * 4]),
        (rl.Rigid, [np.outer(k, [0.1, 0.2, 0.7])] * 2),
        (rl.Translation, [[], []]),
    ],
)
def test_degenerate_data_are_refused_by_every_estimator(family, data):
    with pytest.raises(rl.DegenerateError):
        family.fit(*data)
    with pytest.raises(rl.DegenerateError):
        rl.ransac(family, *data, threshold=0.01, rng=0)
    with pytest.raises(rl.DegenerateError):
        rl.textbook_ransac(family, *data, threshold=0.01, trials=20, rng=0)


@every_model
def test_models_are_values(family, dimension):
    model = family.fit(*scene(family, 0, dimension=dimension).data)
    field = dataclasses.fields(model)[0].name
    for twin in (model, pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert {twin} == {model}
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(twin, field, 0)
        with pytest.raises(ValueError, match="read-only"):
            getattr(twin, field)[0] = 0
    assert model != family.fit(*scene(family, 1).data)
