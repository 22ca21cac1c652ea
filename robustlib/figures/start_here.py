"""The figures of the opening lecture. Each function returns a `Figure` for `figures.show`."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, OUTLIER, SAMPLE, TRUTH
from robustlib.figures.showing import DOTS_PER_INCH

PREVIEWS = Path(__file__).with_name("previews")
TOPICS = (
    *("least squares", "transforms", "regularisation", "rotations", "norms", "L1 regression"),
    *("M-estimators", "RANSAC", "panoramas", "Hough transform", "shapes", "registration"),
)


def preview(name: str) -> Figure:
    """Show a stored result of a later lecture, whose code a student's library may still lack.

    The pictures are made by `notebooks/source/make_previews.py`.

    >>> float(preview("panorama").get_figwidth())
    7.5
    """
    with Image.open(PREVIEWS / f"{name}.jpg") as image:
        figure = Figure(figsize=(image.width / DOTS_PER_INCH, image.height / DOTS_PER_INCH))
        axes = figure.add_axes((0, 0, 1, 1))
        axes.imshow(np.asarray(image), interpolation="none")
    axes.set_axis_off()
    return figure


def residuals(x: Floats, y: Floats, lines: Mapping[str, Floats]) -> Figure:
    """Show the misses of each titled line, given as (intercept, slope), and their sum of squares.

    >>> figure = residuals(np.arange(3.0), np.ones(3), {"A guess": np.array([0, 1.0])})
    """
    figure, row = figures.chart("x", "y", panels=len(lines), height=3.3)
    for axes, (title, (intercept, slope)) in zip(row, lines.items(), strict=True):
        predicted = intercept + slope * x
        figures.draw_points(axes, np.column_stack([x, y]), DATA)
        figures.draw_curve(axes, x, predicted, ESTIMATE, label="model")
        axes.vlines(x, y, predicted, color=SAMPLE.color, label="residuals")
        axes.set_title(f"{title}: cost {np.sum((y - predicted) ** 2):.1f}")
        axes.sharey(row[0])
    figures.legend(figure)
    return figure


def one_outlier(x: Floats, y: Floats, fitted: Floats, truth: Floats) -> Figure:
    """Show a fit to data whose last point is suspect. Lines are given as (intercept, slope).

    >>> figure = one_outlier(np.arange(3.0), np.ones(3), np.ones(2), np.ones(2))
    """
    figure, (axes,) = figures.chart("x", "y")
    figures.draw_consensus(
        axes, np.column_stack([x, y]), np.arange(len(x)) < len(x) - 1, markersize=7
    )
    for (intercept, slope), look in (truth, TRUTH), (fitted, BASELINE):
        figures.draw_curve(axes, x, intercept + slope * x, look)
    axes.set(ylim=(-16, 28), title=f"Fitted slope {fitted[1]:.2f}, true slope {truth[1]:.2f}")
    figures.legend(figure)
    return figure


def households(income: Floats, food: Floats, everyone: Floats, all_but_one: Floats) -> Figure:
    """Show the lines, as (intercept, slope), with and without the richest household.

    >>> figure = households(np.arange(3.0), np.ones(3), np.ones(2), np.ones(2))
    """
    figure, (axes,) = figures.chart("income (francs a year)", "spent on food (francs a year)")
    points, ends = np.column_stack([income, food]), np.array([income.min(), income.max()])
    figures.draw_points(axes, points, DATA, markersize=3, label="households")
    figures.draw_points(
        axes, points[[income.argmax()]], OUTLIER, markersize=10, label="the richest"
    )
    figures.draw_curve(axes, ends, everyone[0] + everyone[1] * ends, BASELINE, label="fit to all")
    figures.draw_curve(
        axes, ends, all_but_one[0] + all_but_one[1] * ends, ESTIMATE, label="fit to the others"
    )
    figures.legend(figure)
    return figure


def tracks(lectures: Mapping[str, list[int]]) -> Figure:
    """Show, like lines of a railway, the lectures from 1 to 12 at which each named track stops.

    >>> figure = tracks({"Track B": [7, 8, 10]})
    """
    figure, (axes,) = figures.chart("lecture", "", height=3.2)
    for level, stops in enumerate(lectures.values()):
        levels = [level] * len(stops)
        figures.draw_curve(axes, stops, levels, INLIER, marker="o", markersize=17, linewidth=3)
        for stop in stops:
            axes.text(stop, level, str(stop), color="white", ha="center", va="center_baseline")
    axes.set_xticks(range(1, 13), TOPICS, rotation=40, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(lectures)), list(lectures))
    axes.set(xlim=(0.4, 12.6), ylim=(len(lectures) - 0.4, -0.6))
    axes.grid(axis="x", color="#E6E6E6")
    return figure
