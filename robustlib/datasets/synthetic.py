"""Simulated data, for which the truth is known."""

from dataclasses import dataclass

import numpy as np

from robustlib import checks
from robustlib.arrays import Floats, Mask, Seed
from robustlib.models.hyperplanes import Line

BOX = (100.0, 60.0)  # the width and height of a scene, which has a corner at the origin
LINE_ENDS = np.array([[0.0, 6.0], [BOX[0], 36.0]])
GRAVITY = 9.81  # in metres per second squared


@dataclass(frozen=True, eq=False)
class LineScene:
    """Noisy points of one line, among clutter.

    Attributes:
        points: Shape (n, 2).
        genuine: A mask of shape (n,): the points that were drawn from the line.
        truth: That line.

    >>> scene = line_scene(10, outlier_share=0.3, rng=0)
    >>> round(scene.error(scene.truth), 6)
    0.0
    """

    points: Floats
    genuine: Mask
    truth: Line

    def error(self, line: Line) -> float:
        """Return how far the true line strays from `line` at worst, within the scene."""
        return float(np.abs(line.residuals(LINE_ENDS)).max())


def line_scene(
    count: int, *, outlier_share: float, sigma: float = 1.0, rng: Seed = None
) -> LineScene:
    """Scatter points along a line with Gaussian noise `sigma`, and move a share of them anywhere.

    The scene is 100 wide and 60 high. With one seed, a larger share only moves more points.

    >>> scene = line_scene(10, outlier_share=0.3, rng=0)
    >>> scene.points.shape, int(scene.genuine.sum())
    ((10, 2), 7)
    """
    checks.count("count", count)
    checks.positive("sigma", sigma)
    if not 0 <= outlier_share <= 1:
        raise ValueError(f"outlier_share must be from 0 to 1, not {outlier_share!r}")
    rng = np.random.default_rng(rng)
    start, end = LINE_ENDS
    on_line = start + rng.random((count, 1)) * (end - start) + rng.normal(0, sigma, (count, 2))
    anywhere = rng.random((count, 2)) * BOX
    genuine = rng.permutation(count) >= round(outlier_share * count)
    return LineScene(np.where(genuine[:, None], on_line, anywhere), genuine, Line.fit(LINE_ENDS))


def thrown_ball(*, rng: Seed = None) -> tuple[Floats, Floats]:
    """Return the time (s) and height (m) of a ball in 120 frames, as a poor tracker reports them.

    Heights have noise of 0.03 m, and in about 40% of the frames they are of something else.

    >>> time, height = thrown_ball(rng=0)
    >>> time.shape, height.shape
    ((120,), (120,))
    """
    rng = np.random.default_rng(rng)
    time = np.arange(120) / 60
    height = 1.5 + 9 * time - GRAVITY / 2 * time**2 + rng.normal(0, 0.03, len(time))
    lost = rng.random(len(time)) < 0.4
    return time, np.where(lost, rng.uniform(0, 7, len(time)), height)
