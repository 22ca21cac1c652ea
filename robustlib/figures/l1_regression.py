"""The figures of the lecture on L1 regression. A line is its (2,) intercept and slope."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.datasets.tables import Table
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, OUTLIER, SAMPLE, SERIES, Look
from robustlib.models.hyperplanes import Line
from robustlib.regression.lad import lad
from robustlib.regression.least_squares import lstsq


def horizon(image: ArrayLike, outline: Table, *, with_l1: bool = True) -> Figure:
    """Show a photograph and its skyline, with the least-squares line and perhaps the L1 line.

    >>> figure = horizon(np.eye(3), Table(np.arange(3.0), np.ones(3)))
    """
    figure, (axes,) = figures.photographs([image], height=4.3)
    axes.images[0].set_alpha(0.55)
    figures.draw_points(axes, np.transpose(outline), INLIER, markersize=3, label="skyline")
    _draw_fit(axes, lstsq(outline.design, outline.y), BASELINE)
    if with_l1:
        _draw_fit(axes, lad(outline.design, outline.y).coef, ESTIMATE, "L1")
    figures.legend(figure)
    return figure


def both_fits(*tables: Table, corner: tuple[float, float] | None = None) -> Figure:
    """Show each table with both fits, in a panel that may be fixed by its upper right corner.

    >>> both_fits(Table(np.arange(3.0), np.arange(3.0))).axes[0].get_title()
    'Slopes: least squares 1.00, L1 1.00'
    """
    figure, row = figures.chart("x", "y", panels=len(tables))
    for axes, table in zip(row, tables, strict=True):
        squares, absolute = lstsq(table.design, table.y), lad(table.design, table.y).coef
        figures.draw_points(axes, np.transpose(table), DATA, markersize=6, zorder=5)
        if corner:
            axes.set(xlim=(-1, corner[0]), ylim=(-3, corner[1]))
        _draw_fit(axes, squares, BASELINE)
        _draw_fit(axes, absolute, ESTIMATE, "L1")
        axes.set_title(f"Slopes: least squares {squares[1]:z.2f}, L1 {absolute[1]:z.2f}", size=11)
    figures.legend(figure)
    return figure


def landscapes(table: Table, centre: Floats) -> Figure:
    """Show contours of both costs over intercepts and slopes, about the line `centre`.

    >>> figure = landscapes(Table(np.arange(3.0), np.arange(3.0)), np.array([0.0, 1]))
    """
    figure, row = figures.chart("intercept", "slope", panels=2)
    steps = np.linspace(-1, 1, 300)
    intercepts, slopes = np.meshgrid(centre[0] + 1.2 * steps, centre[1] + 0.2 * steps)
    sizes = np.abs(table.y - intercepts[..., None] - slopes[..., None] * table.x)
    bests = lstsq(table.design, table.y), lad(table.design, table.y).coef
    for axes, p, best, look in zip(row, (2, 1), bests, (BASELINE, ESTIMATE), strict=True):
        cost = np.sum(sizes**p, axis=-1)
        levels = np.quantile(cost, np.linspace(0.07, 0.9, 8) ** 2)
        axes.contour(intercepts, slopes, cost, levels, colors=look.color, linewidths=1.2)
        figures.draw_points(axes, [best], SAMPLE, markersize=6, label="minimum")
        axes.set_title("Sum of squares" if p == 2 else "Sum of absolute values")
    for x, y in zip(*table, strict=True):
        figures.draw_line(row[1], Line([1, x], -y), DATA, linewidth=0.5, label="creases")
    figures.legend(figure)
    return figure


def weighted(table: Table, weights: Floats) -> Figure:
    """Show (n,) weights, scaled to sum to 1, beside the line that they give.

    >>> table = Table(np.arange(3.0), np.array([0.0, 1, 9]))
    >>> weighted(table, np.array([1, 1, 0])).axes[1].get_title()
    'The weighted fit: slope 1.00'
    """
    figure, (bars, axes) = figures.chart("x", "share of the weight", panels=2, height=3.2)
    bars.bar(table.x, weights / weights.sum(), width=0.5, color=INLIER.color)
    bars.set_title("The weights")
    coef = lstsq(table.design, table.y, weights)
    figures.draw_points(axes, np.transpose(table), DATA)
    _draw_fit(axes, lstsq(table.design, table.y), BASELINE)
    _draw_fit(axes, coef, ESTIMATE, "weighted fit")
    axes.set(ylabel="y", title=f"The weighted fit: slope {coef[1]:.2f}")
    figures.legend(figure)
    return figure


def convergence(excess: Mapping[str, ArrayLike]) -> Figure:
    """Show how far the cost is above its minimum after 1, 2, … fits, for up to four named runs.

    >>> figure = convergence({"δ = 1": [10, 1, 0.5]})
    """
    figure, (axes,) = figures.chart("number of fits", "L1 cost above the minimum", height=3.2)
    for (name, costs), look in zip(excess.items(), SERIES, strict=False):
        figures.draw_curve(axes, 1 + np.arange(np.size(costs)), costs, look, label=name)
    axes.set_yscale("log")
    figures.legend(figure)
    return figure


def valleys(readings: Floats, p: float, runs: Mapping[float, float]) -> Figure:
    """Show the cost Σ|r|ᵖ of a constant fitted to (n,) readings, and runs from start to end.

    >>> figure = valleys(np.array([0.0, 5]), 0.5, {1: 0})
    """

    def graph(levels: ArrayLike) -> Floats:
        costs = np.sum(np.abs(np.subtract.outer(levels, readings)) ** p, axis=1)
        return np.column_stack([levels, costs])

    figure, (axes,) = figures.chart("θ", f"cost for p = {p:g}", height=3.2)
    levels = np.union1d(np.linspace(readings.min() - 1, readings.max() + 1, 600), readings)
    figures.draw_curve(axes, levels, graph(levels)[:, 1], DATA, label="cost")
    figures.draw_points(axes, graph(list(runs)), SAMPLE, label="start")
    figures.draw_points(axes, graph(list(runs.values())), ESTIMATE, markersize=8, label="end")
    figures.legend(figure)
    return figure


def feasible_region(free: Floats, non_negative: Floats) -> Figure:
    """Show the lecture's linear program in the plane z₃ = 0, with two (3,) answers to it.

    >>> figure = feasible_region(np.array([2.0, -1, 0]), np.array([1.0, 0, 0]))
    """
    figure, (axes,) = figures.plane("$z_1$", "$z_2$", height=4.2)
    axes.fill([-1, 2, 5], [2, -1, 2], color=INLIER.color, alpha=0.2, label="feasible")
    z1, z2 = np.meshgrid([-1, 5], [-1.6, 2])
    costs = axes.contour(z1, z2, z1 + 2 * z2, [0, 1, 3, 5], colors=DATA.color, linewidths=0.8)
    axes.clabel(costs, fmt="cost %g", manual=[(-0.4, 0.2), (3.4, -1.2), (4.2, -0.6), (4.4, 0.3)])
    figures.draw_points(axes, [free[:2]], ESTIMATE, markersize=9, label="optimum")
    figures.draw_points(
        axes, [non_negative[:2]], OUTLIER, markersize=9, mew=3, label="default bounds"
    )
    figures.legend(figure)
    return figure


def _draw_fit(axes: Axes, coef: Floats, look: Look, label: str = "") -> None:
    line = Line([coef[1], -1], coef[0])
    figures.draw_line(axes, line, look, label=label or look.label, linewidth=2.2)
