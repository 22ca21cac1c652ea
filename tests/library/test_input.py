import numpy as np
import pytest

import robustlib as rl
from tests.library.scenes import FAMILIES, Slope, scene

POINTS = scene(rl.Line, 0, 10).data[0]
WITH_NAN = np.where(np.arange(10)[:, None] == 7, np.nan, POINTS)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("family", [*FAMILIES, rl.Plane, rl.Ellipse, rl.Rigid, rl.Affine])
@pytest.mark.parametrize(
    "layout",
    [
        np.ndarray.tolist,
        np.float32,
        np.int32,
        np.asfortranarray,
        read_only,
        lambda array: np.float32(array)[:, None],
        lambda array: np.repeat(array, 2, axis=1)[:, ::2],
    ],
)
def test_any_layout_gives_the_fit_of_the_same_values(family, layout):
    data = [np.round(100 * array) for array in scene(family, 0, 60, 20, noise=1).data]
    given = [layout(array.copy()) for array in data]
    assert family.fit(*given) == family.fit(*data)
    fits = [rl.ransac(family, *arrays, threshold=300, rng=0) for arrays in (given, data)]
    assert fits[0].model == fits[1].model
    assert np.array_equal(np.reshape(given, np.shape(data)), data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0}, "threshold"),
        ({"threshold": np.nan}, "threshold"),
        ({"threshold": None}, "threshold"),
        ({"confidence": 1}, "confidence"),
        ({"confidence": 99}, "confidence"),
        ({"max_trials": 0}, "max_trials"),
        ({"min_inliers": 0.5}, "min_inliers"),
        ({"scores": [1, 2]}, r"scores must have shape \(10,\)"),
        ({"scores": WITH_NAN[:, 0]}, "scores .* row 7"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        rl.ransac(rl.Line, POINTS, **{"threshold": 1, **options})


@pytest.mark.parametrize(
    ("family", "data", "message"),
    [
        (rl.Line, [WITH_NAN], "points .* row 7"),
        (rl.Circle, [POINTS.T], r"points must have shape \(n, 2\), not \(2, 10\)"),
        (rl.Circle, [[[1, 2], [3]]], "points must be an array of real numbers"),
        (rl.Circle, [POINTS * 1j], "points .* complex"),
        (rl.Line, [np.ma.masked_invalid(WITH_NAN)], "points has masked"),
        (Slope, [np.array(["2020", "NaT"], "datetime64[Y]"), [1, 2]], "x .* row 1"),
        (rl.Line, [None], "points must be an array"),
        (rl.Homography, [POINTS, WITH_NAN], "dst .* row 7"),
        (rl.Homography, [POINTS, POINTS[:9]], "src and dst .* 10 and 9"),
        (rl.Rigid, [POINTS, np.ones((10, 3))], r"dst must have shape \(n, 2\)"),
        (rl.Affine, [np.ones((10, 4))] * 2, r"src must have shape \(n, 2\) or \(n, 3\)"),
        (Slope, [POINTS[:, 0], WITH_NAN[:, 0]], "y .* row 7"),
    ],
)
def test_bad_data_are_named(family, data, message):
    with pytest.raises(ValueError, match=message):
        rl.ransac(family, *data, threshold=1)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1] * 9 + [-1], "weights must not be negative, but row 9"),
        ([1] * 9, "weights must have shape"),
        ([0] * 9 + [1], "too many weights are 0"),
    ],
)
def test_bad_weights_are_named(weights, message):
    with pytest.raises(ValueError, match=message):
        rl.Line.fit(POINTS, weights=weights)


def test_a_missing_model_or_array_is_named():
    with pytest.raises(TypeError, match="model class"):
        rl.ransac(POINTS, threshold=1)
    with pytest.raises(TypeError, match="src, dst"):
        rl.ransac(rl.Homography, POINTS, threshold=1)


@pytest.mark.parametrize("limit", [1e1, np.float32(10), np.uint8(10)])
def test_a_limit_may_be_any_whole_number(limit):
    options = {"threshold": 1, "rng": 0}
    cluttered = scene(rl.Line, 0, 60, 60).data
    assert (
        rl.ransac(rl.Line, *cluttered, max_trials=limit, min_inliers=limit, **options).trials == 10
    )
    assert len(rl.ransac_many(rl.Line, POINTS, max_models=limit, **options)) == 1
    assert rl.textbook_ransac(rl.Line, POINTS, trials=limit, **options).trials == 10
    assert rl.irls(rl.Line, POINTS, loss=rl.Huber(), max_iterations=limit).converged
    assert rl.icp(POINTS, POINTS, max_distance=1, max_iterations=limit).converged
    assert len(rl.hough_lines(np.eye(20), min_votes=limit)) == 1
