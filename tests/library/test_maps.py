import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation
from skimage.transform import EuclideanTransform, SimilarityTransform

import robustlib as rl
from robustlib.models.maps import procrustes
from tests.library.scenes import MAPS, scene, seeds


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize(
    ("family", "peer"), [(rl.Rigid, EuclideanTransform), (rl.Similarity, SimilarityTransform)]
)
@given(seed=seeds)
def test_agreement_with_scikit_image(family, peer, dimension, seed):
    data = scene(family, seed, 20, 10, noise=30, dimension=dimension).data
    assert_allclose(family.fit(*data).matrix, peer.from_estimate(*data).params, atol=1e-9)


def test_weighted_rigid_fit_agrees_with_scipy():
    src, dst = scene(rl.Rigid, 0, noise=30, dimension=3).data
    weights = np.random.default_rng(0).random(100)
    centred = [points - np.average(points, axis=0, weights=weights) for points in (dst, src)]
    expected = Rotation.align_vectors(*centred, weights)[0].as_matrix()
    assert_allclose(rl.Rigid.fit(src, dst, weights).rotation, expected, atol=1e-12)


@pytest.mark.parametrize("dimension", [2, 3])
def test_affine_fit_is_plain_least_squares(dimension):
    src, dst = scene(rl.Affine, 0, noise=30, dimension=dimension).data
    expected = np.linalg.lstsq(np.column_stack([src, np.ones(100)]), dst)[0].T
    assert_allclose(rl.Affine.fit(src, dst).matrix[:-1], expected, atol=1e-9)


@pytest.mark.parametrize("family", [rl.Rigid, rl.Similarity])
def test_a_mirror_image_gets_a_rotation(family):
    src = np.array([(0, 0), (4, 0), (4, 1), (0, 3)])
    model = family.fit(src, src * [-1, 1])
    assert np.linalg.det(model.rotation) == pytest.approx(1)
    assert model.residuals(src, src * [-1, 1]).max() > 1


@pytest.mark.parametrize("first", [*MAPS, rl.Homography])
@pytest.mark.parametrize("second", [*MAPS, rl.Homography])
def test_maps_compose_into_the_wider_family_and_invert(first, second):
    a, b = first.fit(*scene(first, 0).data), second.fit(*scene(second, 1).data)
    points = scene(rl.Line, 0, 5).data[0]
    assert type(b @ a) is max(first, second, key=[*MAPS, rl.Homography].index)
    assert_allclose((b @ a)(points), b(a(points)))
    assert_allclose((b @ a).inverse()(b(a(points))), points)


@pytest.mark.parametrize(
    ("family", "matrix"),
    [
        (rl.Translation, np.diag([-1, -1, 1])),
        (rl.Rigid, np.diag([2, 2, 1])),
        (rl.Rigid, np.diag([1, 1, -1, 1])),
        (rl.Similarity, np.diag([1, 2, 1])),
        (rl.Similarity, np.diag([0, 0, 1])),
        (rl.Affine, np.ones((3, 3))),
        (rl.Affine, np.eye(3)[:2]),
    ],
)
def test_a_matrix_outside_the_family_is_refused(family, matrix):
    with pytest.raises(ValueError, match="matrix"):
        family(matrix)


def test_dimensions_do_not_mix():
    with pytest.raises(ValueError, match="2D map and a 3D map"):
        rl.Rigid(np.eye(3)) @ rl.Rigid(np.eye(4))
    with pytest.raises(ValueError, match=r"points must have shape \(n, 3\)"):
        rl.Rigid(np.eye(4))([[1, 2]])


@given(seed=seeds, count=st.integers(4, 900), shift=st.sampled_from([0, 1e9]))
@pytest.mark.parametrize("dimension", [2, 3])
def test_the_compiled_rigid_fit_is_procrustes(dimension, seed, count, shift):
    src, dst = (a + shift for a in scene(rl.Rigid, seed, count, noise=9, dimension=dimension).data)
    weights = np.random.default_rng(seed).lognormal(0, 2, count)
    rotation, translation = procrustes(src, dst, weights)
    motion = rl.Rigid.fit(src, dst, weights)
    assert_allclose(motion.rotation, rotation, atol=1e-9)
    assert_allclose(motion(src), src @ rotation.T + translation, rtol=1e-14, atol=1e-6)
