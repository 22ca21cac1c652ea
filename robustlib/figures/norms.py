"""The figures of the lecture on norms. Each function returns a `Figure` for `figures.show`."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, OUTLIER, SAMPLE, SERIES, TRUTH
from robustlib.figures import curves as curves  # notebooks already handed out look for it here
from robustlib.models.hyperplanes import Line
from robustlib.norms import lp_norm

ANGLES = np.radians(np.arange(0, 361, 1.5))  # these include the axes and the diagonals
# Rounding makes the zeros exact, which matters for small p.
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]).round(12)


def three_lengths(x: float, y: float) -> Figure:
    """Show the distances that the L2, L1 and maximum norms measure, for a vector with x > y > 0.

    >>> three_lengths(4, 3).axes[1].get_title()[-3:]
    ': 7'
    """
    figure, row = figures.plane("$x_1$", "$x_2$", panels=3, height=2.4)
    routes = {2: [(0, 0), (x, y)], 1: [(0, 0), (x, 0), (x, y)], math.inf: [(0, 0), (x, 0)]}
    for axes, (p, route) in zip(row, routes.items(), strict=True):
        east, north = np.array(route).T
        figures.draw_curve(axes, east, north, INLIER, linewidth=4)
        figures.draw_points(axes, np.array(routes[2]), TRUTH, marker="o", markersize=7)
        axes.set(xticks=np.arange(x + 1), yticks=np.arange(y + 1))
        axes.set_title(f"{_name(p)}: {lp_norm(np.array([x, y]), p):g}")
        axes.grid()
    return figure


def ball(p: float) -> Figure:
    """Show a unit ball, and whether it holds the midpoint of (1, 0) and (0, 1).

    >>> ball(0.5).axes[0].get_title()[-9:]
    'size 2.00'
    """
    figure, (axes,) = _square_panels("x", 1, reach=1.2)
    _fill_ball(axes, p, radius=1, label="unit ball")
    figures.draw_curve(axes, [1, 0], [0, 1], TRUTH, marker="o", label="from (1, 0) to (0, 1)")
    figures.draw_points(axes, [[0.5, 0.5]], SAMPLE, label="midpoint")
    axes.set_title(f"{_name(p)}: the midpoint has size {lp_norm(np.full(2, 0.5), p):.2f}")
    figures.legend(figure)
    return figure


def nested_balls(families: Mapping[str, Sequence[float]]) -> Figure:
    """Show the unit balls of up to four exponents in each titled panel.

    >>> len(nested_balls({"norms": [1, 2], "quasi-norms": [0.5]}).axes)
    2
    """
    figure, row = _square_panels("x", len(families), reach=1.1)
    for axes, (title, exponents) in zip(row, families.items(), strict=True):
        for p, look in zip(exponents, SERIES, strict=False):
            x, y = _outline(p).T
            figures.draw_curve(axes, x, y, look, label=_name(p))
        axes.set(title=title, xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.25), ncols=2, frameon=False)
    return figure


def shares(x: Floats) -> Figure:
    """Show what share each of the (n,) entries has of the sum of |x|ᵖ, for p = 2, 1 and 0.

    >>> len(shares(np.array([2.0, 0.1])).axes)
    3
    """
    figure, row = figures.chart("entry", "share of the total", panels=3, height=3)
    for axes, p in zip(row, (2, 1, 0), strict=True):
        terms = np.abs(x) ** p * (x != 0)
        bars = axes.bar(np.arange(len(x)), terms / terms.sum(), color=INLIER.color)
        axes.bar_label(bars, fmt="{:.0%}", fontsize=8)
        axes.set_xticks(np.arange(len(x)), [f"{entry:g}" for entry in x], rotation=60)
        axes.set(title=_name(p), ylim=(0, 1))
        axes.label_outer()
    return figure


def touching(a: Floats, smallest: Mapping[float, Floats]) -> Figure:
    """Show the line a · θ = 1, and for each p its (2,) smallest point with the ball that touches.

    >>> touching(np.array([1.0, 0]), {1: np.array([1.0, 0])}).axes[0].get_title()[-12:]
    '(1.00, 0.00)'
    """
    figure, row = _square_panels(r"\theta", len(smallest), reach=1.7)
    for axes, (p, theta) in zip(row, smallest.items(), strict=True):
        _fill_ball(axes, p, lp_norm(theta, p), label="the ball that just touches")
        figures.draw_line(axes, Line(a, -1), DATA, label="all solutions")
        figures.draw_points(axes, [theta], ESTIMATE, markersize=8, label="the smallest")
        axes.set_title(f"{_name(p)}: θ = ({theta[0]:.2f}, {theta[1]:.2f})")
    figures.legend(figure)
    return figure


def recovery(truth: Floats, estimates: Mapping[str, Floats]) -> Figure:
    """Show each titled (n,) estimate as bars, with the non-zero entries of the truth.

    >>> figure = recovery(np.array([0.0, 2]), {"dense": np.ones(2)})
    """
    figure, row = figures.chart("entry j", r"$\theta_j$", panels=len(estimates), height=3.2)
    support = np.flatnonzero(truth)
    for axes, (title, theta) in zip(row, estimates.items(), strict=True):
        axes.bar(np.arange(len(theta)), theta, width=1, color=ESTIMATE.color, label="estimate")
        figures.draw_points(axes, np.column_stack([support, truth[support]]), TRUTH, markersize=9)
        axes.axhline(0, color=DATA.color, linewidth=0.5)
        axes.set_title(title)
    figures.legend(figure)
    return figure


def summary(readings: Floats, level: float, p: float) -> Figure:
    """Show one pixel's (n,) grey levels, and their residuals from the level that is best for p.

    >>> summary(np.array([90.0, 100, 240]), 100, 1).axes[0].get_title()[-9:]
    'level 100'
    """
    figure, (axes,) = figures.chart("frame", "grey level", height=3.2)
    frames = np.arange(1, len(readings) + 1)
    figures.draw_points(axes, np.column_stack([frames, readings]), DATA, markersize=7)
    axes.vlines(frames, level, readings, color=OUTLIER.color, label="residuals")
    axes.axhline(level, color=ESTIMATE.color, linewidth=2, label="closest level")
    axes.axhline(readings.mean(), color=BASELINE.color, linestyle=BASELINE.dashes, label="mean")
    axes.set(title=f"Closest in {_name(p)}: grey level {level:.4g}", xticks=frames)
    figures.legend(figure)
    return figure


def _name(p: float) -> str:
    return r"$\ell_\infty$" if p == math.inf else rf"$\ell_{{{p:g}}}$"


def _outline(p: float) -> Floats:
    return np.array([direction / lp_norm(direction, p) for direction in DIRECTIONS])


def _fill_ball(axes: Axes, p: float, radius: float, label: str) -> None:
    x, y = radius * _outline(p).T
    axes.fill(x, y, facecolor=(INLIER.color, 0.2), edgecolor=INLIER.color, lw=1.8, label=label)


def _square_panels(symbol: str, count: int, reach: float) -> tuple[Figure, list[Axes]]:
    figure, row = figures.plane(f"${symbol}_1$", f"${symbol}_2$", panels=count, height=3.8)
    for axes in row:
        axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
        axes.axhline(0, color=DATA.color, linewidth=0.5)
        axes.axvline(0, color=DATA.color, linewidth=0.5)
    return figure, row
