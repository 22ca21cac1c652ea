"""The registration tasks agree with the library where their problems meet."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import robustlib as rl
from robustlib.registration import estimate_normals
from tests.course.test_homework import ROOT, solved

SOURCE = ROOT / "solutions" / "hw09_registration.py"
generators = st.integers(0, 10**6).map(np.random.default_rng)


@given(generators)
def test_both_loops_find_the_motion_that_icp_finds(rng):
    homework = solved(SOURCE, "trimmed_icp")
    dst = rng.uniform(-1, 1, (80, 3))
    src = dst[:60] @ homework["turn"](*rng.normal(0, 0.02, 3)) + rng.normal(0, 0.02, 3)
    cluttered = np.vstack([src, rng.uniform(3, 4, (20, 3))])
    wanted = rl.icp(cluttered, dst, max_distance=0.5).model(src)
    trimmed = homework["trimmed_icp"](cluttered, dst, 60, np.eye(3), np.zeros(3), 0.0, 20)
    for R, t in trimmed[:2], solved(SOURCE, "plain_icp")["plain_icp"](src, dst, 10):
        np.testing.assert_allclose(src @ R.T + t, wanted, atol=1e-6)


@given(generators, st.sampled_from([2, 3]))
def test_the_similarity_is_the_librarys(rng, dimension):
    (src, dst), weights = rng.normal(size=(2, 20, dimension)), rng.uniform(0.1, 2, 20)
    A, t = solved(SOURCE, "similarity_fit")["similarity_fit"](src, dst, weights)
    np.testing.assert_allclose(src @ A.T + t, rl.Similarity.fit(src, dst, weights)(src), atol=1e-9)


@given(generators)
def test_the_ground_is_ransacs_plane_when_it_is_the_largest(rng):
    homework = solved(SOURCE, "ground_plane")
    points = homework["room"](rng, floor=70, wall=30)
    normal, offset, inliers = homework["ground_plane"](points, np.eye(3)[2], 0.3, 0.05, 60, rng)
    fit = rl.ransac(rl.Plane, points, threshold=0.05, rng=rng)
    assert np.array_equal(inliers, fit.inliers)
    np.testing.assert_allclose(points @ normal + offset, fit.model.residuals(points), atol=2e-3)


@given(generators)
def test_the_normals_of_a_smooth_surface_are_the_librarys(rng):
    x, y = rng.uniform(-1, 1, (2, 400))
    bowl = np.column_stack([x, y, 0.1 * (x**2 + y**2)])
    normals = solved(SOURCE, "surface_normals")["surface_normals"](bowl, 12, np.array([0, 0, 9.0]))
    assert np.abs(np.sum(normals * estimate_normals(bowl), axis=1)).min() > 0.99
