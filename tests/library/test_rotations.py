import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import robustlib as rl
from robustlib.models.maps import procrustes
from robustlib.rotations import complex_fit, horn, quaternion_matrix, quaternion_product

generators = st.integers(0, 2**32).map(np.random.default_rng)


@given(generators)
def test_quaternions_agree_with_scipy(rng):
    p, q, points = rng.normal(size=4), rng.normal(size=4), rng.normal(size=(5, 3))
    ours = rl.Quaternion(*p) * rl.Quaternion(*q).conjugate()
    theirs = Rotation.from_quat(np.roll(p, -1)) * Rotation.from_quat(np.roll(q, -1)).inv()
    assert_allclose(ours.as_matrix(), theirs.as_matrix(), atol=1e-12)
    assert_allclose(ours.rotate(points), theirs.apply(points), atol=1e-12)
    assert ours.angle == pytest.approx(theirs.magnitude())
    recovered = rl.Quaternion.from_matrix(theirs.as_matrix()).as_array()
    assert_allclose(recovered, np.roll(theirs.as_quat(canonical=True), 1), atol=1e-12)


@given(
    generators, st.sampled_from([0, 1e-12, 1, -2, np.pi, np.pi - 1e-9, 7]), st.integers(-200, 200)
)
def test_axis_and_angle_survive_a_round_trip(rng, angle, exponent):
    axis = rng.normal(size=3)
    matrix = rl.Quaternion.from_axis_angle(axis * 10.0**exponent, angle).as_matrix()
    expected = Rotation.from_rotvec(angle * axis / np.linalg.norm(axis)).as_matrix()
    assert_allclose(matrix, expected, atol=1e-14)
    assert_allclose(rl.Quaternion.from_matrix(matrix).as_matrix(), matrix, atol=1e-14)


@pytest.mark.parametrize("axis", [*np.eye(3), [1, 1, 0], [1, -1, 0], [0, 1, -1], [-1, 1, 1]])
def test_exact_half_turns(axis):
    matrix = 2 * np.outer(axis, axis) / np.dot(axis, axis) - np.eye(3)
    assert_allclose(rl.Quaternion.from_matrix(matrix).as_matrix(), matrix, atol=1e-14)


def test_hamiltons_rule():
    _, i, j, k = np.eye(4)
    assert quaternion_product(quaternion_product(i, j), k).tolist() == [-1, 0, 0, 0]


@given(generators)
def test_a_printed_matrix_is_accepted(rng):
    matrix = rl.Quaternion(*rng.normal(size=4)).as_matrix()
    assert_allclose(rl.Quaternion.from_matrix(matrix.round(3)).as_matrix(), matrix, atol=2e-3)


@given(generators, st.sampled_from([1, -1]))
def test_horn_and_complex_numbers_agree_with_procrustes(rng, mirror):
    src, weights = rng.normal(size=(9, 3)) + 1e4, rng.random(9)
    dst = rl.Quaternion(*rng.normal(size=4)).rotate(mirror * src) + rng.normal(0, 0.1, (9, 3))
    q, shift = horn(src, dst, weights)
    rotation, expected_shift = procrustes(src, dst, weights)
    assert_allclose(quaternion_matrix(q), rotation, atol=1e-10)
    assert_allclose(shift, expected_shift, atol=1e-6)

    turn, shift = complex_fit(src[:, :2], dst[:, :2], weights)
    rotation, expected_shift = procrustes(src[:, :2], dst[:, :2], weights)
    assert turn == pytest.approx(complex(*rotation[:, 0]))
    assert_allclose(shift, expected_shift, atol=1e-6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.Quaternion.from_matrix(np.diag([1, -1, 1])), "reflection"),
        (lambda: rl.Quaternion.from_matrix(1.01 * np.eye(3)), "orthonormal"),
        (lambda: rl.Quaternion.from_matrix(1e200 * np.eye(3)), "orthonormal"),
        (lambda: rl.Quaternion.from_matrix(np.eye(4)), "matrix must have shape"),
        (lambda: rl.Quaternion.from_axis_angle([0, 0, 0], 1), "axis must not be zero"),
        (lambda: rl.Quaternion.from_axis_angle([0, 0, 1], np.nan), "angle must be finite"),
        (lambda: rl.Quaternion(0, 0, 0, 0).as_matrix(), "not a rotation"),
        (lambda: rl.Quaternion(1, 0, np.inf, 0), "must be finite"),
        (lambda: rl.Quaternion(1, 0, 0, 0).rotate([[1, 2]]), "points must have shape"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
