"""The figures of the RANSAC lecture. Each function returns a `Figure` for `figures.show`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.consensus.result import Consensus, Trial
from robustlib.datasets.synthetic import BOX, LineScene
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, OUTLIER, SAMPLE, SERIES, TRUTH
from robustlib.models.circle import Circle
from robustlib.models.hyperplanes import Line


def coin(
    image: ArrayLike, points: Floats, baseline: Circle, fit: Consensus[Circle] | None = None
) -> Figure:
    """Show a photograph beside its (n, 2) edge points, with least squares and any robust fit.

    >>> figure = coin(np.eye(9), np.eye(2), Circle([4, 4], 3))
    """
    figure, (photograph, edges) = figures.photographs([image, image], height=4)
    edges.images[0].set_visible(False)
    photograph.set_title("The photograph")
    edges.set_title(f"Its {len(points)} edge points")
    figures.draw_circle(edges, baseline, BASELINE)
    if fit is None:
        figures.draw_points(edges, points, DATA, markersize=2.5, label="edge points")
    else:
        figures.draw_consensus(edges, points, fit.inliers, markersize=3)
        figures.draw_circle(photograph, baseline, BASELINE)
        figures.draw_circle(photograph, fit.model, ESTIMATE, label="RANSAC", linewidth=2.5)
    figures.legend(figure)
    return figure


def least_squares(scene: LineScene) -> Figure:
    """Show the line fitted to all the points of a scene, against the truth.

    >>> from robustlib.datasets import line_scene
    >>> figure = least_squares(line_scene(20, outlier_share=0.5, rng=0))
    """
    figure, (axes,) = _scene_panels()
    line = Line.fit(scene.points)
    figures.draw_points(axes, scene.points, DATA)
    figures.draw_line(axes, scene.truth, TRUTH)
    figures.draw_line(axes, line, BASELINE)
    axes.set_title(f"Least squares on all the points: error {scene.error(line):.1f}")
    figures.legend(figure)
    return figure


def sample(points: Floats, trial: Trial[Line], *, with_line: bool = False) -> Figure:
    """Show which of the (n, 2) points a trial drew, and perhaps the line through them.

    >>> from robustlib import textbook_ransac
    >>> fit = textbook_ransac(Line, np.eye(2), threshold=1, trials=1, trace=True)
    >>> figure = sample(np.eye(2), fit.trace[0], with_line=True)
    """
    figure, (axes,) = _scene_panels()
    figures.draw_points(axes, points, DATA)
    figures.draw_points(axes, points[trial.sample], SAMPLE)
    if with_line:
        figures.draw_line(axes, trial.model, ESTIMATE, label="hypothesis")
    axes.set_title(f"Trial {trial.number}: the {'hypothesis' if with_line else 'sample'}")
    figures.legend(figure)
    return figure


def votes(points: Floats, trials: Sequence[Trial[Line]], threshold: float) -> Figure:
    """Show the consensus of each trial among (n, 2) points, in a panel of its own.

    >>> from robustlib import textbook_ransac
    >>> fit = textbook_ransac(Line, np.eye(2), threshold=1, trials=2, trace=True)
    >>> len(votes(np.eye(2), fit.trace, threshold=1).axes)
    2
    """
    figure, row = _scene_panels(len(trials))
    for axes, trial in zip(row, trials, strict=True):
        figures.draw_consensus(axes, points, trial.inliers)
        figures.draw_points(axes, points[trial.sample], SAMPLE)
        figures.draw_line(axes, trial.model, ESTIMATE, label="hypothesis")
        figures.draw_band(axes, trial.model, threshold)
        axes.set_title(f"Trial {trial.number}: {trial.inliers.sum()} inliers")
    figures.legend(figure)
    return figure


def scores(trials: Sequence[Trial[Any]]) -> Figure:
    """Show the score of every trial, and the best so far.

    >>> from robustlib import textbook_ransac
    >>> figure = scores(textbook_ransac(Line, np.eye(2), threshold=1, trials=2, trace=True).trace)
    """
    figure, (axes,) = figures.chart("trial", "inliers", height=3)
    numbers = [trial.number for trial in trials]
    counts = [trial.inliers.sum() for trial in trials]
    axes.bar(numbers, counts, color=INLIER.color, label="score of this trial")
    best = np.maximum.accumulate(counts)
    figures.draw_curve(axes, numbers, best, ESTIMATE, label="best so far", drawstyle="steps-mid")
    axes.locator_params(integer=True)
    axes.margins(x=0.01)
    figures.legend(figure)
    return figure


def result(scene: LineScene, fit: Consensus[Line], threshold: float) -> Figure:
    """Show a fitted line and its inliers against the truth, if the scene has genuine points.

    >>> from robustlib import datasets, textbook_ransac
    >>> scene = datasets.line_scene(20, outlier_share=0.5, rng=0)
    >>> figure = result(scene, textbook_ransac(Line, scene.points, threshold=2, trials=9), 2)
    """
    figure, (axes,) = _scene_panels()
    figures.draw_consensus(axes, scene.points, fit.inliers)
    figures.draw_line(axes, fit.model, ESTIMATE, linewidth=2.5)
    figures.draw_band(axes, fit.model, threshold)
    title = f"{fit.trials} trials: {fit.inliers.sum()} inliers"
    if scene.genuine.any():
        figures.draw_line(axes, scene.truth, TRUTH, linewidth=1.2)
        kept = (fit.inliers & scene.genuine).sum()
        title += f", {kept} of {scene.genuine.sum()} genuine points kept"
        title += f", error {scene.error(fit.model):.1f}"
    axes.set_title(title)
    figures.legend(figure)
    return figure


def success(formula: Floats, simulated: Mapping[int, Floats]) -> Figure:
    """Show the chance of a clean sample within 1, 2, … trials, and simulations by point count.

    >>> figure = success(np.array([0.5, 0.75]), {20: np.array([0.4, 0.7])})
    """
    figure, (axes,) = figures.chart("trials, k", "chance of a clean sample")
    trials = np.arange(1, len(formula) + 1)
    figures.draw_curve(axes, trials, formula, TRUTH, label="formula")
    for look, (count, shares) in zip(SERIES, simulated.items(), strict=False):
        marks = np.column_stack([trials, shares])[::3]
        figures.draw_points(axes, marks, look, label=f"simulated, {count} points", markersize=6)
    axes.set_ylim(0, 1.03)
    axes.grid(alpha=0.3)
    figures.legend(figure)
    return figure


def threshold_tradeoff(scene: LineScene, marked: float) -> Figure:
    """Show what each threshold about the true line lets in, with one threshold marked.

    >>> from robustlib.datasets import line_scene
    >>> figure = threshold_tradeoff(line_scene(20, outlier_share=0.5, rng=0), marked=2)
    """
    figure, (axes,) = figures.chart("threshold, τ", "share within the threshold", height=3.2)
    thresholds = np.linspace(0, 4 * marked, 100)
    within = np.abs(scene.truth.residuals(scene.points)) <= thresholds[:, None]
    genuine, clutter = within[:, scene.genuine], within[:, ~scene.genuine]
    figures.draw_curve(axes, thresholds, genuine.mean(axis=1), INLIER, label="genuine points")
    figures.draw_curve(
        axes, thresholds, clutter.mean(axis=1), OUTLIER, label="clutter", linestyle="--"
    )
    axes.axvline(marked, color=DATA.color, linestyle=":", label=f"τ = {marked:g}")
    axes.grid(alpha=0.3)
    figures.legend(figure)
    return figure


def flight(time: Floats, height: Floats, baseline: Any, fit: Consensus[Any]) -> Figure:
    """Show heights (m) against time (s), with two models whose residuals are vertical.

    >>> class Ground:
    ...     def residuals(self, time, height):
    ...         return height
    >>> figure = flight(np.arange(2), np.ones(2), Ground(), Consensus(Ground(), np.ones(2) > 0, 1))
    """
    figure, (axes,) = figures.chart("time (s)", "height (m)")
    figures.draw_consensus(axes, np.column_stack([time, height]), fit.inliers)
    for model, look in ((baseline, BASELINE), (fit.model, ESTIMATE)):
        figures.draw_curve(axes, time, height - model.residuals(time, height), look)
    figures.legend(figure)
    return figure


def _scene_panels(count: int = 1) -> tuple[Figure, list[Axes]]:
    """Return panels that always frame the whole scene, so that nothing jumps as a slider moves."""
    figure, row = figures.plane(panels=count, height=3.9 if count == 1 else 3.3)
    for axes in row:
        axes.set(xlim=(-3, BOX[0] + 3), ylim=(-3, BOX[1] + 3))
    return figure, row
