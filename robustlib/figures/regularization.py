"""The figures of the regularisation lecture. Each function returns a `Figure` to show."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from robustlib import figures
from robustlib.arrays import Floats, Indices
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, SERIES, TRUTH
from robustlib.figures import pictures as pictures  # notebooks already handed out look for it here


def inversion(truth: Floats, measured: Floats, estimate: Floats) -> Figure:
    """Show a signal and its measurements beside the least-squares estimate, each of shape (p,).

    >>> figure = inversion(np.ones(3), np.ones(3), np.zeros(3))
    """
    figure, (given, found) = figures.chart("position", "brightness", panels=2, height=3.2)
    positions = np.arange(len(truth))
    figures.draw_curve(given, positions, truth, TRUTH, label="truth θ")
    figures.draw_points(given, np.column_stack([positions, measured]), DATA, label="measured b")
    figures.draw_curve(found, positions, estimate, BASELINE, linestyle="-", linewidth=1)
    given.set_title("Blurred, with a little noise")
    found.set_title("Solved exactly")
    figures.legend(figure)
    return figure


def directions(A: Floats, noise: float) -> Figure:
    """Show the singular values of A, and the patterns of a strong and a weak one.

    >>> figure = directions(np.eye(9), noise=0.1)
    """
    figure, (values, patterns) = figures.chart("pattern j", "singular value", panels=2)
    _, singular, rows = np.linalg.svd(A)
    numbers = np.arange(1, len(singular) + 1)
    figures.draw_points(values, np.column_stack([numbers, singular]), DATA, markersize=3, label="")
    values.axhline(noise, color=BASELINE.color, linestyle=":", label="noise σ")
    values.set(yscale="log", title="How much survives the blur")
    for j, look in (2, SERIES[2]), (len(rows) - 3, SERIES[1]):
        pattern = rows[j] * np.sign(rows[j, 0])  # an SVD may return either sign
        patterns.plot(pattern, color=look.color, linewidth=1.2, marker=look.marker, markersize=2.5)
        figures.draw_points(
            values, [[j + 1, singular[j]]], look, markersize=8, label=f"j = {j + 1}"
        )
    patterns.set(xlabel="position", ylabel="brightness", title="Two of the patterns")
    figures.legend(figure)
    return figure


def curves(
    x: ArrayLike, ys: Mapping[str, ArrayLike], xlabel: str, ylabel: str, *, log: bool = True
) -> Figure:
    """Show named curves over the same (n,) values of x, on logarithmic or equal axes.

    >>> figure = curves([1, 10], {"square": [1, 100]}, "x", "y")
    """
    return figures.curves(x, ys, xlabel, ylabel, scale="log" if log else "equal")


def estimates(
    truth: Floats, found: Mapping[str, Floats], *, stems: bool = False, first: int = 0
) -> Figure:
    """Show each titled (p,) estimate against the truth: as curves, or as stems where not zero.

    `first` is the position of the first entry.

    >>> estimates(np.ones(2), {"Nothing": np.zeros(2)}).axes[0].get_title()
    'Nothing: error 100%'
    """
    figure, row = _on_one_scale("position", "brightness", len(found))
    positions = first + np.arange(len(truth))
    for axes, (title, coef) in zip(row, found.items(), strict=True):
        if stems:
            _draw_stems(axes, positions, truth, coef)
        else:
            figures.draw_curve(axes, positions, truth, TRUTH)
            figures.draw_curve(axes, positions, coef, ESTIMATE)
        error = np.linalg.norm(coef - truth) / np.linalg.norm(truth)
        axes.set_title(f"{title}: error {error:.0%}", fontsize=11)
    figures.legend(figure)
    return figure


def paths(lams: Floats, coefs: Mapping[str, ArrayLike], truth: Floats) -> Figure:
    """Show how titled (len(lams), p) coefficients change with λ, marking the true ones.

    >>> figure = paths(np.array([1, 10]), {"Ridge": np.eye(2)}, np.array([1, 0]))
    """
    figure, row = _on_one_scale("λ", "coefficient", len(coefs))
    for axes, (title, rows) in zip(row, coefs.items(), strict=True):
        for path, present in zip(np.transpose(rows), truth != 0, strict=True):
            if present:
                figures.draw_curve(axes, lams, path, INLIER, label="at a true star")
            else:
                figures.draw_curve(axes, lams, path, DATA, linewidth=0.6, label="elsewhere")
        axes.set(xscale="log", title=title)
    figures.legend(figure)
    return figure


def _on_one_scale(xlabel: str, ylabel: str, panels: int) -> tuple[Figure, list[Axes]]:
    figure, row = figures.chart(xlabel, ylabel, panels=panels, height=3.3)
    for axes in row[1:]:
        axes.sharey(row[0])
        axes.label_outer()
    return figure, row


def _draw_stems(axes: Axes, positions: Indices, truth: Floats, coef: Floats) -> None:
    true, used = np.flatnonzero(truth), np.flatnonzero(coef)
    axes.locator_params(axis="x", integer=True)
    axes.plot(positions[[0, -1]], [0, 0], color=DATA.color, linewidth=0.6)
    axes.vlines(positions[used], 0, coef[used], color=ESTIMATE.color, linewidth=1.2)
    figures.draw_points(axes, np.c_[positions, truth][true], TRUTH, markersize=10)
    figures.draw_points(axes, np.c_[positions, coef][used], ESTIMATE, markersize=3.5)
