"""Plain and reweighted fits of shapes and maps, beside scikit-image and OpenCV.

For circles and ellipses the peers stop at an algebraic fit, as scikit-image does for homographies.
robustlib goes on to minimise the distances. Neither peer fits a plane.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from skimage import measure, transform

import robustlib as rl
from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats

SKIMAGE, OPENCV = "scikit-image", "OpenCV"
SIMILARITY = rl.Similarity(np.array([[0.9, -0.3, 80], [0.3, 0.9, -40], [0, 0, 1]]))
fit_line = partial(cv2.fitLine, distType=cv2.DIST_L2, param=0, reps=0.01, aeps=0.01)


def line_along(direction: Floats, point: Floats) -> rl.Line:
    """Return the line that both peers describe by a direction and a point."""
    return rl.Line.fit(np.array([point, point + 100.0 * direction]))


# Each peer's fit, and what turns its answer into a model, outside the timing.
Peer = tuple[Callable[..., Any], Callable[[Any], Any]]
PEERS: dict[Any, dict[str, Peer]] = {
    rl.Line: {
        SKIMAGE: (measure.LineModelND.from_estimate, lambda m: line_along(m.direction, m.origin)),
        OPENCV: (fit_line, lambda vectors: line_along(*vectors.reshape(2, 2))),
    },
    rl.Circle: {
        SKIMAGE: (measure.CircleModel.from_estimate, lambda m: rl.Circle(m.center, m.radius))
    },
    rl.Ellipse: {
        SKIMAGE: (
            measure.EllipseModel.from_estimate,
            lambda m: rl.Ellipse(m.center, m.axis_lengths, m.theta),
        ),
        OPENCV: (cv2.fitEllipse, lambda m: rl.Ellipse(m[0], np.divide(m[1], 2), np.radians(m[2]))),
    },
    rl.Similarity: {SKIMAGE: (transform.SimilarityTransform.from_estimate, rl.Homography)},
    rl.Affine: {SKIMAGE: (transform.AffineTransform.from_estimate, rl.Homography)},
    rl.Homography: {
        SKIMAGE: (transform.ProjectiveTransform.from_estimate, rl.Homography),
        OPENCV: (cv2.findHomography, lambda pair: rl.Homography(pair[0])),
    },
}


def exact_rows(family: Any, count: int, rng: np.random.Generator) -> list[Floats]:
    """Return points along a line or half of a curve, or matches."""
    t, src = rng.uniform(0, np.pi, count), rng.uniform(0, 640, (count, 2))
    arc = np.column_stack([np.cos(t), np.sin(t)])
    shapes = {rl.Line: np.outer(t, [200, 100]), rl.Circle: 200 * arc, rl.Ellipse: [200, 100] * arc}
    return [SIMILARITY(shapes[family])] if family in shapes else [src, SIMILARITY(src)]


def contest(job: str, family: Any, count: int, entrants: dict[str, Peer], wild: int = 0) -> Race:
    """Race on rows with a pixel of noise, of which the first `wild` have thirty."""
    rng = np.random.default_rng(count)
    exact = exact_rows(family, count, rng)
    data = [*exact[:-1], rng.normal(exact[-1], np.where(np.arange(count) < wild, 30, 1)[:, None])]
    single = [array.astype(np.float32) for array in data]  # which OpenCV needs

    def enter(name: str) -> tuple[str, Any]:
        return name, entrants[name][0](*(single if name == OPENCV else data))

    def mean_error(entry: tuple[str, Any]) -> float:
        name, answer = entry
        return float(np.abs(entrants[name][1](answer).residuals(*exact)).mean())

    contestants = {name: partial(enter, name) for name in entrants}
    case = f"{count:,} rows"
    return race(job, case, contestants, accuracy=mean_error, measure="mean error", target=None)


def run(_data: Path | None) -> Iterator[Race]:
    """Race each plain fit, and then the one M-estimate of a shape that a peer offers.

    The data are few, as scikit-image's maps need memory for the square of their number.
    """
    huber: dict[str, Peer] = {
        OURS: (partial(rl.irls, rl.Line, loss=rl.Huber()), lambda fit: fit.model),
        OPENCV: (partial(fit_line, distType=cv2.DIST_HUBER), PEERS[rl.Line][OPENCV][1]),
    }
    for count in (100, 1000):
        for family, peers in PEERS.items():
            ours = {OURS: (family.fit, lambda model: model)}
            yield contest(f"{family.__name__} fit", family, count, ours | peers)
        yield contest("Huber line", rl.Line, count, huber, wild=count // 5)
