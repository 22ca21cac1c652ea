"""The figures of the Hough lecture. Each function returns a `Figure` for `figures.show`."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from robustlib import figures
from robustlib.arrays import Floats, Indices, Mask
from robustlib.figures import DATA, ESTIMATE, INLIER, SAMPLE, SERIES, TRUTH
from robustlib.hough.textbook import Accumulator
from robustlib.models.circle import Circle
from robustlib.models.hyperplanes import Line

ANGLE, OFFSET = "angle, θ (degrees)", "offset, d"


def edge_map(image: ArrayLike, edges: Mask) -> Figure:
    """Show a photograph beside its edge map, of shape (height, width).

    >>> figure = edge_map(np.eye(9), np.eye(9) > 0)
    """
    figure, (left, right) = figures.photographs([image, ~edges], height=2.7)
    left.set_title("The photograph")
    right.set_title("Its edge pixels")
    return figure


def slope_space(points: Floats) -> Figure:
    """Show up to four (x, y) points, and the line b = y − a x that each becomes.

    >>> figure = slope_space(np.eye(2))
    """
    figure, image, parameters = _two_spaces("slope, a", "intercept, b")
    slopes = np.array([-2, 3])
    for look, (x, y) in zip(SERIES, points, strict=False):
        figures.draw_curve(parameters, slopes, y - slopes * x, look)
    _draw_voters(image, points)
    parameters.set(xlim=slopes, ylim=(-4, 6))
    parameters.grid(alpha=0.3)
    figures.legend(figure)
    return figure


def polar_space(points: Floats, angle: float) -> Figure:
    """Show up to four (x, y) points, their sinusoids, and their lines at one angle in degrees.

    >>> figure = polar_space(np.eye(2), angle=30)
    """
    figure, image, parameters = _two_spaces(ANGLE, OFFSET)
    degrees = np.arange(181.0)
    normal = _normal(np.radians(angle))
    _draw_voters(image, points)
    for look, point in zip(SERIES, points, strict=False):
        figures.draw_line(image, Line(normal, -point @ normal), look, linewidth=1.2)
        figures.draw_curve(parameters, degrees, point @ _normal(np.radians(degrees)), look)
        figures.draw_points(parameters, [[angle, point @ normal]], look, markersize=7)
    image.annotate("", tuple(normal), (0, 0), arrowprops={"arrowstyle": "->", "shrinkA": 0})
    image.annotate("n", tuple(1.3 * normal), ha="center", va="center", weight="bold")
    parameters.axvline(angle, color=DATA.color, linewidth=0.8, label=f"θ = {angle:g}°")
    parameters.set(xlim=(0, 180), xticks=range(0, 181, 45))
    figures.legend(figure)
    return figure


def ballot_box(votes: Indices, slopes: Floats, intercepts: Floats) -> Figure:
    """Show a small accumulator, one row for each slope, with its counts written in.

    >>> figure = ballot_box(np.eye(2, dtype=int), np.arange(2.0), np.arange(2.0))
    """
    figure, (axes,) = figures.chart("slope, a", "intercept, b", height=3.4)
    axes.pcolormesh(slopes, intercepts, votes.T, cmap="Blues", vmax=2 * votes.max(), ec="0.8")
    for row, column in np.argwhere(votes):
        axes.text(slopes[row], intercepts[column], votes[row, column], ha="center", va="center")
    axes.set(xticks=slopes, yticks=intercepts, box_aspect=0.8)
    return figure


def election(points: Floats, grid: Accumulator, peaks: ArrayLike = ()) -> Figure:
    """Show (n, 2) points beside their votes, and the lines of some (row, column) bins.

    >>> from robustlib.hough.textbook import hough_accumulator
    >>> figure = election(np.eye(2), hough_accumulator(np.eye(2)), [(45, 4)])
    """
    figure, image, parameters = _two_spaces(ANGLE, OFFSET)
    figures.draw_points(image, points, DATA, markersize=2.5, label="points")
    _draw_votes(figure, parameters, grid)
    for row, column in np.reshape(peaks, (-1, 2)):
        angle, offset = grid.angles[row], grid.offsets[column]
        line = Line(_normal(angle), -offset)
        figures.draw_line(image, line, ESTIMATE, label="line of a chosen bin", linewidth=1.3)
        figures.draw_points(
            parameters,
            [[np.degrees(angle), offset]],
            ESTIMATE,
            label="chosen bin",
            markersize=12,
            fillstyle="none",
            clip_on=False,
        )
    figures.legend(figure)
    return figure


def lines_on(image: ArrayLike, lines: Sequence[Line]) -> Figure:
    """Show lines on a photograph.

    >>> figure = lines_on(np.eye(9), [Line([0, 1], -4)])
    """
    figure, (axes,) = figures.photographs([image], height=4.8)
    for line in lines:
        figures.draw_line(axes, line, ESTIMATE, label="lines found", linewidth=1.4)
    figures.legend(figure)
    return figure


def center_space(points: Floats, radius: float) -> Figure:
    """Show (n, 2) points, and the centres of all the circles of one radius through each.

    >>> figure = center_space(np.eye(2), radius=1)
    """
    figure, (axes,) = figures.plane(height=4)
    figures.draw_points(axes, points, SAMPLE, label="points", markersize=6)
    for point in points:
        figures.draw_circle(axes, Circle(point, radius), INLIER, label="votes", linewidth=0.7)
    low, high = points.min(axis=0) - 1.1 * radius, points.max(axis=0) + 1.1 * radius
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    figures.legend(figure)
    return figure


def race(shares: Floats, rates: Mapping[str, Floats], formula: Floats) -> Figure:
    """Show each method's rate of success against the inlier share, and RANSAC's formula.

    >>> shares = np.array([0.1, 0.2])
    >>> figure = race(shares, {"Hough": shares}, shares)
    """
    figure, (axes,) = figures.chart("share of genuine points, ε (%)", "share of lines found")
    for look, (name, rate) in zip(SERIES, rates.items(), strict=False):
        figures.draw_curve(axes, 100 * shares, rate, look, label=name, marker=look.marker)
    figures.draw_curve(
        axes, 100 * shares, formula, TRUTH, label="chance of a clean sample", linewidth=1
    )
    axes.set_xlim(left=0)
    axes.locator_params("x", integer=True)
    axes.grid(alpha=0.3)
    figures.legend(figure)
    return figure


def _normal(angle: float | Floats) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


def _two_spaces(xlabel: str, ylabel: str) -> tuple[Figure, Axes, Axes]:
    figure, (image, parameters) = figures.chart("x", "y", panels=2, height=3.8)
    image.set(title="Image space", aspect="equal")
    parameters.set(title="Parameter space", xlabel=xlabel, ylabel=ylabel)
    return figure, image, parameters


def _draw_voters(axes: Axes, points: Floats) -> None:
    for look, (x, y) in zip(SERIES, points, strict=False):
        figures.draw_points(axes, [[x, y]], look, label=f"({x:g}, {y:g})", markersize=8)
    limits = -1.5, points.max() + 1
    axes.set(xlim=limits, ylim=limits)
    axes.grid(alpha=0.3)


def _draw_votes(figure: Figure, axes: Axes, grid: Accumulator) -> None:
    degrees, offsets = np.degrees(grid.angles), grid.offsets
    across, up = (degrees[1] - degrees[0]) / 2, (offsets[1] - offsets[0]) / 2
    extent = degrees[0] - across, degrees[-1] + across, offsets[0] - up, offsets[-1] + up
    shading = axes.imshow(
        grid.votes.T,
        vmax=np.percentile(grid.votes, 99.95),  # or a few bins would leave the rest too pale to see
        cmap="gray_r",
        origin="lower",
        extent=extent,
        aspect="auto",
        interpolation="nearest",
    )
    axes.set_xticks(range(0, 180, 45))
    axes.set_autoscale_on(False)
    scale = figure.colorbar(shading, ax=axes, extend="max").ax
    scale.set_xlabel("votes")
    scale.locator_params("y", integer=True)
