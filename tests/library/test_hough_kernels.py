"""The Hough kernels, against the same sums in plain NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from robustlib.hough.grids import edge_points
from robustlib.hough.textbook import hough_accumulator
from robustlib.kernels.hough import bitmaps, outlines, patches
from robustlib.kernels.hough import centers as hough_centers
from robustlib.kernels.hough import votes as hough_votes

seeds, shapes = st.integers(0, 999), st.tuples(st.integers(1, 100), st.integers(1, 100))


def speckle(seed, shape):
    rng = np.random.default_rng(seed)
    return rng.random(shape) < rng.choice([0.05, 0.4, 1])


def assert_lists(columns, points, margins):
    """The columns hold, once each, the points with a positive margin. A margin of 0 is a tie."""
    listed = {*map(tuple, columns.T)}
    assert len(listed) == columns.shape[1]
    assert {*map(tuple, points[margins > 1e-6])} <= listed <= {*map(tuple, points[margins > -1e-6])}


@given(seeds, st.sampled_from([0.5, 1.0, 3.0]))
def test_lines_get_the_votes_of_the_textbook(seed, step):
    edges = speckle(seed, (50, 70))
    taught = hough_accumulator(edges, angle_step=np.pi / 37, offset_step=step)
    votes, ceilings = np.empty(taught.votes.shape, np.int32), np.empty(37, np.int32)
    pixels = bitmaps.pack(edges)[1]
    voters = np.empty_like(pixels)
    hough_votes.enrol(voters, pixels, 0)
    hough_votes.vote(votes, ceilings, voters, taught.angles, step)
    assert (taught.votes.sum(axis=1) == edges.sum()).all()
    assert abs(votes - taught.votes).sum() <= 0.001 * votes.sum()  # ties round either way
    assert np.array_equal(ceilings, votes.max(axis=1))


@given(seeds, shapes, st.floats(0, 7), st.floats(-150, 150), st.floats(0.1, 80))
def test_a_strip_holds_the_pixels_near_its_line(seed, shape, angle, offset, reach):
    edges, normal = speckle(seed, shape), (np.cos(angle), np.sin(angle))
    points, found = edge_points(edges), bitmaps.strip(bitmaps.pack(edges)[0], normal, offset, reach)
    assert_lists(found, points, reach - abs(points @ normal - offset))


@given(seeds, shapes, st.tuples(*[st.floats(-20, 100)] * 2, st.floats(3, 60)), st.floats(-70, 9))
def test_an_annulus_holds_the_pixels_near_its_circle(seed, shape, circle, inner):
    edges = speckle(seed, shape)
    found = outlines.annulus(
        edges.view(np.uint8), np.array(circle), inner, inner + 5, outlines.FREE
    )
    gaps = np.linalg.norm(edge_points(edges) - circle[:2], axis=1) - circle[2]
    assert_lists(found, edge_points(edges), 2.5 - abs(gaps - inner - 2.5))


@given(seeds, st.floats(3, 99))
def test_centres_get_the_sum_of_the_shifted_maps(seed, radius):
    image, reach = speckle(seed, (130, 200)).view(np.uint8), 100 * 201
    votes, shifts = np.empty_like(image), [1, 200] @ hough_centers.outline_steps(radius)
    hough_centers.vote(votes.reshape(4, -1), hough_centers.fold(image, reach), reach + shifts)
    padded = np.pad(image.ravel(), reach)
    assert np.array_equal(votes.ravel(), sum(padded[reach + k :][: image.size] for k in shifts))


@given(shapes, st.floats(3, 30), st.integers(0, 30))
def test_the_visible_steps_are_those_that_end_in_the_image(shape, radius, margin):
    steps, visible = hough_centers.outline_steps(radius), np.pad(np.ones(shape, np.uint8), margin)
    hough_centers.count_visible(visible, steps, margin, *shape)
    y, x = np.indices(visible.shape)[..., None] - margin + steps[::-1, None, None]
    assert np.array_equal(visible, np.sum((y >= 0) & (y < shape[0]) & (x >= 0) & (x < shape[1]), 2))


@given(seeds, shapes)
def test_patches_are_the_connected_parts_of_each_sector(seed, shape):
    places, rng = np.flatnonzero(speckle(seed, shape)), np.random.default_rng(seed)
    lookup, sectors = np.zeros(shape, np.int32), np.zeros(shape, int)
    lookup.flat[places] = 1 + np.arange(len(places))
    sectors.flat[places] = rng.integers(1, 9, len(places))
    turns = np.pi / 4 * (sectors.flat[places] + rng.uniform(-0.49, 0.49, len(places)))
    edgels = np.column_stack([turns, turns, np.cos(turns), np.sin(turns)]).astype(np.float32)
    members, bounds = patches.group(edgels, places, lookup)
    parts = [ndimage.label(sectors == k, np.ones((3, 3))) for k in range(1, 9)]
    labels = sum(image for image, _ in parts).flat[places] * 9 + sectors.flat[places]
    assert len(bounds) - 1 == sum(count for _, count in parts)
    assert np.array_equal(np.sort(members[: bounds[-1]]), np.arange(len(places)))
    assert np.array_equal(np.flatnonzero(np.diff(labels[members[:-1]])) + 1, bounds[1:-1])
