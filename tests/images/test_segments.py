"""Line segments, on drawings whose truth is known."""

import inspect

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage import data

from robustlib.images.segments import segments


def rectangle(degrees, half_sides=(70, 40)):
    """Return a bright rectangle with soft edges, and its sides, going round anticlockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    axes, middle = np.array([[cos, sin], [-sin, cos]]), np.array([110.3, 99.6])
    local = (np.indices((200, 220))[::-1].transpose(1, 2, 0) - middle) @ axes.T
    cover = np.clip(half_sides - abs(local) + 0.5, 0, 1).prod(axis=2)
    corners = middle + np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * half_sides @ axes
    return 0.3 + 0.4 * cover, np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)


@given(st.floats(0, 180), st.sampled_from([0, 0.03]))
def test_a_rectangle_gives_its_four_sides_longest_first(degrees, noise):
    image, sides = rectangle(degrees)
    found = segments(image + np.random.default_rng(0).normal(0, noise, image.shape))
    assert np.linalg.norm(found[:, 1] - found[:, 0], axis=1) == pytest.approx(
        [140, 140, 80, 80], abs=6
    )
    for start, stop in sides:
        errors = min(found - [start, stop], key=lambda errors: abs(errors).max())
        normal = (stop - start)[::-1] * [1, -1] / np.linalg.norm(stop - start)
        assert abs(errors).max() < 4
        assert abs(errors @ normal).max() < 0.25


@given(st.integers(10, 290), st.integers(10, 290))
def test_a_thin_stroke_gives_its_two_edges(top, bottom):
    image = cv2.line(np.zeros((200, 300), np.uint8), (top, 20), (bottom, 180), 255)
    found, ends = segments(image), np.array([[top, 20], [bottom, 180]])
    assert len(found) == 2
    assert all(min(abs(one - ends).max(), abs(one[::-1] - ends).max()) < 4 for one in found)


def test_dashes_on_one_line_stay_apart():
    image = np.zeros((60, 200), np.uint8)
    image[25:35, 20:90] = image[25:35, 102:170] = 255
    assert len(segments(image)) == 4
    assert len(segments(image, min_length=80)) == 0


@pytest.mark.parametrize(("blur", "most"), [(0.01, 0), (1, 3), (2, 3)])
def test_noise_gives_next_to_none(blur, most):
    noise = cv2.GaussianBlur(np.random.default_rng(1).random((300, 300)), (0, 0), blur)
    assert len(segments(noise)) <= most


@given(st.integers(0, 999), st.tuples(st.integers(1, 60), st.integers(1, 60)), st.floats(0.1, 30))
def test_any_image_gives_segments_that_are_inside_it_and_long_enough(seed, shape, min_length):
    blocks = np.random.default_rng(seed).random((5, 5))
    found = segments(
        cv2.resize(blocks, shape[::-1], interpolation=cv2.INTER_NEAREST), min_length=min_length
    )
    lengths = np.linalg.norm(found[:, 1] - found[:, 0], axis=1)
    assert ((found > -2) & (found < np.add(shape[::-1], 1))).all()
    assert (lengths >= min_length - 1e-6).all() and (np.diff(lengths) <= 1e-9).all()


def test_the_size_of_a_batch_makes_no_difference(monkeypatch):
    expected = segments(data.camera())
    monkeypatch.setitem(vars(inspect.getmodule(segments)), "PATCHES_AT_ONCE", 7)
    assert len(expected) > 100 and np.array_equal(segments(data.camera()), expected)


def test_a_file_a_colour_array_and_a_grey_one_agree(tmp_path):
    grey = np.uint8(255 * rectangle(20)[0])
    cv2.imwrite(tmp_path / "grey.png", grey)
    assert np.array_equal(segments(tmp_path / "grey.png"), segments(grey))
    assert np.array_equal(segments(np.dstack([grey] * 3)), segments(grey))


def test_transparent_pixels_have_no_edges():
    grey = np.uint8(255 * rectangle(20)[0])
    assert len(segments(np.dstack([grey, grey, grey, 0 * grey]))) == 0


@pytest.mark.parametrize("shape", [(1, 1), (2, 90), (50, 50)])
def test_a_blank_image_has_no_segments(shape):
    assert segments(np.full(shape, 0.5)).shape == (0, 2, 2)


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="image must have shape"):
        segments(np.zeros(9))
    with pytest.raises(ValueError, match="min_length"):
        segments(np.zeros((9, 9)), min_length=0)
