"""The figures of the lecture on shapes. Each function returns a `Figure` for `figures.show`."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from robustlib import figures
from robustlib.arrays import Floats, Mask
from robustlib.consensus.result import Consensus
from robustlib.figures import BASELINE, DATA, ESTIMATE, OUTLIER, SERIES, TRUTH
from robustlib.models.circle import Circle
from robustlib.models.ellipse import Ellipse
from robustlib.models.hyperplanes import Line


def circle_fits(points: Floats, truth: Circle, algebraic: Circle, geometric: Circle) -> Figure:
    """Show two circles fitted to (n, 2) points, against the truth.

    >>> figure = circle_fits(np.eye(2), *[Circle([0, 0], 1)] * 3)
    """
    figure, (axes,) = figures.plane(height=4.2)
    (x, y), reach = truth.center, 1.3 * truth.radius
    axes.set(xlim=(x - 1.5 * reach, x + 1.5 * reach), ylim=(y - reach, y + reach))
    figures.draw_points(axes, points, DATA, markersize=3)
    figures.draw_circle(axes, truth, TRUTH, linewidth=1)
    figures.draw_circle(axes, algebraic, BASELINE, label="algebraic")
    figures.draw_circle(axes, geometric, ESTIMATE, label="geometric")
    axes.set_title(f"Radius: algebraic {algebraic.radius:.1f}, geometric {geometric.radius:.1f}")
    figures.legend(figure)
    return figure


def contours(ellipse: Ellipse) -> Figure:
    """Show the contours of an upright ellipse's equation, and of the distance to it.

    >>> figure = contours(Ellipse([0, 0], [6, 2], 0))
    """
    figure, row = figures.plane(panels=2, height=2.9)
    major, minor = ellipse.semi_axes
    x, y = np.meshgrid(major * np.linspace(-1.6, 1.6, 120), minor * np.linspace(-2.4, 2.4, 80))
    equation = (x / major) ** 2 + (y / minor) ** 2 - 1
    distance = ellipse.residuals(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    titles = "Value of the equation", "Distance to the curve"
    for axes, title, values in zip(row, titles, (equation, distance), strict=True):
        levels = axes.contour(x, y, values, [-0.5, 0.5, 1], colors=DATA.color, linewidths=0.9)
        axes.clabel(levels, fontsize=8)
        _draw_ellipse(axes, ellipse, label="the ellipse")
        axes.set_title(title)
    figures.legend(figure)
    return figure


def ellipses(image: ArrayLike, points: Floats, fits: Sequence[Consensus[Ellipse]]) -> Figure:
    """Show (n, 2) edge points by the fit that owns them, and the ellipses on the photograph.

    >>> fit = Consensus(Ellipse([4, 4], [3, 2], 0), np.ones(2) > 0, 1)
    >>> figure = ellipses(np.eye(9), np.eye(2), [fit])
    """
    figure, (left, right) = figures.photographs([image, image], height=2.8)
    left.images[0].set_alpha(0.25)
    _draw_owners(left, points, [fit.inliers for fit in fits], "ellipse", size=1.5)
    for fit in fits:
        _draw_ellipse(right, fit.model, label=ESTIMATE.label, linewidth=2.2)
    left.set_title("The points given")
    right.set_title("The fit")
    figures.legend(figure, columns=4)
    return figure


def lines(points: Floats, fits: Sequence[tuple[Line, Mask]]) -> Figure:
    """Show each line with its own inliers among (n, 2) points.

    >>> figure = lines(np.eye(2), [(Line([1, 1], -1), np.ones(2) > 0)])
    """
    figure, (axes,) = figures.plane(height=4.6)
    _draw_owners(axes, points, [inliers for _, inliers in fits], "line", size=4)
    for look, (line, _) in zip(cycle(SERIES), fits):
        figures.draw_line(axes, line, look, linewidth=1)
    axes.set_title(f"Lines found: {len(fits)}")
    figures.legend(figure)
    return figure


def circles(image: ArrayLike, edges: Mask, found: Sequence[Circle]) -> Figure:
    """Show an edge map, and circles on its photograph.

    >>> figure = circles(np.eye(9), np.eye(9) > 0, [Circle([4, 4], 3)])
    """
    figure, (left, right) = figures.photographs([~edges, image], height=3.3)
    for circle in found:
        figures.draw_circle(right, circle, ESTIMATE, label="circles found")
    left.set_title("The edge pixels")
    right.set_title(f"{len(found)} circles")
    figures.legend(figure)
    return figure


def along_a_line(image: ArrayLike, line: Line, voters: Floats) -> Figure:
    """Show a line on a photograph, with the (n, 2) edge points that voted for it.

    >>> figure = along_a_line(np.eye(9), Line([1, -1], 0), np.ones((1, 2)))
    """
    figure, axes = _faded(image)
    figures.draw_line(axes, line, ESTIMATE, label="the line", linewidth=0.8, zorder=2)
    figures.draw_points(axes, voters, SERIES[1], label="its voters", markersize=3, zorder=3)
    figures.legend(figure)
    return figure


def segments(image: ArrayLike, ends: Floats) -> Figure:
    """Show segments, of shape (n, 2, 2), on a photograph.

    >>> figure = segments(np.eye(9), np.array([[[0, 0], [8, 8]]]))
    """
    figure, axes = _faded(image)
    strokes = LineCollection(list(ends), color=SERIES[1].color, linewidth=1.3, label="segments")
    axes.add_collection(strokes)
    figures.legend(figure)
    return figure


def _faded(image: ArrayLike) -> tuple[Figure, Axes]:
    figure, (axes,) = figures.photographs([image], height=4.8)
    axes.images[0].set_alpha(0.45)
    return figure, axes


def _draw_owners(axes: Axes, points: Floats, masks: list[Mask], name: str, size: float) -> None:
    """Draw the points of each mask in a look of their own, and the rest as outliers."""
    for number, (look, mask) in enumerate(zip(cycle(SERIES), masks), start=1):
        figures.draw_points(axes, points[mask], look, label=f"{name} {number}", markersize=size)
    figures.draw_points(axes, points[~np.any(masks, axis=0)], OUTLIER, markersize=size)


def _draw_ellipse(axes: Axes, ellipse: Ellipse, **style: Any) -> None:
    turns = np.linspace(0, 2 * np.pi, 361)
    major, minor = ellipse.semi_axes
    outline = (major * np.cos(turns) + 1j * minor * np.sin(turns)) * np.exp(1j * ellipse.angle)
    x, y = ellipse.center[0] + outline.real, ellipse.center[1] + outline.imag
    axes.add_artist(Line2D(x, y, color=ESTIMATE.color, **style))
