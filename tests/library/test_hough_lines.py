"""Hough lines: the taught vote and peaks, and the detector."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import transform

import robustlib as rl
from robustlib.hough.grids import edge_points, polar_grid
from robustlib.hough.textbook import hough_accumulator, polar_peaks, slope_intercept_votes

degrees = st.floats(0, 180)


def ends_of(degrees, length, middle):
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return np.rint(middle + np.outer([-0.5, 0.5], length * along)).astype(int)


def drawn(shape, *strokes, thickness=1):
    edges = np.zeros(shape, np.uint8)
    for start, stop in strokes:
        cv2.line(edges, tuple(map(int, start)), tuple(map(int, stop)), 255, thickness)
    return edges


def distance(peaks, ends):
    return min(abs(peak.model.residuals(ends)).max() for peak in peaks)


def test_slope_and_intercept_find_a_slanted_line_but_no_vertical_one():
    slopes, intercepts = np.linspace(-5, 5, 21), np.arange(-50, 51)
    k = np.arange(20)
    votes = slope_intercept_votes(np.column_stack([k, 2 * k - 7]), slopes, intercepts)
    row, column = np.unravel_index(votes.argmax(), votes.shape)
    assert (slopes[row], intercepts[column], votes.max()) == (2, -7, 20)
    assert slope_intercept_votes(np.column_stack([0 * k, k]), slopes, intercepts).max() == 1


def test_the_accumulator_is_scikit_images():
    edges = np.random.default_rng(0).random((40, 60)) < 0.1
    ours = hough_accumulator(edges, angle_step=np.pi / 37)
    votes, _, offsets = transform.hough_line(edges, ours.angles)
    assert np.array_equal(ours.offsets, offsets)
    assert np.array_equal(ours.votes, votes.T)


def test_a_line_at_both_ends_of_the_angle_range_is_one_line():
    edges = drawn((60, 60), [(25, 0), (25, 24)])
    [peak] = rl.hough_lines(edges, min_votes=20)
    assert distance([peak], [(25, 0), (25, 59)]) < 1e-6
    assert peak.votes == 25
    accumulator = hough_accumulator(edges)
    assert (accumulator.votes[[0, -1]].max(axis=1) == 25).all()
    [(_, column)] = polar_peaks(accumulator.votes, 20)
    assert abs(accumulator.offsets[column]) == 25


def test_x_is_the_column_and_y_the_row():
    [peak] = rl.hough_lines(drawn((60, 80), [(0, 17), (79, 17)]), min_votes=20)
    assert (*peak.model.normal, peak.model.offset, peak.votes) == (0, 1, -17, 80)


@given(degrees, st.sampled_from([1, 2, 5, 15]), st.sampled_from([3, 30, 200]))
def test_one_stroke_gives_one_peak(angle, thickness, min_votes):
    ends = ends_of(angle, 300, (210, 190))
    peaks = rl.hough_lines(drawn((400, 420), ends, thickness=thickness), min_votes=min_votes)
    assert len(peaks) == 1
    assert distance(peaks, ends) < 0.6


@given(st.floats(46, 134), st.integers(3, 8))
def test_close_parallel_lines_stay_two(angle, gap):
    left = ends_of(angle, 300, (200, 200))
    right = left + np.array([gap, 0])
    peaks = rl.hough_lines(drawn((400, 400), left, right), min_votes=40)
    assert len(peaks) == 2
    assert max(distance(peaks, left), distance(peaks, right)) < 0.5


def test_a_long_line_between_two_angles_gets_all_its_votes():
    ends = ends_of(10.5, 1800, (1000, 250))
    edges = drawn((500, 2000), ends, [(5, 100), (5, 400)])
    assert hough_accumulator(edges).votes.max() < 400
    [peak] = rl.hough_lines(edges, min_votes=1000)
    assert distance([peak], ends) < 0.1
    assert peak.votes > 1700


def test_crossings_count_for_both_lines():
    edges = np.zeros((100, 100), bool)
    edges[10::20] = edges[:, 10::20] = True
    assert [peak.votes for peak in rl.hough_lines(edges, min_votes=100)] == [100] * 10


@given(st.integers(0, 999), degrees)
def test_lines_in_clutter_come_best_first_and_follow_a_transposition(seed, angle):
    long, short = ends_of(angle, 280, (150, 150)), ends_of(angle + 90, 150, (140, 160))
    edges = (drawn((300, 310), long, short) > 0) | (
        np.random.default_rng(seed).random((300, 310)) < 0.03
    )
    for image, axes in ((edges, [0, 1]), (edges.T, [1, 0])):
        first, second = rl.hough_lines(image, min_votes=70)
        assert distance([first], long[:, axes]) < 0.6
        assert distance([second], short[:, axes]) < 0.6


@pytest.mark.parametrize(("angle_step", "offset_step"), [(0.002, 0.5), (0.05, 1), (0.2, 4)])
def test_any_bins_find_the_line_that_opencv_does(angle_step, offset_step):
    edges = drawn((200, 200), ends_of(33, 180, (100, 100)))
    [peak] = rl.hough_lines(edges, min_votes=50, angle_step=angle_step, offset_step=offset_step)
    offset, angle = cv2.HoughLines(edges, 1, np.pi / 720, 50).reshape(-1, 2)[0]
    assert abs(edge_points(edges) @ [np.cos(angle), np.sin(angle)] - offset).max() < 1.5
    assert abs(peak.model.residuals(edge_points(edges))).max() < 0.6


def test_any_layout_gives_the_same_lines_and_is_left_unchanged():
    edges = drawn((60, 80), [(3, 5), (70, 50)], [(10, 55), (60, 2)])
    mask, expected = edges > 0, rl.hough_lines(edges, min_votes=20)
    frozen = np.repeat(mask, 2, axis=1)[:, ::2]
    frozen.flags.writeable = False
    for layout in (mask, frozen, np.asfortranarray(mask), edges / 255, edges.tolist()):
        assert rl.hough_lines(layout, min_votes=20) == expected
    assert np.array_equal(mask.view(np.uint8), edges // 255)


def test_equal_peaks_come_in_one_order_on_every_processor():
    votes = np.random.default_rng(0).integers(1, 4, (20, 21))
    bins = sorted(np.ndindex(votes.shape), key=lambda place: (votes[place], place), reverse=True)
    assert np.array_equal(polar_peaks(votes, 1, reach=0), bins)


@pytest.mark.parametrize("shape", [(0, 0), (0, 5), (1, 1), (40, 30)])
def test_no_edges_give_no_lines(shape):
    assert rl.hough_lines(np.zeros(shape), min_votes=1) == []
    assert polar_peaks(hough_accumulator(np.zeros(shape)).votes, 1).shape == (0, 2)


@given(
    st.tuples(st.integers(1, 40), st.integers(1, 40)),
    st.floats(0, 1),
    st.floats(0.005, 0.78),
    st.floats(0.05, 100),
)
def test_any_edge_map_gives_finite_lines_with_enough_votes(shape, density, angle_step, step):
    edges = np.random.default_rng(0).random(shape) <= density
    peaks = rl.hough_lines(edges, min_votes=1, angle_step=angle_step, offset_step=step)
    assert edges.any() <= len(peaks) <= edges.sum()
    assert all(1 <= peak.votes <= edges.sum() for peak in peaks)


@pytest.mark.parametrize(
    ("edges", "options", "message"),
    [
        (np.zeros((9, 9, 3)), {}, r"edges must have shape \(height, width\)"),
        (np.arange(81).reshape(9, 9), {}, "edges must hold 0 and one positive value"),
        ([[0, 1], [np.nan, 0]], {}, "edges must be finite, but row 1"),
        (np.eye(9), {"min_votes": 0}, "min_votes"),
        (np.eye(9), {"offset_step": 0}, "offset_step"),
        (np.eye(9), {"angle_step": 1}, "angle_step is in radians"),
        (np.eye(9), {"angle_step": 1e-9}, "limit is 250,000,000"),
        (np.eye(9), {"offset_step": 1e-320}, "limit is 250,000,000"),
        (np.broadcast_to(False, (90_000, 90_000)), {}, "limit is 250,000,000"),
    ],
)
def test_bad_input_is_named(edges, options, message):
    with pytest.raises(ValueError, match=message):
        rl.hough_lines(edges, **{"min_votes": 5, **options})


def test_the_angles_divide_a_half_turn_evenly():
    angles, _ = polar_grid((10, 10), angle_step=0.3)
    assert angles[-1] + angles[1] == pytest.approx(np.pi)
