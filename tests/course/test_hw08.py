"""The withheld voting tasks agree with the library."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import robustlib as rl
from robustlib.hough import textbook
from robustlib.hough.grids import edge_points, polar_grid
from tests.course.test_homework import ROOT, solved

SOURCE = ROOT / "solutions" / "hw08_hough.py"
generators = st.integers(0, 10**6).map(np.random.default_rng)


@given(generators)
def test_a_gradient_vote_that_reaches_every_row_is_the_plain_vote(rng):
    points, gradients = rng.uniform(0, 60, (50, 2)), rng.normal(size=(50, 2))
    grid = polar_grid((30, 40), np.pi / 15, 1.5)
    votes = solved(SOURCE, "gradient_votes")["gradient_votes"](points, gradients, *grid, 7)
    assert np.array_equal(votes, textbook.polar_votes(points, *grid))


@given(generators)
def test_the_fullest_centre_is_that_of_the_circle_detector(rng):
    center, radius = rng.integers(25, 45, 2), rng.uniform(8, 18)
    y, x = np.indices((70, 80))
    edges = abs(np.hypot(x - center[0], y - center[1]) - radius) < 0.5
    points, radii = edge_points(edges), np.arange(6.0, 21)
    votes = solved(SOURCE, "center_votes")["center_votes"](
        points, points - center, radii, edges.shape
    )
    fullest = np.unravel_index(votes.argmax(), votes.shape)[::-1]
    np.testing.assert_allclose(fullest, rl.hough_circles(edges, radii)[0].model.center, atol=0.5)


@given(generators)
def test_the_vanishing_point_is_a_weighted_fit_to_its_lines(rng):
    variables = solved(SOURCE, "vanishing_point")
    bearings, lengths = np.linspace(0, 2, 8), rng.uniform(10, 90, 8)
    middles = rng.normal(300 * variables["unit"](bearings), 1)
    segments = variables["strokes"](middles, bearings, lengths)
    point, supporters = variables["vanishing_point"](segments, 0.1)
    lines = [rl.Line.fit(ends) for ends in segments]
    fit = rl.lstsq(
        [line.normal for line in lines], [-line.offset for line in lines], weights=lengths
    )
    assert supporters.all()
    np.testing.assert_allclose(point, fit, atol=1e-8)
