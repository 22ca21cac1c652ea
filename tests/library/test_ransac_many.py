import numpy as np
import pytest
from hypothesis import given, settings

import robustlib as rl
from tests.library.scenes import scene, seeds


def mixture(family, sizes, outliers, seed):
    parts = [scene(family, seed + size, size, noise=1) for size in sizes]
    clutter = scene(family, seed, 0, outliers)
    return parts, [
        np.vstack(arrays) for arrays in zip(*(p.data for p in [*parts, clutter]), strict=True)
    ]


@pytest.mark.parametrize("family", [rl.Plane, rl.Affine, rl.Homography])
@settings(max_examples=8)
@given(seed=seeds)
def test_each_model_is_found_once_and_in_order(family, seed):
    parts, data = mixture(family, [300, 200, 100], 200, seed)
    fits = rl.ransac_many(family, *data, threshold=3, rng=seed)
    assert len(fits) == 3
    for part, fit in zip(parts, fits, strict=True):
        assert part.error(fit.model) < 1.5
    distances = np.abs([fit.model.residuals(*data) for fit in fits])
    nearest = (distances == distances.min(axis=0)) & (distances <= 3)
    assert np.array_equal([fit.inliers for fit in fits], nearest)


def test_the_tails_of_a_model_are_not_another_model():
    assert (
        len(rl.ransac_many(rl.Line, *scene(rl.Line, 0, 5000, noise=1.2).data, threshold=3, rng=0))
        == 1
    )


def test_the_limits_on_count_and_size():
    _, data = mixture(rl.Homography, [300, 200, 100], 50, 0)
    for limit in ({"max_models": 2}, {"min_inliers": 150, "scores": np.arange(650)}):
        assert len(rl.ransac_many(rl.Homography, *data, threshold=3, rng=0, **limit)) == 2


def test_no_model_at_all_is_an_error():
    with pytest.raises(rl.NoConsensusError):
        rl.ransac_many(rl.Line, *scene(rl.Line, 0, 0, 500).data, threshold=3, rng=0)
    with pytest.raises(rl.DegenerateError):
        rl.ransac_many(rl.Plane, [(0, 0, 0), (1, 1, 1)], threshold=3)
