"""The figures of the registration lecture. Each function returns a `Figure` for `figures.show`.

Scans are (n, 3) points, seen from the positive z axis. Slices are (n, 2) points in centimetres.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import ndimage

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, OUTLIER, SAMPLE, SERIES
from robustlib.registration import estimate_normals

PIXELS = 320  # across the longer side of a painted scan
LIGHT = np.array([-0.36, 0.48, 0.8])
SCAN_COLOURS = {"source": SERIES[0].color, "destination": "#CCCCCC"}
OUTCOME_COLOURS = {"right": INLIER.color, "refused": "#CCCCCC", "wrong": OUTLIER.color}


def scans(views: Mapping[str, Floats], dst: Floats, *, unit: str = "cm", dot: int = 5) -> Figure:
    """Show each titled pose of a source scan with `dst`, shaded, in dots `dot` pixels wide.

    >>> len(scans({"before": np.eye(3) + 1, "after": np.eye(3)}, np.eye(3)).axes)
    2
    """
    figure, row = figures.plane(f"x ({unit})", f"y ({unit})", panels=len(views), height=4)
    everything = np.vstack([dst, *views.values()])
    for axes, (title, src) in zip(row, views.items(), strict=True):
        colours = list(map(_shaded, (src, dst), SCAN_COLOURS.values()))
        paint(axes, np.vstack([src, dst]), np.vstack(colours), frame=everything, dot=dot)
        axes.set_title(title)
    for label, colour in SCAN_COLOURS.items():
        row[0].plot([], "s", color=colour, label=label)
    figures.legend(figure)
    return figure


def paint(axes: Axes, points: Floats, colours: Floats, *, frame: Floats, dot: int) -> None:
    """Paint a scan in (n, 3) RGB colours, near over far, in a view that holds the points `frame`.

    >>> figure, (axes,) = figures.plane()
    >>> paint(axes, np.eye(3), np.eye(3), frame=np.eye(3), dot=3)
    """
    pixel = np.ptp(frame[:, :2], axis=0).max() / PIXELS
    low, high = frame[:, :2].min(axis=0) - dot * pixel, frame[:, :2].max(axis=0) + dot * pixel
    order = np.argsort(points[:, 2])
    columns, rows = ((points[order, :2] - low) / pixel).astype(int).T
    nearest = np.zeros(np.ceil((high - low) / pixel).astype(int)[::-1], dtype=int)
    np.maximum.at(nearest, (rows, columns), 1 + np.arange(len(points)))  # 0 is the background
    picture = np.vstack([np.ones(3), colours[order]])[ndimage.maximum_filter(nearest, dot)]
    axes.imshow(picture, origin="lower", extent=(low[0], high[0], low[1], high[1]))
    axes.locator_params(nbins=5)


def slices(views: Mapping[str, Floats], dst: Floats, partners: ArrayLike | None = None) -> Figure:
    """Show each titled pose of a source slice on `dst`. `partners` holds its matches in each.

    >>> figure = slices({"start": np.eye(2) + 1}, np.eye(2), partners=[np.eye(2)])
    """
    figure, row = figures.plane("x (cm)", "y (cm)", panels=len(views), height=4)
    for axes, (title, src) in zip(row, views.items(), strict=True):
        figures.draw_points(axes, dst, DATA, markersize=2, label="destination")
        figures.draw_points(axes, src, INLIER, markersize=3, label="source")
        axes.set(xlim=(-9, 13), ylim=(-9, 11.5), title=title)
        axes.locator_params(nbins=5)
    if partners is not None:
        for axes, src, ends in zip(row, views.values(), np.asarray(partners), strict=True):
            gaps = np.full_like(src, np.nan)  # lift the pen between pairs
            x, y = np.hstack([src, ends, gaps]).reshape(-1, 2).T
            figures.draw_curve(axes, x, y, SAMPLE, linewidth=0.8, label="matches", zorder=1)
    figures.legend(figure)
    return figure


def two_distances() -> Figure:
    """Sketch a point's distance to its nearest neighbour, and to the tangent there.

    >>> figure = two_distances()
    """
    figure, (axes,) = figures.plane("", "", height=2.7)
    x = np.linspace(-3, 3)
    figures.draw_curve(axes, x, -0.06 * x**2, DATA, linewidth=5, alpha=0.25, label="surface")
    figures.draw_points(axes, [[-2.6, -0.4], [0.0, 0], [2.6, -0.4]], DATA, markersize=8, label="")
    figures.draw_curve(axes, [-3, 3], [0, 0], DATA, linewidth=1, linestyle="--", label="tangent")
    figures.draw_curve(axes, [1.1, 0], [0.5, 0], BASELINE, label="point to point")
    figures.draw_curve(axes, [1.1, 1.1], [0.5, 0], ESTIMATE, label="point to plane")
    figures.draw_points(axes, [[1.1, 0.5]], INLIER, markersize=8, label="", zorder=6)
    axes.annotate("", (0, 1), (0, 0), arrowprops={"arrowstyle": "->"})
    for name, place in ("p", (1.2, 0.6)), ("q", (-0.08, -0.35)), (r"\mathbf{n}", (-0.3, 0.8)):
        axes.text(*place, f"${name}$", fontsize=14)
    axes.set_ylim(-0.7, 1.1)
    axes.set_axis_off()
    figures.legend(figure)
    return figure


def progress(point_errors: Floats, plane_errors: Floats) -> Figure:
    """Compare the errors of the two kinds of ICP, from round 0 on.

    >>> figure = progress(np.array([4, 3.0]), np.array([4, 0.1]))
    """
    figure, (axes,) = figures.chart("rounds", "error (cm)", height=3.2)
    curves = {
        "point to point": (point_errors, BASELINE),
        "point to plane": (plane_errors, ESTIMATE),
    }
    for label, (errors, look) in curves.items():
        rounds = np.arange(len(errors))
        figures.draw_curve(
            axes, rounds, errors, look, marker=look.marker, markersize=4, label=label
        )
    axes.set_yscale("log")
    figures.legend(figure)
    return figure


def clutter(examples: Mapping[str, tuple[Floats, ArrayLike]]) -> Figure:
    """Show each titled data set: its (n, 2) points, and the mask of the genuine ones.

    >>> figure = clutter({"two points": (np.eye(2), [True, False])})
    """
    figure, row = figures.chart("x", "y", panels=len(examples), height=2.9)
    for axes, (title, (points, genuine)) in zip(row, examples.items(), strict=True):
        figures.draw_consensus(axes, points, genuine, markersize=3.5)
        axes.set(title=title, ylim=(-3, 63))
    figures.legend(figure)
    return figure


def breakdown(shares: Floats, results: Mapping[str, Mapping[str, Sequence[list[str]]]]) -> Figure:
    """Stack the outcomes of the runs in one bar for each panel, estimator and outlier share.

    `results[title][estimator][j]` lists "right", "refused" or "wrong" for each run at `shares[j]`.

    >>> figure = breakdown(np.array([0.5]), {"clutter": {"RANSAC": [["right", "refused"]]}})
    """
    figure, row = figures.chart("outliers (%)", "", panels=len(results), height=4.6)
    for axes, (title, estimators) in zip(row, results.items(), strict=True):
        runs = np.array(list(estimators.values()))
        levels = -np.arange(len(runs))
        x, bottom = np.meshgrid(100 * shares, levels - 0.4)
        for outcome, colour in OUTCOME_COLOURS.items():
            height = 0.8 * (runs == outcome).mean(axis=2)
            axes.bar(x.ravel(), height.ravel(), 9, bottom.ravel(), color=colour, label=outcome)
            bottom = bottom + height
        axes.set_yticks(levels, list(estimators))
        axes.set(title=title, xticks=100 * shares, ylim=(levels[-1] - 0.6, 0.6))
        axes.label_outer()
    figures.legend(figure)
    return figure


def _shaded(scan: Floats, colour: str) -> Floats:
    """Return one RGB colour for each point, darker where the surface turns from the light."""
    return np.outer(0.4 + 0.6 * np.abs(estimate_normals(scan) @ LIGHT), to_rgb(colour))
