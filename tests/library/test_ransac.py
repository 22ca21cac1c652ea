import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from skimage.data import coins
from skimage.feature import canny

import robustlib as rl
from tests.library.scenes import BOTH_WAYS, EVERY_MODEL, FAMILIES, Slope, scene, seeds

each_family = pytest.mark.parametrize("family", FAMILIES)
every_model = pytest.mark.parametrize(("family", "dimension"), EVERY_MODEL)
both_ways = pytest.mark.parametrize("family", BOTH_WAYS.values(), ids=BOTH_WAYS)


@both_ways
@settings(max_examples=10)
@given(seed=seeds, outliers=st.integers(0, 150))
def test_the_fit_is_nearly_least_squares_on_the_true_inliers(family, seed, outliers):
    truth = scene(family, seed, 100, outliers, noise=1)
    fit = rl.ransac(family, *truth.data, threshold=3, rng=seed)
    oracle = family.fit(*(array[:100] for array in truth.data))
    found, best = (np.abs(model.residuals(*truth.exact)).mean() for model in (fit.model, oracle))
    assert found < best + 0.2
    assert np.array_equal(fit.inliers, np.abs(fit.model.residuals(*truth.data)) <= 3)


@both_ways
@pytest.mark.parametrize("threshold", [1e-7, 20])
def test_exact_inliers_give_the_exact_model_whatever_the_threshold(family, threshold):
    truth = scene(family, 1, 100, 100)
    assert truth.error(rl.ransac(family, *truth.data, threshold=threshold, rng=0).model) < 1e-8


@every_model
@settings(max_examples=5)
@given(seed=seeds)
def test_every_model_survives_half_outliers(family, dimension, seed):
    truth = scene(family, seed, 150, 150, noise=0.5, dimension=dimension)
    fit = rl.ransac(family, *truth.data, threshold=3, rng=seed)
    assert truth.error(fit.model) < 0.6
    assert np.array_equal(fit.inliers, np.abs(fit.model.residuals(*truth.data)) <= 3)


@every_model
@pytest.mark.parametrize("side", [100, 640])
def test_every_model_finds_nothing_in_noise(family, dimension, side):
    data = np.random.default_rng(side).uniform(0, side, (len(family.data_widths), 500, dimension))
    with pytest.raises(rl.NoConsensusError):
        rl.ransac(family, *data, threshold=3, max_trials=1000, rng=0)


@every_model
def test_large_data_are_fitted_with_their_full_precision(family, dimension):
    truth = scene(family, 0, 30_000, 10_000, noise=1, dimension=dimension)
    fit = rl.ransac(family, *truth.data, threshold=4, rng=0)
    oracle = family.fit(*(array[:30_000] for array in truth.data))
    assert truth.error(fit.model) < truth.error(oracle) + 0.015


def test_a_model_too_rare_for_a_subset_is_found_in_the_whole():
    truth = scene(rl.Homography, 0, 30, 100_000, noise=0.1)
    fit = rl.ransac(rl.Homography, *truth.data, threshold=1, scores=np.arange(100_030), rng=0)
    assert truth.error(fit.model) < 0.5


def test_a_coin_rim_among_the_edges_of_its_relief():
    edges = np.argwhere(canny(coins()[15:95, 290:380], sigma=1.2))[:, ::-1]
    assert 27 < rl.ransac(rl.Circle, edges, threshold=1.5, rng=0).model.radius < 31


@each_family
@given(seed=seeds, unit=st.sampled_from([1e-9, 1, 1e9]), shift=st.sampled_from([0, 5e6]))
def test_offsets_units_and_a_wild_row_change_nothing(family, seed, unit, shift):
    data = scene(family, seed, 100, 100, noise=0.5).data
    moved = [np.vstack([unit * (array + shift), [1e200, -1e200]]) for array in data]
    fit = rl.ransac(family, *moved, threshold=3 * unit, rng=seed)
    plain = rl.ransac(family, *data, threshold=3, rng=seed)
    found = np.abs(fit.model.residuals(*(array[:100] for array in moved))) / unit
    assert_allclose(found, np.abs(plain.model.residuals(*data))[:100], atol=0.1)


@every_model
@pytest.mark.parametrize("shift", [0, 1e4, 1e9])
def test_the_mask_is_the_models_even_at_the_threshold(family, dimension, shift):
    truth = scene(family, 3, 200, dimension=dimension)
    steps = np.random.default_rng(0).normal(size=(20, dimension))
    if hasattr(model := family.fit(*truth.data), "normal"):
        steps[:] = model.normal
    truth.data[-1][:20] += 3 * steps / np.linalg.norm(steps, axis=1, keepdims=True)
    data = [array + shift for array in truth.data]
    fit = rl.ransac(family, *data, threshold=3, rng=0)
    assert np.array_equal(fit.inliers, np.abs(fit.model.residuals(*data)) <= 3)


def test_a_vertical_line():
    points = [(3, k) for k in range(20)] + [(0, 4), (8, 15), (6, 1)]
    fit = rl.ransac(rl.Line, points, threshold=0.5, rng=0)
    assert_allclose([*fit.model.normal, fit.model.offset], [1, 0, -3], atol=1e-12)
    assert fit.inliers.sum() == 20


@pytest.mark.parametrize("threshold", [1e-6, 0.01, 3])
def test_six_exact_matches_of_a_mirroring_homography(threshold):
    truth = rl.Homography([[2, 0, 1], [0, 1, 3], [1, 1, 0]])
    src = [(1, 1), (3, 1), (1, 3), (2, 6), (5, 3), (3, 13)]
    fit = rl.ransac(rl.Homography, src, truth(src), threshold=threshold, rng=0)
    assert fit.model.residuals(src, truth(src)).max() < 1e-9


@both_ways
@pytest.mark.parametrize("copies", [100, 5000])
def test_a_repeated_point_counts_once(family, copies):
    truth = scene(family, 2, 40, copies, noise=0.3)
    truth.data[-1][40:] = 100, 150
    assert truth.error(rl.ransac(family, *truth.data, threshold=3, rng=0).model) < 1


@given(seed=seeds, scored=st.booleans())
def test_matches_to_nearly_one_spot_count_little(seed, scored):
    truth = scene(rl.Homography, seed, 40, 100, noise=0.3)
    truth.data[1][40:] = np.random.default_rng(seed).normal(200, 0.7, (100, 2))
    scores = -np.arange(140) if scored else None
    fit = rl.ransac(rl.Homography, *truth.data, threshold=3, scores=scores, rng=seed)
    assert truth.error(fit.model) < 1.5


@given(seed=seeds)
def test_matches_that_mostly_lie_on_one_line(seed):
    rng = np.random.default_rng(seed)
    src = np.vstack([rng.uniform(0, 640, (90, 1)) * [1, 0.5], rng.uniform(0, 640, (40, 2))])
    dst = np.vstack([0.9 * src[:105] + rng.normal(0, 0.3, (105, 2)), rng.uniform(0, 640, (25, 2))])
    assert rl.ransac(rl.Homography, src, dst, threshold=3, rng=seed).inliers[:105].all()


@each_family
@pytest.mark.parametrize("side", [100, 640])
@pytest.mark.parametrize("wild", [0, 1])
def test_noise_has_no_consensus(family, side, wild):
    for seed in range(50):  # not any seed: about one such set in 10,000 does hold a lucky line
        data = np.random.default_rng(seed).uniform(0, side, (len(family.data_widths), 500, 2))
        data[:, :wild] = 1e6
        with pytest.raises(rl.NoConsensusError, match="chance"):
            rl.ransac(family, *data, threshold=3, rng=seed)


@given(seed=seeds)
def test_wrong_matches_between_clustered_points_have_no_consensus(seed):
    rng = np.random.default_rng(seed)
    src, dst = (rng.choice(rng.uniform(0, 640, (4, 2)), 1000) for _ in range(2))
    src, dst = rng.normal([src, dst], 15)
    with pytest.raises(rl.NoConsensusError):
        rl.ransac(rl.Homography, src, dst, threshold=3, rng=seed)


def test_min_inliers_replaces_the_test_against_chance():
    (noise,) = scene(rl.Line, 0, 0, 200).data
    assert rl.ransac(rl.Line, noise, threshold=3, min_inliers=4, rng=0).inliers.sum() >= 4
    with pytest.raises(rl.NoConsensusError, match="100 inliers among 100, but min_inliers is 101"):
        rl.ransac(rl.Line, *scene(rl.Line, 0).data, threshold=3, min_inliers=101, rng=0)


@pytest.mark.parametrize("family", [rl.Homography, BOTH_WAYS["plain Homography"]])
def test_the_trials_adapt_to_the_data_and_respect_the_limit(family):
    def trials(outliers, **options):
        data = scene(family, 0, 200, outliers, noise=0.3).data
        return rl.ransac(family, *data, threshold=3, rng=0, **options).trials

    assert trials(0) <= 32
    assert rl.required_trials(0.4, 4, 0.999) <= trials(300) < 1000
    assert trials(300, confidence=0.9999999) > rl.required_trials(0.41, 4, 0.9999999)
    assert trials(300, max_trials=201) == 201


@given(seed=seeds)
def test_scores_find_what_blind_sampling_cannot(seed):
    truth = scene(rl.Homography, seed, 40, 1960, noise=0.5)
    scores = np.random.default_rng(seed).uniform(0, np.where(np.arange(2000) < 40, 0.02, 1))
    fit = rl.ransac(rl.Homography, *truth.data, threshold=3, scores=scores, rng=seed)
    assert truth.error(fit.model) < 2
    assert fit.trials < 5000


@given(seed=seeds, decoys=st.sampled_from([0, 60]))
def test_misleading_scores_do_not_hide_the_model(seed, decoys):
    truth = scene(rl.Homography, seed, 200, 300, noise=0.5)
    truth.data[1][500 - decoys :] = truth.data[0][500 - decoys :] + 200
    fit = rl.ransac(rl.Homography, *truth.data, threshold=3, scores=-np.arange(500), rng=seed)
    assert truth.error(fit.model) < 1


@both_ways
def test_a_seed_repeats_and_a_trace_only_watches(family):
    data = scene(family, 0, 60, 60, noise=1).data
    fit = rl.ransac(family, *data, threshold=3, rng=7)
    traced = rl.ransac(family, *data, threshold=3, rng=np.random.default_rng(7), trace=True)
    assert (fit.model, fit.trials, fit.trace) == (traced.model, traced.trials, ())
    last = traced.trace[-1]
    assert 1 <= last.number <= fit.trials
    assert np.abs(last.model.residuals(*data))[last.sample].max() < 10


@pytest.mark.parametrize("slope", [0, 2])
@pytest.mark.parametrize("outliers", [0, 5, 60])
def test_a_students_own_class(slope, outliers):
    rng = np.random.default_rng(0)
    x = rng.integers(0, 20, 100)  # equal x make singular samples
    y = 5 + slope * x + rng.normal(0, 0.1, 100)
    y[:outliers] = rng.uniform(-50, 50, outliers)
    assert_allclose(rl.ransac(Slope, x, y, threshold=0.3, rng=0).model.coef, [5, slope], atol=0.1)


def test_a_students_own_class_finds_nothing_in_noise():
    with pytest.raises(rl.NoConsensusError):
        rl.ransac(Slope, *np.random.default_rng(0).uniform(0, 100, (2, 500)), threshold=3, rng=0)


def test_the_sample_size_may_depend_on_the_data():
    class Sized(Slope):
        sample_size = staticmethod(lambda x, y: x.ndim + 2)

    x = np.arange(20)
    assert len(rl.ransac(Sized, x, 2 * x, threshold=1, rng=0, trace=True).trace[0].sample) == 3


def test_a_bug_in_a_students_class_is_not_swallowed():
    class BadFit(Slope):
        @classmethod
        def fit(cls, x, y, weights=None):
            return cls(np.ones(3) @ np.ones(4))

    class BadResiduals(Slope):
        def residuals(self, x, y):
            return super().residuals(x, y)[:, None]

    x = np.arange(20)
    with pytest.raises(ValueError, match="matmul"):
        rl.ransac(BadFit, x, x, threshold=1)
    with pytest.raises(ValueError, match=r"residuals must return .* not \(20, 1\)"):
        rl.ransac(BadResiduals, x, x, threshold=1)
