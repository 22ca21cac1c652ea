"""The drawing helpers, and the data that the lectures draw."""

import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import robustlib as rl
from robustlib import datasets, figures
from robustlib.figures import norms, regularization
from robustlib.figures.showing import picture

quick = settings(derandomize=True, deadline=None, max_examples=15)


def test_the_library_alone_loads_no_matplotlib():
    code = "import sys, robustlib; assert 'matplotlib' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@quick
@given(st.text(alphabet="a<>&\"'σ;", min_size=1))
def test_alt_text_stays_text(alt):
    (image,) = BeautifulSoup(picture(Figure((1, 1)), alt)["text/html"], "html.parser").contents
    assert image["alt"] == alt


def test_a_picture_needs_alt_text():
    with pytest.raises(ValueError, match="alt must say"):
        figures.show(Figure(), alt=" ")


def test_photographs_are_jpeg_and_charts_png():
    assert "image/jpeg" in picture(figures.photographs([np.eye(4)])[0], "A photo.")["text/html"]
    assert "image/png" in picture(figures.chart("x", "y")[0], "A chart.")["text/html"]


def test_a_slider_starts_at_one_of_its_values():
    with pytest.raises(ValueError, match="'trials' starts at 3"):
        figures.slider("trials", [1, 2], start=3)


@quick
@given(angle=st.floats(0, np.pi), offset=st.floats(-500, 500), threshold=st.floats(0.1, 50))
def test_a_band_has_its_true_width_and_models_leave_the_view_alone(angle, offset, threshold):
    line = rl.Line([np.cos(angle), np.sin(angle)], offset)
    _, (axes,) = figures.plane()
    figures.draw_points(axes, [[10, 20], [30, 25]], figures.DATA)
    view = axes.axis()
    figures.draw_line(axes, line, figures.ESTIMATE)
    figures.draw_band(axes, line, threshold)
    figures.draw_circle(axes, rl.Circle([offset, 0], 900), figures.TRUTH)
    axes.autoscale_view()
    assert axes.axis() == view
    assert np.abs(line.residuals(axes.patches[0].get_xy())) == pytest.approx(threshold)


@quick
@given(shares=st.tuples(st.floats(0, 1), st.floats(0, 1)).map(sorted), seed=st.integers(0, 99))
def test_a_larger_outlier_share_only_moves_more_points(shares, seed):
    fewer, more = (datasets.line_scene(50, outlier_share=share, rng=seed) for share in shares)
    assert (~more.genuine).sum() == round(50 * shares[1])
    assert fewer.genuine[more.genuine].all()
    unmoved = fewer.genuine == more.genuine
    assert np.array_equal(fewer.points[unmoved], more.points[unmoved])


def test_genuine_points_have_the_stated_noise():
    scene = datasets.line_scene(20_000, outlier_share=0.5, sigma=2, rng=0)
    assert scene.truth.residuals(scene.points[scene.genuine]).std() == pytest.approx(2, rel=0.03)


def test_notebooks_already_handed_out_find_their_figures():
    line = [1, 10], {"square": [1, 100]}, "x", "y"
    assert regularization.pictures is figures.pictures
    assert regularization.curves(*line).axes[0].get_xscale() == "log"
    assert norms.curves(*line).axes[0].get_xscale() == "linear"
