from contextlib import suppress
from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import robustlib as rl
from robustlib.datasets.scans import bunny, motorcycle, two_views
from robustlib.registration import estimate_normals, point_to_plane
from robustlib.registration.surface import Matcher, Surface

generators = st.integers(0, 2**32).map(np.random.default_rng)
dimensions = st.sampled_from([2, 3])


def hills(rng, count, dimension=3):
    ground = rng.uniform(-1, 1, (count, dimension - 1))
    return np.column_stack([ground, 0.3 * np.sin(4 * ground + 1).prod(axis=1)])


def nudge(dimension=3):
    matrix = np.eye(dimension + 1)
    turn = Rotation.from_rotvec([0.04, -0.03, 0.05] if dimension == 3 else [0, 0, 0.07])
    matrix[:-1, :-1], matrix[:-1, -1] = turn.as_matrix()[:dimension, :dimension], 0.02
    return rl.Rigid(matrix)


def degrees_off(model, truth):
    return np.degrees(Rotation.from_matrix(model.rotation @ truth.rotation.T).magnitude())


def ball(rng, count):
    points = rng.normal(size=(count, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def cylinder(rng, count):
    angles = rng.uniform(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles), rng.uniform(-1, 1, count)])


FREE_TO_MOVE = {
    "floor": lambda rng, count: rng.random((count, 3)) * [1, 1, 0],
    "floor and wall": lambda rng, count: (
        rng.random((count, 3)) * (1 - np.eye(3)[np.arange(count) % 2])
    ),
    "ball": ball,
    "dome": lambda rng, count: (points := ball(rng, 3 * count))[points[:, 2] > 0.3],
    "cylinder": cylinder,
    "circle": lambda rng, count: cylinder(rng, count)[:, :2],
    "corridor": lambda rng, count: np.column_stack([rng.random(count), np.arange(count) % 2]),
}


@pytest.fixture(scope="module")
def rabbit():
    return bunny()


@pytest.mark.parametrize("overlap", [0.3, 0.9])
@pytest.mark.parametrize("max_distance", [0.004, 0.01, 0.1])
def test_two_views_of_the_bunny(rabbit, overlap, max_distance):
    for seed in range(3):
        src, dst, truth = two_views(rabbit, overlap=overlap, noise=1e-4, rng=seed)
        fit = rl.icp(src, dst, max_distance=max_distance)
        assert fit.converged
        assert degrees_off(fit.model, truth) < 0.2
        assert fit.model.residuals(src, truth(src)).max() < 3e-4


def test_two_views_of_the_motorcycle():
    src, dst, truth = two_views(motorcycle()[0][::5], rng=0)
    assert degrees_off(rl.icp(src, dst, max_distance=0.3).model, truth) < 0.1


def test_a_start_out_of_reach_of_max_distance_is_not_trusted(rabbit):
    for seed in range(3):
        src, dst, truth = two_views(rabbit, overlap=0.5, degrees=15, rng=seed)
        assert degrees_off(rl.icp(src + 0.005, dst, max_distance=0.002).model, truth) < 0.2


@pytest.mark.parametrize("metric", [None, "point"])
@pytest.mark.parametrize("count", [4, 10, 40, 500])
@pytest.mark.parametrize("dimension", [2, 3])
def test_a_shuffled_copy_is_registered_exactly(metric, count, dimension):
    rng, truth = np.random.default_rng(0), nudge(dimension)
    src = rng.uniform(-1, 1, (count, dimension))
    fit = rl.icp(src, rng.permutation(truth(src)), max_distance=0.5, metric=metric)
    assert_allclose(fit.model.matrix, truth.matrix, atol=1e-12)
    assert (fit.converged, fit.overlap, fit.rmse) == (True, 1, pytest.approx(0))


@given(generators, dimensions, st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([0, 5e6]))
def test_the_fit_follows_an_offset_and_a_change_of_units(rng, dimension, unit, offset):
    src, dst = hills(rng, 600, dimension), nudge(dimension)(hills(rng, 600, dimension))
    plain = rl.icp(src, dst, max_distance=0.3)
    far = rl.icp((src + offset) * unit, (dst + offset) * unit, max_distance=0.3 * unit)
    assert far.converged
    assert_allclose(far.model((src + offset) * unit) / unit - offset, plain.model(src), atol=1e-5)


@settings(max_examples=10)
@given(generators)
def test_the_start_is_part_of_the_model(rng):
    src = hills(rng, 400)
    truth = rl.Rigid.fit(src, Rotation.from_quat(rng.normal(size=4)).apply(src) + 100)
    start = truth @ nudge()
    for given_start in (start, start.matrix.astype(np.float32)):
        fit = rl.icp(src, truth(src), max_distance=0.3, start=given_start)
        assert_allclose(fit.model.matrix, truth.matrix, atol=1e-12)


def test_rmse_and_overlap_are_those_of_the_model():
    rng = np.random.default_rng(0)
    src, dst = hills(rng, 1500), nudge()(hills(rng, 1500))
    dst = dst[dst[:, 0] > -0.3]
    fit = rl.icp(src, dst, max_distance=0.1)
    distances = KDTree(dst).query(fit.model(src))[0]
    assert fit.overlap == np.mean(distances < 0.1) < 0.8
    assert fit.rmse == pytest.approx(np.sqrt(np.mean(distances[distances < 0.1] ** 2)))


@pytest.mark.parametrize(
    "options", [{}, {"loss": rl.Tukey()}, {"loss": rl.Huber()}, {"loss": rl.Absolute()}]
)
def test_a_robust_loss_ignores_a_part_that_moved(options):
    src = hills(np.random.default_rng(0), 1500)
    dst = nudge()(src)
    src[(src[:, 0] > 0.5) & (src[:, 1] > 0), 2] += 0.1
    assert degrees_off(rl.icp(src, dst, max_distance=0.3, **options).model, nudge()) < 0.01
    assert degrees_off(rl.icp(src, dst, max_distance=0.3, loss=rl.Squared()).model, nudge()) > 1


def test_missed_pixels_do_not_hold_the_scans_together():
    rng, missed = np.random.default_rng(0), np.zeros((3000, 3))
    src, dst = hills(rng, 2000), nudge()(hills(rng, 2000))
    fit = rl.icp(np.vstack([src, missed]), np.vstack([missed, dst]), max_distance=0.3)
    assert degrees_off(fit.model, nudge()) < 0.1


@given(generators, dimensions)
def test_each_step_is_that_of_point_to_plane(rng, dimension):
    src, dst = hills(rng, 600, dimension), nudge(dimension)(hills(rng, 600, dimension))
    for step in rl.icp(src + 9, dst + 9, max_distance=0.3, trace=True).trace:
        pairs = step.pairs
        assert pairs.distances.max() <= 0.3
        R, t = point_to_plane(pairs.points, pairs.targets, pairs.normals, step.weights)
        assert_allclose(step.after(src + 9), step.before(src + 9) @ R.T + t, atol=1e-6)


@pytest.mark.parametrize("metric", ["plane", "point"])
@pytest.mark.parametrize("sides", [(1, 1), (1, 1, 1), (1, 1, 0.3)])
def test_different_points_that_fill_a_volume_are_refused(sides, metric):
    for seed in range(4):
        src, dst = np.random.default_rng(seed).uniform(-1, 1, (2, 1000, len(sides))) * sides
        with pytest.raises(rl.DegenerateError, match="fills space"):
            rl.icp(src, nudge(len(sides))(dst), max_distance=0.3, metric=metric)


@given(generators, dimensions, st.floats(0.1, 1))
def test_a_copy_of_a_volume_is_registered_or_refused_from_any_start(rng, dimension, angle):
    src = rng.normal(size=(1500, dimension)) * [0.7, 0.5, 0.3][:dimension]
    turn = Rotation.from_rotvec([0, 0, angle]).as_matrix()[:dimension, :dimension]
    with suppress(rl.DegenerateError):
        fit = rl.icp(src, src @ turn.T, max_distance=0.1)
        assert not fit.converged or np.allclose(fit.model.rotation, turn)


@pytest.mark.parametrize(("noise", "share"), [(0.04, 1), (0, 0.45), (0.015, 0.6)])
def test_a_volume_is_registered_on_twins_that_are_noisy_or_few(noise, share):
    rng = np.random.default_rng(0)
    cloud = rng.uniform(-1, 1, (3000, 3))
    src, dst = (rows[rng.random(3000) < share] for rows in (cloud, rng.normal(cloud, noise)))
    assert degrees_off(rl.icp(src, nudge()(dst), max_distance=0.3).model, nudge()) < 0.6


def test_noise_of_many_point_spacings_is_neither_a_volume_nor_a_reason_to_stop():
    rng = np.random.default_rng(0)
    src, dst = (rng.normal(hills(rng, 20_000), 0.02) for _ in range(2))
    assert degrees_off(rl.icp(src, nudge()(dst), max_distance=0.3).model, nudge()) < 0.2


def test_no_overlap_is_no_consensus():
    cube = np.random.default_rng(0).random((2000, 3))
    with pytest.raises(rl.NoConsensusError, match="do not overlap"):
        rl.icp(cube, cube + np.array([5, 0, 0]), max_distance=0.1)


@pytest.mark.parametrize("metric", ["plane", "point"])
@pytest.mark.parametrize("noise", [0, 0.003])
@pytest.mark.parametrize("scene", FREE_TO_MOVE)
def test_a_scene_that_leaves_a_motion_free_is_refused(scene, noise, metric):
    rng = np.random.default_rng(0)
    src, dst = (rng.normal(FREE_TO_MOVE[scene](rng, 1000), noise) for _ in range(2))
    with pytest.raises(rl.DegenerateError, match="slide or turn"):
        rl.icp(src, nudge(src.shape[1])(dst), max_distance=0.3, metric=metric)


def test_the_trace_is_a_chain_and_running_out_is_not_convergence(rabbit):
    src, dst, _ = two_views(rabbit, rng=0)
    fit = rl.icp(src, dst, max_distance=0.01, trace=True)
    assert len(fit.trace) == fit.iterations
    assert all(one.after == other.before for one, other in pairwise(fit.trace))
    for limit in range(1, fit.iterations + 1):
        cut = rl.icp(src, dst, max_distance=0.01, max_iterations=limit)
        assert cut.converged == (limit == fit.iterations)
        assert (cut.model, cut.trace) == (fit.trace[limit - 1].after, ())


def test_any_layout_gives_the_same_fit_and_is_left_unchanged():
    src = (1000 * hills(np.random.default_rng(0), 300)).round()
    dst = (src @ nudge().rotation.T).round()
    expected, copy = rl.icp(src, dst, max_distance=300).model, dst.copy()
    assert np.array_equal(dst, copy)
    for layout in (
        np.ndarray.tolist,
        np.float32,
        np.int32,
        np.asfortranarray,
        lambda a: a[:, None],
        lambda a: np.broadcast_to(a, a.shape),
    ):
        assert_allclose(
            rl.icp(layout(src), layout(dst), max_distance=300).model.matrix,
            expected.matrix,
            atol=1e-9,
        )


@given(generators, dimensions, st.integers(3, 2000), st.sampled_from([0.05, np.inf]))
def test_nearest_neighbours_agree_with_scipy(rng, dimension, count, limit):
    scan = rng.standard_cauchy((count, dimension)).round(rng.integers(3))  # with many repeats
    queries = rng.standard_cauchy((200, dimension))
    match, still = Matcher(queries, Surface(scan), limit), np.eye(dimension + 1)
    expected = KDTree(scan).query(queries, distance_upper_bound=limit)[0]
    assert_allclose(match.distances(still), expected)
    pairs = match.pairs(still)
    assert np.array_equal(pairs.indices, np.flatnonzero(np.isfinite(expected)))
    assert_allclose(pairs.distances, expected[pairs.indices])
    assert_allclose(np.linalg.norm(pairs.normals, axis=1), 1)


@pytest.mark.parametrize("wild", [1e9, 1e150, 1.7e308])
def test_wild_points_of_dst_change_nothing(wild):
    src = hills(np.random.default_rng(0), 2000)
    dst = np.vstack([nudge()(src), wild * np.eye(3), -wild * np.eye(3)])
    assert_allclose(rl.icp(src, dst, max_distance=0.3).model.matrix, nudge().matrix, atol=1e-12)


def test_points_in_geometric_progression_make_a_deep_tree_that_still_answers():
    scan = np.outer(0.7 ** np.arange(900), [1, -1, 1])
    distances = Matcher(1.1 * scan, Surface(scan), np.inf).distances(np.eye(4))
    assert_allclose(distances, KDTree(scan).query(1.1 * scan)[0])


@pytest.mark.parametrize(("count", "noise"), [(2000, 0), (30_000, 0), (10_000, 0.02)])
def test_normals_of_a_ball_point_along_its_radii(count, noise):
    rng = np.random.default_rng(0)
    radii = ball(rng, count)
    cosines = np.sum(estimate_normals(rng.normal(radii, noise) + 5e6) * radii, axis=1)
    assert np.quantile(abs(cosines), 0.1) > 0.98


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"src": np.ones((9, 4))}, ValueError, "src must have shape"),
        ({"dst": np.ones((9, 2))}, ValueError, "dst must have shape"),
        ({"dst": [[0, 0, 0], [0, np.nan, 0]]}, ValueError, "dst must be finite, but row 1"),
        ({"dst": []}, rl.DegenerateError, "dst needs at least 3"),
        ({"src": np.zeros((9, 3))}, rl.DegenerateError, "distinct"),
        ({"max_distance": 0}, ValueError, "max_distance"),
        ({"max_iterations": 0}, ValueError, "max_iterations"),
        ({"metric": "line"}, ValueError, "metric"),
        ({"loss": rl.Tukey}, TypeError, "loss"),
        ({"loss": SimpleNamespace(weights=lambda u: u[1:])}, ValueError, "loss.weights must"),
        ({"loss": SimpleNamespace(weights=np.zeros_like)}, rl.DegenerateError, "weight"),
        ({"start": np.eye(3)}, ValueError, "start must have shape"),
        ({"start": np.diag([1, -1, 1, 1])}, ValueError, "start must be a rigid motion"),
    ],
)
def test_bad_input_names_its_cause(change, error, message):
    points = hills(np.random.default_rng(0), 200)
    with pytest.raises(error, match=message):
        rl.icp(**{"src": points, "dst": points, "max_distance": 1} | change)
