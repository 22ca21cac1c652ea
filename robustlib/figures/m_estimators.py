"""The figures of the lecture on M-estimators. Lines are `Polynomial`s, and data are `Table`s."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.datasets.tables import Table
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, SAMPLE, SERIES, Look
from robustlib.models.linear import Polynomial
from robustlib.robust.losses import Cauchy, GemanMcClure, Huber, Squared, Tukey
from robustlib.robust.result import Step

PHONES = "year, from 1900", "calls (millions)"
STARS = "log surface temperature", "log light intensity"
LOSSES: dict[str, Squared | Huber | Cauchy | GemanMcClure | Tukey] = {
    "least squares": Squared(),
    "Huber": Huber(),
    "Cauchy": Cauchy(),
    "Geman–McClure": GemanMcClure(),
    "Tukey": Tukey(),
}
LOOKS = {
    "least squares": BASELINE,
    "Huber": SERIES[0],
    "Cauchy": SERIES[1],
    "Geman–McClure": SERIES[3],
    "Tukey": ESTIMATE,
    "LMedS": SERIES[3],
    "LMedS, then Tukey": SERIES[1],
}


def lines(
    table: Table, fits: Mapping[str, Polynomial], labels: tuple[str, str], kept: ArrayLike = ()
) -> Figure:
    """Show data with lines, named as in `LOOKS`. A mask of shape (n,) marks the inliers.

    >>> from robustlib.datasets import phones
    >>> len(lines(phones(), {"Huber": Polynomial([-50, 1])}, PHONES).axes[0].lines)
    2
    """
    figure, (axes,) = figures.chart(*labels)
    if np.size(kept):
        figures.draw_consensus(axes, np.column_stack(table), kept)
    else:
        figures.draw_points(axes, np.column_stack(table), DATA)
    _draw_fits(axes, table, fits)
    figures.legend(figure)
    return figure


def comparison(x: Floats, curves: Mapping[str, Floats], labels: tuple[str, str]) -> Figure:
    """Plot a least-squares quantity, and then its robust counterpart, against (n,) x.

    >>> x = np.arange(3.0)
    >>> comparison(x, {"squares": x**2, "sizes": x}, ("r", "cost")).axes[0].get_ylabel()
    'cost'
    """
    figure, (axes,) = figures.chart(*labels, height=3.1)
    for look, (name, y) in zip((BASELINE, ESTIMATE), curves.items(), strict=True):
        figures.draw_curve(axes, x, y, look, label=name)
    axes.grid(alpha=0.3)
    figures.legend(figure)
    return figure


def tails() -> Figure:
    """Plot the Gaussian density, and a mixture in which one error in 20 is ten times as wide.

    >>> tails().axes[1].get_yscale()
    'log'
    """
    figure, row = figures.chart("error, in units of σ", "density", panels=2, height=3)
    u = np.linspace(-10, 10, 401)
    narrow, wide = (np.exp(-((u / s) ** 2) / 2) / (s * np.sqrt(2 * np.pi)) for s in (1, 10))
    for axes, title in zip(row, ("On an ordinary axis", "On a logarithmic axis"), strict=True):
        figures.draw_curve(axes, u, narrow, BASELINE, label="Gaussian")
        figures.draw_curve(axes, u, 0.95 * narrow + 0.05 * wide, SERIES[0], label="5% gross errors")
        axes.set_title(title)
    row[1].set(yscale="log", ylim=(1e-12, 2))
    figures.legend(figure)
    return figure


def losses() -> Figure:
    """Plot the cost and the pull of each of the `LOSSES`.

    >>> [len(axes.lines) for axes in losses().axes]
    [5, 5]
    """
    figure, (cost, pull) = figures.chart("scaled residual, u", "ρ(u)", panels=2)
    u = np.linspace(-10, 10, 401)
    for name, loss in LOSSES.items():
        figures.draw_curve(cost, u, loss.rho(u), _look(name))
        figures.draw_curve(pull, u, loss.psi(u), _look(name))
    cost.set(title="The cost", ylim=(0, 13))
    pull.set(title="The pull", ylabel="ψ(u)", ylim=(-2.2, 2.2))
    pull.grid(alpha=0.3)
    figures.legend(figure)
    return figure


def dragged(table: Table, fits: Mapping[str, Polynomial], corner: tuple[float, float]) -> Figure:
    """Show lines and their slopes, with the last point marked, in a view that reaches `corner`.

    >>> table = Table(np.arange(3.0), np.arange(3.0))
    >>> dragged(table, {"Huber": Polynomial([0, 1])}, (9, 9)).axes[0].get_title()
    'Slopes: Huber 1.00'
    """
    figure, (axes,) = figures.chart("x", "y")
    points = np.column_stack(table)
    figures.draw_points(axes, points[:-1], DATA)
    figures.draw_points(axes, points[-1:], SAMPLE, label="your point")
    _draw_fits(axes, table, fits)
    slopes = ",   ".join(f"{name} {line.coef[1]:.2f}" for name, line in fits.items())
    axes.set(title=f"Slopes: {slopes}", xlim=(-1, corner[0]), ylim=(-5, corner[1]))
    figures.legend(figure)
    return figure


def step(table: Table, state: Step[Polynomial], number: int, labels: tuple[str, str]) -> Figure:
    """Show the line after so many weighted fits, its residuals, and the weights that they give.

    >>> table, state = Table(np.arange(3.0), np.ones(3)), Step(Polynomial([1, 0]), np.ones(3), 2.0)
    >>> step(table, state, 0, ("x", "y")).axes[1].get_title()
    'Its weights, at σ = 2.0'
    """
    figure, (fit, weights) = figures.chart(*labels, panels=2, height=3.2)
    heights = state.model(table.x)
    fit.vlines(table.x, heights, table.y, color=DATA.color, linewidth=0.7, label="residuals")
    figures.draw_points(fit, np.column_stack(table), DATA)
    figures.draw_curve(fit, table.x, heights, ESTIMATE, label="current line")
    fit.set_title(f"Fit {number}: slope {state.model.coef[1]:.2f}")
    weights.bar(table.x, state.weights, color=INLIER.color)
    weights.set(title=f"Its weights, at σ = {state.scale:.1f}", ylabel="weight", ylim=(0, 1.05))
    figures.legend(figure)
    return figure


def parabolas(residuals: Sequence[float]) -> Figure:
    """Plot Tukey's loss, and the parabola that stands in for it at each of up to four residuals.

    >>> len(parabolas([1.5, 3]).axes[0].lines)
    5
    """
    figure, (axes,) = figures.chart("scaled residual, u", "cost", height=3.2)
    loss, u = Tukey(), np.linspace(-7, 7, 281)
    figures.draw_curve(axes, u, loss.rho(u), ESTIMATE, label="Tukey's ρ", linewidth=3, zorder=1)
    for look, now in zip(SERIES, residuals, strict=False):
        cost, weight = float(loss.rho(now)), float(loss.weights(now))
        label = f"u₀ = {now:g}, w = {weight:.2f}"
        figures.draw_curve(axes, u, cost + weight * (u**2 - now**2) / 2, look, label=label)
        figures.draw_points(axes, [[now, cost]], look, label="", markersize=7)
    axes.set_ylim(0, 6)
    figures.legend(figure)
    return figure


def valleys(table: Table, scale: float) -> Figure:
    """Plot Huber's and Tukey's total cost against the slope, each at its best intercept.

    >>> from robustlib.datasets import stars_cyg
    >>> [axes.get_title() for axes in valleys(stars_cyg(), 0.4).axes]
    ['Huber', 'Tukey']
    """
    figure, row = figures.chart("slope", "total cost", panels=2, height=3)
    slopes, heights = np.linspace(-2, 5, 141), np.linspace(table.y.min(), table.y.max(), 300)
    flattened = table.y - np.outer(slopes, table.x - np.median(table.x))
    u = (flattened[:, None] - heights[:, None]) / scale
    for axes, name in zip(row, ("Huber", "Tukey"), strict=True):
        figures.draw_curve(axes, slopes, LOSSES[name].rho(u).sum(axis=2).min(axis=1), _look(name))
        axes.set_title(name)
        axes.grid(alpha=0.3)
    return figure


def strips(table: Table, fits: Mapping[str, Polynomial], labels: tuple[str, str]) -> Figure:
    """Show each line in a panel, inside the narrowest strip about it that holds half the points.

    >>> table = Table(np.arange(3.0), np.arange(3.0))
    >>> strips(table, {"LMedS": Polynomial([0, 0])}, ("x", "y")).axes[0].get_title()
    'LMedS: median |r| = 1.00'
    """
    figure, row = figures.chart(*labels, panels=len(fits), height=3.3)
    ends = np.array([table.x.min(), table.x.max()])
    for axes, (name, line) in zip(row, fits.items(), strict=True):
        figures.draw_points(axes, np.column_stack(table), DATA, markersize=3.5)
        _draw_fits(axes, table, {name: line})
        half = np.median(np.abs(line.residuals(*table)))
        low, high = line(ends) - half, line(ends) + half
        axes.fill_between(ends, low, high, color=ESTIMATE.color, alpha=0.18, label="the strip")
        axes.set_title(f"{name}: median |r| = {half:.2f}")
    figures.legend(figure)
    return figure


def breakdown(shares: Floats, slopes: Mapping[str, Sequence[Mapping[str, float]]]) -> Figure:
    """Plot slopes against the share of outliers: `slopes[panel's title][share's index][method]`.

    >>> len(breakdown(np.zeros(1), {"Wild y": [{"Huber": 2.0, "Tukey": 2.0}]}).axes[0].lines)
    2
    """
    figure, row = figures.chart("share of outliers", "fitted slope", panels=len(slopes))
    for axes, (title, results) in zip(row, slopes.items(), strict=True):
        for name in results[0]:
            found, look = [result[name] for result in results], _look(name)
            figures.draw_curve(axes, shares, found, look, marker=look.marker, markersize=4)
        axes.set_title(title)
        axes.grid(alpha=0.3)
    figures.legend(figure)
    return figure


def _look(name: str) -> Look:
    return replace(LOOKS[name], label=name)


def _draw_fits(axes: Axes, table: Table, fits: Mapping[str, Polynomial]) -> None:
    """Draw lines across the data, in a view that the points alone decide."""
    margin = 0.15 * np.ptp(table.y)
    axes.set_ylim(table.y.min() - margin, table.y.max() + margin)
    ends = np.array([table.x.min(), table.x.max()])
    for name, line in fits.items():
        figures.draw_curve(axes, ends, line(ends), _look(name))
