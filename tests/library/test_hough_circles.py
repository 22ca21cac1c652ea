"""Hough circles."""

import tracemalloc

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from skimage import data, feature, transform

import robustlib as rl


def drawn(*circles, thickness=1, shape=(160, 200)):
    y, x = np.indices(shape)
    return np.any([abs(np.hypot(x - a, y - b) - r) < thickness / 2 for a, b, r in circles], axis=0)


def table(peaks):
    return np.array([[*peak.model.center, peak.model.radius] for peak in peaks])


def assert_finds(peaks, circles, within=0.5):
    assert len(peaks) == len(circles)
    assert abs(table(peaks)[:, None] - circles).max(axis=2).min(axis=0).max() < within


@given(st.floats(80, 120), st.floats(70, 90), st.floats(8, 60), st.sampled_from([1, 2, 5]))
def test_one_circle_gives_one_peak(x, y, radius, thickness):
    peaks = rl.hough_circles(drawn((x, y, radius), thickness=thickness), range(6, 64, 2))
    assert_finds(peaks, [(x, y, radius)])
    assert peaks[0].votes > 0.9


def test_a_whole_small_circle_beats_most_of_a_large_one():
    edges = drawn((25, 30, 10), (125, 80, 60))
    edges[:40, 60:] = False
    small, large = rl.hough_circles(edges, range(8, 70))
    assert_finds([small], [(25, 30, 10)])
    assert (small.votes, large.votes) == pytest.approx((1, 0.73), abs=0.03)
    assert len(rl.hough_circles(edges, range(8, 70), min_share=0.8)) == 1


@pytest.mark.parametrize("center", [(10, 80), (100, 159), (-8, 60), (190, 10)])
def test_circles_cut_by_the_border(center):
    assert_finds(rl.hough_circles(drawn((*center, 30)), range(20, 40)), [(*center, 30)])


def test_concentric_and_crossing_circles_stay_apart():
    circles = [(80, 80, 30), (80, 80, 35), (110, 85, 30)]
    assert_finds(rl.hough_circles(drawn(*circles), range(20, 45)), circles)


def test_only_the_radii_asked_for_are_found():
    edges = drawn((50, 80, 20), (130, 80, 23))
    assert_finds(rl.hough_circles(edges, 20), [(50, 80, 20)])


@pytest.mark.parametrize("density", [0, 0.02, 0.1, 0.5, 1])
def test_noise_has_no_circles(density):
    assert (
        rl.hough_circles(np.random.default_rng(0).random((200, 200)) < density, range(5, 40)) == []
    )


@given(st.integers(0, 999))
def test_a_circle_stands_out_from_noise(seed):
    edges = drawn((90, 70, 25)) | (np.random.default_rng(seed).random((160, 200)) < 0.1)
    assert_finds(rl.hough_circles(edges, range(15, 35)), [(90, 70, 25)])


def test_a_one_bit_image_from_pillow_gives_the_same_circles():
    edges = drawn((90, 70, 25))
    from_pillow = np.asarray(Image.fromarray(edges))  # its True is stored as 255
    assert_finds(rl.hough_circles(from_pillow, range(20, 30)), [(90, 70, 25)])


def test_squares_are_not_circles():
    edges = np.zeros((160, 200), np.uint8)
    cv2.rectangle(edges, (10, 10), (40, 40), 255)
    cv2.rectangle(edges, (70, 30), (170, 130), 255)
    assert rl.hough_circles(edges, range(10, 70)) == []


@pytest.mark.parametrize("zoom", [1, 3])
def test_all_24_coins_are_found_once(zoom):
    coins = cv2.resize(data.coins(), None, fx=zoom, fy=zoom)
    edges = feature.canny(coins, 3 * zoom, 10 / zoom, 50 / zoom)
    found = table(rl.hough_circles(edges, zoom * np.arange(15, 35))) / zoom
    rows = np.digitize(found[:, 1], [90, 160, 230])
    assert np.bincount(rows).tolist() == [6, 6, 6, 6]
    assert all(np.diff(np.sort(found[rows == row, 0])).min() > 40 for row in range(4))


def test_the_best_circle_is_scikit_images():
    edges, radii = feature.canny(data.coins()[150:226, 308:384], 3), np.arange(20, 38)
    _, *theirs = transform.hough_circle_peaks(
        transform.hough_circle(edges, radii), radii, total_num_peaks=1
    )
    assert_finds(rl.hough_circles(edges, radii), np.transpose(theirs), within=1.5)


def test_memory_does_not_grow_with_the_number_of_radii():
    edges, peaks = drawn((250, 250, 60), shape=(500, 500)), []
    for radii in ([60], [60], range(5, 61)):  # the first call may load the kernels
        tracemalloc.start()
        rl.hough_circles(edges, radii)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.2 * peaks[1]


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (2, 50)])
def test_tiny_maps_have_no_circles(shape):
    assert rl.hough_circles(np.ones(shape), [3, 30]) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"edges": np.zeros((9, 9, 3))}, "edges must have shape"),
        ({"radii": []}, "radii must list"),
        ({"radii": [[5, 6]]}, "radii must list"),
        ({"radii": [5, -1]}, "radii must be at least 3"),
        ({"radii": [np.nan]}, "radii must be finite"),
        ({"radii": [1e6]}, "limit is 250,000,000"),
        ({"min_share": 50}, "min_share"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        rl.hough_circles(**{"edges": np.eye(9), "radii": [5], **options})


def test_relief_inside_a_coin_does_not_take_its_rim():
    plain, detailed = (
        rl.hough_circles(feature.canny(data.coins(), sigma), range(15, 35)) for sigma in (3, 2)
    )
    assert_finds(detailed, table(plain), within=2.5)
