"""The figures of the least-squares lecture. Each function returns a `Figure` for `figures.show`."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.figures import BASELINE, DATA, ESTIMATE, OUTLIER, SAMPLE, SERIES, TRUTH
from robustlib.models.hyperplanes import Line
from robustlib.models.linear import Polynomial


def board(image: ArrayLike, corners: Floats) -> Figure:
    """Mark (n, 2) corners on a photograph.

    >>> figure = board(np.eye(9), np.eye(2))
    """
    figure, (axes,) = figures.photographs([image], height=4.4)
    figures.draw_points(axes, corners, SAMPLE, markersize=6, label="measured corners")
    figures.legend(figure)
    return figure


def pair_lines(points: Floats, pairs: Sequence[Sequence[int]]) -> Figure:
    """Draw the line through each of up to four pairs of rows of (n, 2) points.

    >>> figure = pair_lines(np.eye(2), [(0, 1)])
    """
    figure, (axes,) = figures.plane()
    figures.draw_points(axes, points, DATA)
    axes.margins(0.1, 0.25)
    for (first, second), look in zip(pairs, SERIES, strict=False):
        pair = points[[first, second]]
        figures.draw_points(axes, pair, look, markersize=8, zorder=3)
        label = f"points {first + 1} and {second + 1}"
        figures.draw_line(axes, Line.fit(pair), look, label=label)
    figures.legend(figure)
    return figure


def curve(
    x: Floats, y: Floats, fit: Polynomial, truth: Polynomial | None = None, title: str = ""
) -> Figure:
    """Show a polynomial among (n,) data, in a view that depends on the data alone.

    >>> figure = curve(np.arange(2.0), np.arange(2.0), Polynomial([0, 1]))
    """
    figure, (axes,) = figures.chart("x", "y")
    figures.draw_points(axes, np.column_stack([x, y]), DATA, markersize=7, zorder=6)
    grid = np.linspace(x.min() - 0.1, x.max() + 0.1, 300)
    figures.draw_curve(axes, grid, fit(grid), ESTIMATE, label=f"degree {len(fit.coef) - 1}")
    if truth is not None:
        figures.draw_curve(axes, grid, truth(grid), TRUTH)
    axes.set(ylim=(y.min() - 2, y.max() + 2), title=title)
    figures.legend(figure)
    return figure


def distances(points: Floats, line: Line) -> Figure:
    """Show a line, its normal, and its distance from each of (n, 2) points.

    >>> figure = distances(np.eye(2), Line([1, 1], 0))
    """
    figure, (axes,) = figures.plane()
    _draw_distances(axes, points, line)
    centroid = points.mean(axis=0)
    foot = centroid - line.residuals([centroid]) * line.normal
    arrow = {"arrowstyle": "-|>", "color": "black", "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tuple(foot + line.normal), tuple(foot), arrowprops=arrow)
    axes.annotate("n", tuple(foot + 1.2 * line.normal), weight="bold", ha="center")
    axes.margins(0.1, 0.25)
    axes.set_title(f"Sum of squared distances: {_cost(points, line):.1f}")
    figures.legend(figure)
    return figure


def turning(points: Floats, degrees: float) -> Figure:
    """Turn a line about the centroid of (n, 2) points, beside its cost at every angle.

    >>> figure = turning(np.eye(2), 30)
    """
    centroid = points.mean(axis=0)

    def turned(angle: float) -> Line:
        normal = np.array([-np.sin(np.radians(angle)), np.cos(np.radians(angle))])
        return Line(normal, -normal @ centroid)

    figure, (left, right) = figures.chart("x", "y", panels=2)
    _draw_distances(left, points, turned(degrees))
    figures.draw_points(left, [centroid], SAMPLE, label="centroid")
    reach = 1.1 * np.linalg.norm(points - centroid, axis=1).max()
    xlim, ylim = centroid[:, None] + [-reach, reach]
    left.set(aspect="equal", xlim=xlim, ylim=ylim)
    angles = range(0, 181, 3)
    costs = [_cost(points, turned(angle)) for angle in angles]
    figures.draw_curve(right, angles, costs, DATA, label="")
    cost = _cost(points, turned(degrees))
    figures.draw_points(right, [[degrees, cost]], ESTIMATE, markersize=8, label="")
    right.set(xlabel="angle of the line (degrees)", ylabel="cost", title=f"Cost: {cost:.1f}")
    right.set(xticks=range(0, 181, 45), ylim=(0, None))
    figures.legend(figure)
    return figure


def bowl(points: Floats, theta: Floats) -> Figure:
    """Show the vertical residuals of y = θ₀ + θ₁x at (n, 2) points, and the cost around θ.

    >>> figure = bowl(np.eye(2), np.array([1.0, -1.0]))
    """
    figure, (left, right) = figures.chart("x", "y", panels=2)
    x, y = points.T
    fitted = theta[0] + theta[1] * x
    figures.draw_points(left, points, DATA)
    figures.draw_curve(left, [x, x], [y, fitted], SERIES[0], label="residuals")
    figures.draw_curve(left, x, fitted, ESTIMATE, label="")
    left.set_title("The data, and the best line")
    grid = np.meshgrid(theta[0] + np.linspace(-3, 3, 80), theta[1] + np.linspace(-0.6, 0.6, 80))
    costs = np.sum((y - grid[0][..., None] - grid[1][..., None] * x) ** 2, axis=-1)
    right.clabel(right.contour(*grid, costs, [5, 10, 25, 75, 200], colors=DATA.color), fmt="%g")
    figures.draw_points(right, [theta], ESTIMATE, markersize=7, label="least squares")
    right.set(xlabel="intercept θ₀", ylabel="slope θ₁", title="The cost of every line")
    figures.legend(figure)
    return figure


def two_distances(clouds: Mapping[str, Floats], truth: Line) -> Figure:
    """Fit each titled set of (n, 2) points by vertical and by perpendicular distance.

    >>> figure = two_distances({"Exact": np.eye(2)}, Line([1, 1], -1))
    """
    figure, row = figures.plane(panels=len(clouds), height=4.6)
    for axes, (title, points) in zip(row, clouds.items(), strict=True):
        figures.draw_points(axes, points[:600], DATA, markersize=2, alpha=0.6)
        axes.set(xlim=(-9, 9), ylim=(-12, 12), title=title)
        intercept, slope = Polynomial.fit(points[:, 0], points[:, 1], degree=1).coef
        figures.draw_line(axes, truth, TRUTH)
        figures.draw_line(axes, Line([slope, -1], intercept), BASELINE, label="vertical")
        figures.draw_line(axes, Line.fit(points), ESTIMATE, label="perpendicular")
    figures.legend(figure)
    return figure


def rounding_errors(degrees: ArrayLike, errors: Mapping[str, ArrayLike]) -> Figure:
    """Plot the error of each named solver against the degree, on a logarithmic axis.

    >>> figure = rounding_errors([2, 3], {"QR": [1e-15, 1e-14]})
    """
    figure, (axes,) = figures.chart("degree of the polynomial", "largest error in a coefficient")
    for (name, values), look in zip(errors.items(), (BASELINE, ESTIMATE), strict=False):
        figures.draw_curve(axes, degrees, values, look, label=name, marker=look.marker)
    axes.set_yscale("log")
    figures.legend(figure)
    return figure


def dragged(points: Floats, row: int, lift: float) -> Figure:
    """Show the least-squares line before and after one of (n, 2) points is moved up by `lift`.

    >>> figure = dragged(np.eye(2), 0, 5)
    """
    moved = points.copy()
    moved[row, 1] += lift
    x = points[:, 0]
    before, after = (Polynomial.fit(x, cloud[:, 1], degree=1) for cloud in (points, moved))
    figure, (axes,) = figures.chart("x", "y")
    figures.draw_points(axes, np.delete(moved, row, axis=0), DATA)
    figures.draw_points(axes, moved[[row]], OUTLIER, markersize=9, mew=2, label="the moved point")
    figures.draw_curve(axes, x, before(x), TRUTH, label="fit before")
    figures.draw_curve(axes, x, after(x), BASELINE, label="fit after")
    axes.set(ylim=(-4, 30), title=f"Slope {before.coef[1]:.2f} becomes {after.coef[1]:.2f}")
    figures.legend(figure)
    return figure


def bend(along: Floats, across: Floats, parabola: Polynomial) -> Figure:
    """Plot (n,) distances from a line against positions along it, in pixels, with a parabola.

    >>> figure = bend(np.arange(3.0), np.arange(3.0) ** 2, Polynomial([0, 0, 1]))
    """
    figure, (axes,) = figures.chart("position along the line (pixels)", "residual (pixels)")
    grid = np.linspace(along.min(), along.max())
    figures.draw_points(axes, np.column_stack([along, across]), SAMPLE, label="corners")
    figures.draw_curve(axes, grid, 0 * grid, BASELINE, label="best line")
    figures.draw_curve(axes, grid, parabola(grid), ESTIMATE, label="best parabola")
    axes.invert_yaxis()  # as in a photograph
    figures.legend(figure)
    return figure


def _draw_distances(axes: Axes, points: Floats, line: Line) -> None:
    feet = points - np.outer(line.residuals(points), line.normal)
    x, y = np.stack([points.T, feet.T], axis=1)
    figures.draw_points(axes, points, DATA, zorder=3)
    figures.draw_curve(axes, x, y, SERIES[0], label="distances")
    figures.draw_line(axes, line, ESTIMATE, label="candidate line")


def _cost(points: Floats, line: Line) -> float:
    return float(np.sum(line.residuals(points) ** 2))
