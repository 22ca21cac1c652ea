"""What `lmeds` and the robust start of `irls` both promise: the majority's fit, or a refusal."""

import numpy as np
import pytest

import robustlib as rl
from robustlib.datasets import tables
from tests.library.scenes import Slope, scene


@pytest.fixture(params=["lmeds", "irls"])
def estimate(request):
    if request.param == "lmeds":
        return lambda family, *data: rl.lmeds(family, *data, rng=0).model
    return lambda family, *data: rl.irls(family, *data, loss=rl.Tukey()).model


@pytest.mark.parametrize("family", [rl.Line, rl.Circle, rl.Homography])
def test_shapes_and_maps_survive_40_percent_outliers(estimate, family):
    truth = scene(family, 0, 90, 60, noise=0.5)
    assert truth.error(estimate(family, *truth.data)) < 1


def test_a_rigid_map_in_3d(estimate):
    rng = np.random.default_rng(0)
    src = rng.uniform(0, 10, (60, 3))
    dst = np.roll(src, 1, axis=1) + 4
    seen = np.vstack([rng.uniform(0, 14, (20, 3)), rng.normal(dst[20:], 0.01)])
    assert estimate(rl.Rigid, src, seen).residuals(src, dst).max() < 0.02


def test_an_ellipse_far_from_the_origin(estimate):
    angles = np.linspace(0, 6, 40)
    points = np.column_stack([5e5 + 3 * np.cos(angles), 5.4e6 + 2 * np.sin(angles)])
    points[::8] += 1
    assert estimate(rl.Ellipse, points).semi_axes == pytest.approx([3, 2], abs=1e-6)


def test_a_vertical_line(estimate):
    points = [[3, k] for k in range(20)] + [[0, 4], [8, 15], [6, 1]]
    assert estimate(rl.Line, points).residuals([[3, -99], [3, 99]]) == pytest.approx([0, 0])


def test_a_polynomial_with_unequal_columns(estimate):
    x = np.arange(100, 601, 20.0)
    y = np.polyval([1e-9, 1e-6, -1e-3, 0.2, 5], x)
    model = estimate(rl.Polynomial.of_degree(4), x, y + 50 * (x == 200))
    assert np.abs(model.residuals(x, y)).max() < 1e-6


@pytest.mark.parametrize(
    ("rows", "predictors", "categories", "share"),
    [(100, 3, 1, 0.4), (400, 10, 1, 0.35), (400, 2, 8, 0.3), (50_000, 3, 1, 0.4)],
)
def test_bad_leverage_points(estimate, rows, predictors, categories, share):
    rng = np.random.default_rng(rows)
    dummies = np.eye(categories)[rng.integers(categories, size=rows)]
    A = np.column_stack([rng.normal(size=(rows, predictors)), dummies])
    b, bad = A @ rng.normal(size=A.shape[1]) + rng.normal(size=rows), int(share * rows)
    A[:bad, :predictors] += 10
    b[:bad] = rng.normal(-100, 5, bad)
    assert estimate(rl.Linear, A, b).coef == pytest.approx(
        rl.Linear.fit(A[bad:], b[bad:]).coef, abs=0.3
    )


def test_a_rare_category_in_a_large_table(estimate):
    rng = np.random.default_rng(0)
    A = np.column_stack([np.ones(100_000), rng.normal(size=100_000), np.arange(100_000) < 5])
    b = A @ [1, 2, 3] + rng.normal(0, 0.1, 100_000)
    b[::5] += 50
    assert estimate(rl.Linear, A, b).coef == pytest.approx([1, 2, 3], abs=0.2)


@pytest.mark.parametrize(("wild_x", "wild_y"), [(1e30, 0), (0, 1e30)])
def test_placeholders_for_missing_values(estimate, wild_x, wild_y):
    x = np.linspace(0, 1, 100)
    y = np.random.default_rng(0).normal(1 + 2 * x, 0.01)
    x[::4], y[::4] = wild_x, wild_y
    assert estimate(Slope, x, y).coef == pytest.approx([1, 2], abs=0.02)


def test_matches_that_share_a_destination_count_once(estimate):
    truth = scene(rl.Homography, 1, 40, 100, noise=0.2)
    truth.data[1][40:] = [300, 200]
    assert truth.error(estimate(rl.Homography, *truth.data)) < 0.5


def test_a_heap_of_equal_rows_does_not_hide_the_trend(estimate):
    x = np.append(np.zeros(60), np.linspace(-1, 1, 40))
    y = 2 * x + np.random.default_rng(0).normal(0, 0.1, 100) * (x != 0)
    assert estimate(Slope, x, y).coef == pytest.approx([0, 2], abs=0.08)


def test_repeated_points_do_not_shrink_the_scale():
    (points,) = scene(rl.Line, 0, 200, noise=1).data
    points = np.vstack([points, np.tile(points[0], (300, 1))])
    assert 0.7 < rl.irls(rl.Line, points, loss=rl.Tukey(), start=rl.Line.fit(points)).scale < 1.5


@pytest.mark.parametrize("inliers", [0, 200])
@pytest.mark.parametrize("family", [rl.Line, rl.Homography])
def test_no_majority_is_refused(estimate, family, inliers):
    with pytest.raises(rl.NoConsensusError, match="use ransac"):
        estimate(family, *scene(family, 0, inliers, 500 - inliers, noise=0.5).data)


def test_a_regression_with_no_trend_is_fitted(estimate):
    x, y = np.random.default_rng(0).normal(size=(2, 500))
    assert estimate(Slope, x, y).coef == pytest.approx([0, 0], abs=0.15)


@pytest.mark.parametrize(
    ("family", "data", "error", "message"),
    [
        (rl.Plane, [np.eye(3)[:2]], rl.DegenerateError, "at least 3"),
        (rl.Line, [[[1, 2]] * 9], rl.DegenerateError, "distinct"),
        (rl.Circle, [[[k, 3 * k] for k in range(6)]], rl.DegenerateError, "one line"),
        (rl.Linear, [[[1, k, 2 * k] for k in range(9)], range(9)], rl.DegenerateError, "rank 2"),
        (rl.Linear, [np.eye(3), [1, np.nan, 3]], ValueError, "b must be finite, but row 1"),
    ],
)
def test_unusable_data_are_explained(estimate, family, data, error, message):
    with pytest.raises(error, match=message):
        estimate(family, *data)


def test_lmeds_finds_the_published_outliers_of_stackloss():
    table = tables.stackloss()
    fit = rl.lmeds(rl.Linear, table.design, table.y, rng=0)
    assert (~fit.inliers).nonzero()[0].tolist() == [0, 2, 3, 20]
    assert fit.model.coef == pytest.approx([-37.6525, 0.7977, 0.5773, -0.0671], abs=1e-4)


def test_lmeds_comes_near_the_least_median_of_the_stars():
    table = tables.stars_cyg()
    fit = rl.lmeds(rl.Linear, table.design, table.y, rng=0)
    # R's exhaustive search, which also adjusts the intercept, reaches 0.26.
    assert np.median(np.abs(fit.raw_model.residuals(table.design, table.y))) < 0.3
    assert not fit.inliers[[10, 19, 29, 33]].any()


def test_lmeds_is_repeatable_and_describes_its_own_model():
    data = scene(rl.Line, 2, 300, 200, noise=2).data
    fit = rl.lmeds(rl.Line, *data, rng=5)
    assert fit.model == rl.lmeds(rl.Line, *data, rng=5).model
    assert fit.scale == pytest.approx(2, rel=0.15)
    assert np.array_equal(fit.inliers, np.abs(fit.model.residuals(*data)) <= 2.5 * fit.scale)


def test_a_noisy_line_is_still_a_line():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 60)
    points = np.column_stack([x, x / 2 + rng.normal(0, 1.5, 60) + 15 * (np.arange(60) < 8)])
    fit = rl.irls(rl.Line, points, loss=rl.Tukey())
    assert abs(fit.model.normal @ rl.Line.fit(points[8:]).normal) > 0.999
