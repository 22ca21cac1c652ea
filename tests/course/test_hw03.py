"""The withheld rotation tasks agree with the library, and with SciPy where it has them."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

import robustlib as rl
from tests.course.test_homework import ROOT, solved

SOURCE = ROOT / "solutions" / "hw03_rotations.py"
generators = st.integers(0, 10**6).map(np.random.default_rng)


def scalar_first(rotation):
    return np.roll(rotation.as_quat(), 1, axis=-1)


def assert_same_rotation(q, rotation):
    np.testing.assert_allclose(rl.Quaternion(*q).as_matrix(), rotation.as_matrix(), atol=1e-9)


@given(generators)
def test_a_known_axis_gives_the_rigid_fit_of_the_plane_across_it(rng):
    src, dst = rng.normal(size=(2, 8, 3))
    frame = Rotation.from_quat(rng.normal(size=4)).as_matrix()
    angle, shift = solved(SOURCE, "fit_about_axis")["fit_about_axis"](src, dst, 3 * frame[:, 2])
    flat = rl.Rigid.fit(src @ frame[:, :2], dst @ frame[:, :2])
    np.testing.assert_allclose([np.cos(angle), np.sin(angle)], flat.rotation[:, 0], atol=1e-9)
    np.testing.assert_allclose(shift @ frame[:, :2], flat.translation, atol=1e-9)


@given(generators)
def test_the_mean_is_the_rotation_nearest_to_the_mean_matrix(rng):
    poses, weights = Rotation.from_quat(rng.normal(size=(6, 4))), rng.random(6)
    mean = solved(SOURCE, "mean_rotation")["mean_rotation"](scalar_first(poses), weights)
    assert_same_rotation(mean, poses.mean(weights))
    nearest = rl.rotations.nearest_quaternion(np.average(poses.as_matrix(), 0, weights))
    assert_same_rotation(mean, rl.Quaternion(*nearest))


@given(generators, st.floats(0, 1))
def test_slerp_agrees_with_scipy(rng, t):
    ends = Rotation.from_quat(rng.normal(size=(2, 4)))
    assert_same_rotation(
        solved(SOURCE, "slerp")["slerp"](*scalar_first(ends), t), Slerp([0, 1], ends)(t)
    )


@given(generators)
def test_the_smallest_turn_agrees_with_scipy(rng):
    a, b = rng.normal(size=(2, 3))
    assert_same_rotation(
        solved(SOURCE, "turn_between")["turn_between"](a, b), Rotation.align_vectors(b, a)[0]
    )
