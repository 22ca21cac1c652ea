"""Points and models, drawn on a panel in one of the palette's looks.

`label` replaces the look's own name in the legend, and an empty label leaves it out. Other
keywords go to Matplotlib. Points and curves widen the view to fit; lines and circles never do.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from robustlib.arrays import Floats
from robustlib.figures.palette import ESTIMATE, INLIER, OUTLIER, Look
from robustlib.models.circle import Circle
from robustlib.models.hyperplanes import Line


def draw_points(axes: Axes, points: ArrayLike, look: Look, **style: Any) -> None:
    """Draw (n, 2) points.

    >>> from robustlib import figures
    >>> figure, (axes,) = figures.plane()
    >>> draw_points(axes, [[0, 0], [1, 2]], figures.DATA, label="measurements")
    """
    marks: dict[str, Any] = {"linestyle": "none", "marker": look.marker, "markersize": look.size}
    axes.plot(*np.transpose(points), **_stroke(look) | marks | style)


def draw_consensus(axes: Axes, points: ArrayLike, inliers: ArrayLike, **style: Any) -> None:
    """Draw (n, 2) points as inliers and outliers, by a mask of shape (n,).

    >>> from robustlib import figures
    >>> figure, (axes,) = figures.plane()
    >>> draw_consensus(axes, [[0, 0], [1, 0], [2, 9]], [True, True, False])
    """
    points, inliers = np.asarray(points), np.asarray(inliers, dtype=bool)
    draw_points(axes, points[inliers], INLIER, **style)
    draw_points(axes, points[~inliers], OUTLIER, **style)


def draw_curve(axes: Axes, x: ArrayLike, y: ArrayLike, look: Look, **style: Any) -> None:
    """Join the points with coordinates x and y, each of shape (n,).

    >>> from robustlib import figures
    >>> figure, (axes,) = figures.chart("x", "x squared")
    >>> draw_curve(axes, [0, 1, 2], [0, 1, 4], figures.TRUTH)
    """
    axes.plot(x, y, **_stroke(look) | style)


def draw_line(axes: Axes, line: Line, look: Look, **style: Any) -> None:
    """Draw a line from edge to edge of the panel.

    >>> from robustlib import figures
    >>> figure, (axes,) = figures.plane()
    >>> draw_line(axes, Line([0, 1], -0.5), figures.TRUTH)
    """
    middle, along = _middle_and_direction(axes, line)
    axes.add_artist(AxLine(tuple(middle), tuple(middle + along), None, **_stroke(look) | style))


def draw_band(axes: Axes, line: Line, threshold: float, **style: Any) -> None:
    """Shade what lies within `threshold` of a line. Draw the points first: they set its length.

    >>> from robustlib import figures
    >>> figure, (axes,) = figures.plane()
    >>> draw_band(axes, Line([0, 1], -0.5), threshold=0.1)
    """
    middle, along = _middle_and_direction(axes, line)
    across = threshold * line.normal
    corners = middle + np.array([along + across, along - across, -along - across, across - along])
    band = Polygon(corners, color=ESTIMATE.color, alpha=0.18, lw=0, label="threshold")
    band.set(**style)
    band.set_in_layout(False)
    axes.add_artist(band)


def draw_circle(axes: Axes, circle: Circle, look: Look, **style: Any) -> None:
    """Draw the outline of a circle.

    >>> from robustlib import figures
    >>> figure, (axes,) = figures.plane()
    >>> draw_circle(axes, Circle([0.5, 0.5], 0.4), figures.ESTIMATE)
    """
    angles = np.linspace(0, 2 * np.pi, 361)
    x, y = circle.center[:, None] + circle.radius * np.array([np.cos(angles), np.sin(angles)])
    axes.add_artist(Line2D(x, y, **_stroke(look) | style))


def _stroke(look: Look) -> dict[str, Any]:
    return {
        "color": look.color,
        "linestyle": look.dashes,
        "linewidth": 1.8,
        "label": look.label,
        "zorder": look.layer,
    }


def _middle_and_direction(axes: Axes, line: Line) -> tuple[Floats, Floats]:
    """Return the line's point nearest the view's centre, and a step along it out of the view."""
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    center = (low + high) / 2
    direction = np.array([-line.normal[1], line.normal[0]])
    return center - line.residuals([center]) * line.normal, np.hypot(*(high - low)) * direction
