"""The new problems of homework 1 agree with the library, wherever the two overlap."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import robustlib as rl
from coursekit.homework.source import read_cells

SOURCE = Path(__file__).parents[2] / "solutions" / "hw01_least_squares.py"
generators = st.integers(0, 10**6).map(np.random.default_rng)


@pytest.fixture(scope="module")
def homework():
    variables = {}
    for cell in read_cells(SOURCE):
        if cell.role in ("given", "task"):
            exec(cell.text, variables)
    return variables


@given(rng=generators)
def test_an_edge_and_its_shifted_copy_have_the_edges_own_line(homework, rng):
    edge, shift = rng.normal(0, [9, 1], (20, 2)) @ rng.normal(size=(2, 2)), rng.normal(0, 30, 2)
    normal, *offsets = homework["parallel_lines"](edge, edge + shift)
    for points, offset in zip((edge, edge + shift), offsets, strict=True):
        expected = rl.Line.fit(points).residuals(points)
        assert_allclose(np.abs(points @ normal + offset), np.abs(expected), atol=1e-8)


@given(rng=generators, degree=st.integers(0, 5))
def test_leave_one_out_errors_are_those_of_the_librarys_polynomials(homework, rng, degree):
    x, y = 2000 + rng.permutation(30)[:12].astype(float), rng.normal(size=12)
    fits = [rl.Polynomial.fit(x, y, 1 - hidden, degree=degree) for hidden in np.eye(12)]
    misses = np.diag([fit.residuals(x, y) for fit in fits])
    _, errors = homework["choose_degree"](x, y, degree)
    assert errors[degree] == pytest.approx(np.sqrt(np.mean(misses**2)))


@given(rng=generators)
def test_two_crossing_lines_for_each_point_make_the_affine_fit(homework, rng):
    src, dst = rng.normal(0, 10, (2, 9, 2))
    normals = np.tile(np.eye(2), (9, 1))
    A, t = homework["affine_to_lines"](src.repeat(2, axis=0), normals, -dst.ravel())
    assert_allclose(np.column_stack([A, t]), rl.Affine.fit(src, dst).matrix[:2], atol=1e-9)


@given(rng=generators)
def test_the_sphere_fit_is_near_the_geometric_circle(homework, rng):
    points = homework["cap"](rng.normal(0, 50, 2), 10, 200, 0.05, rng)
    center, radius = homework["sphere_fit"](points)
    circle = rl.Circle.fit(points)
    assert_allclose([*center, radius], [*circle.center, circle.radius], atol=0.02)
