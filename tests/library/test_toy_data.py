"""What a newcomer tries first: a handful of rows, with an outlier or two."""

import pytest

import robustlib as rl
from tests.library.scenes import EVERY_MODEL, scene, uncompiled


def toy(family, dimension, seed, inliers, outliers):
    return scene(family, seed, inliers, outliers, noise=0.5, dimension=dimension).data


@pytest.mark.parametrize(("family", "dimension"), EVERY_MODEL)
@pytest.mark.parametrize("outliers", [0, 1, 2])
def test_ransac_accepts_a_clear_majority(family, dimension, outliers):
    inliers = {rl.Ellipse: 7, rl.Homography: 7}.get(family, 6)
    for seed in range(5):
        data = toy(family, dimension, seed, inliers, outliers)
        fit = rl.ransac(family, *data, threshold=5, rng=0)
        assert fit.inliers[:inliers].all()


def test_ransac_finds_four_points_of_six():
    y = [2.1, -9, 6.2, 7.8, 30, 12.1]
    fit = rl.ransac(rl.Polynomial.of_degree(1), range(6), y, threshold=1, rng=0)
    assert fit.inliers.nonzero()[0].tolist() == [0, 2, 3, 5]


@pytest.mark.parametrize(("family", "dimension"), [(rl.Homography, 2), (rl.Affine, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_tukey_drops_two_wrong_matches_of_eight(family, dimension, seed):
    fit = rl.irls(family, *toy(family, dimension, seed, 6, 2), loss=rl.Tukey())
    assert (fit.weights > 0).tolist() == [True] * 6 + [False] * 2


@pytest.mark.parametrize("family", [rl.Line, rl.Circle, rl.Plane, rl.Homography])
def test_a_handful_of_noise_seldom_passes(family):
    refused = 0
    for seed in range(50):
        try:
            rl.ransac(family, *toy(family, 2, seed, 0, 8), threshold=5, rng=0)
        except rl.NoConsensusError:
            refused += 1
    assert refused >= 47


def test_the_only_sample_is_not_tried_ten_thousand_times():
    with pytest.raises(rl.NoConsensusError, match="all 32 samples"):
        rl.ransac(uncompiled(rl.Rigid), [[0, 0], [1, 0]], [[0, 0], [9, 0]], threshold=1)
