import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import robustlib as rl
from robustlib import images
from robustlib.images.geometry import corners, warped
from robustlib.images.matching import QUICK, detect, match_features
from robustlib.images.reading import read


def fitted(a, b):
    m = images.match(a, b)
    return rl.ransac(rl.Homography, m.src, m.dst, scores=m.scores, threshold=3, rng=0).model


@settings(max_examples=8, derandomize=True, deadline=None)
@given(angle=st.floats(-180, 180), scale=st.floats(0.7, 1.4), tilt=st.floats(-4e-4, 4e-4))
def test_matches_give_the_true_homography(town, angle, scale, tilt):
    a = town[600:860, 500:760]
    truth = rl.Homography([*cv2.getRotationMatrix2D((130, 130), angle, scale), [tilt, 0, 1]])
    model = fitted(a, warped(a, truth, a.shape))
    assert model.residuals(corners(a), truth(corners(a))).max() < 0.7


def test_points_are_in_the_pixels_of_the_full_size_picture(town):
    large = town[400:2003, 400:2201]
    model = fitted(large, large[::-1, ::-1])
    assert model.residuals(corners(large), np.roll(corners(large), 2, axis=0)).max() < 0.3


def test_the_matrix_product_agrees_with_brute_force(scene):
    a, b = (detect(read(view, "view")[0], QUICK) for view in (scene[:, :300], scene[:, 300:]))
    pairs = cv2.BFMatcher().knnMatch(a.descriptors, b.descriptors, k=2)
    matches = match_features(a, b, ratio=1)
    assert np.allclose(matches.scores, [p.distance / q.distance for p, q in pairs], atol=1e-4)
    assert np.array_equal(matches.dst, b.points[[p.trainIdx for p, _ in pairs]])


def test_a_featureless_picture_has_no_matches(scene):
    blank = np.full((100, 100), 128, np.uint8)
    for matches in (images.match(scene, blank), images.match(blank, scene)):
        assert matches.src.shape == matches.dst.shape == (0, 2)
        assert matches.scores.shape == (0,)


def test_a_bad_ratio(scene):
    with pytest.raises(ValueError, match="ratio"):
        images.match(scene, scene, ratio=80)
