"""Hough lines and circles, and line segments, beside OpenCV and scikit-image.

Known shapes are drawn over photographs or their edges. There are no outside data. For lines and
circles, a shape counts as found if it is among the first k peaks, where k shapes were drawn.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage import transform

from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats
from robustlib.datasets import photograph
from robustlib.hough.circles import hough_circles
from robustlib.hough.lines import hough_lines
from robustlib.images import segments

Image = NDArray[Any]
SMALL, MEDIUM, LARGE = (600, 420), (1200, 840), (3000, 2000)
SHAPES = 12


def backdrop(size: tuple[int, int], name: str = "building2-1.png") -> Image:
    """Return a grey photograph of this width and height, tiled so that it keeps its detail."""
    grey = cv2.cvtColor(photograph(name), cv2.COLOR_RGB2GRAY)
    return np.tile(grey, (3, 3))[: size[1], -size[0] :].copy()


def edges_of(grey: Image) -> Image:
    """Return Canny's edges."""
    return cv2.Canny(cv2.GaussianBlur(grey, (0, 0), 1.5), 50, 150)


def share_found(errors: Floats) -> float:
    """Return the share of the true shapes (rows) that have an answer (columns) within 2 px."""
    return float(np.mean(np.any(errors <= 2, axis=1)))


def line_race(size: tuple[int, int], *, clutter: bool) -> Race:
    """Race on lines from the left border to the right, with 1 px by 1° bins and one threshold."""
    edges = edges_of(backdrop(size)) * np.uint8(clutter)
    heights = np.random.default_rng(0).integers(size[1], size=(SHAPES, 2))
    ends = np.dstack([np.tile([0, size[0] - 1], (SHAPES, 1)), heights])
    for start, stop in ends.tolist():
        cv2.line(edges, start, stop, 255)

    def opencv(min_votes: int) -> Floats:
        found = cv2.HoughLinesWithAccumulator(edges, 1, np.pi / 180, min_votes - 1)
        return np.asarray(found, float).reshape(-1, 3)

    min_votes = int(opencv(50)[100, 2])  # that at which OpenCV returns about 100 peaks

    def accuracy(answer: Any) -> float:
        if isinstance(answer, list):
            lines = np.array([[*peak.model.normal, peak.model.offset] for peak in answer])
        else:
            offset, angle = answer.reshape(-1, 2).T
            lines = np.column_stack([np.cos(angle), np.sin(angle), -offset])
        return share_found(abs(ends @ lines[:SHAPES, :2].T + lines[:SHAPES, 2]).max(axis=1))

    contestants = {
        OURS: lambda: hough_lines(edges, min_votes=min_votes),
        "cv2.HoughLines": lambda: cv2.HoughLines(edges, 1, np.pi / 180, min_votes - 1),
    }
    case = f"{edges.size / 1e6:.2g} MP, {np.mean(edges > 0):.1%} edges"
    return race("Hough lines", case, contestants, accuracy=accuracy, measure="found", target=2)


def circle_races(size: tuple[int, int], radii: range) -> Iterator[Race]:
    """Race on discs. OpenCV needs the grey image, so finding its edges is part of its time."""
    rng, grey = np.random.default_rng(0), backdrop(size) // 2
    cells = (np.indices((4, 3)).reshape(2, -1).T + 0.5) * size / (4, 3)
    truth = np.column_stack([cells.astype(int), rng.choice(radii, SHAPES)])
    for x, y, radius in truth.tolist():
        cv2.circle(grey, (x, y), radius, 255, -1)
    edges, smooth = edges_of(grey), cv2.GaussianBlur(grey, (0, 0), 1.5)
    tried, low, high = np.array(radii), radii.start, radii.stop

    def ours() -> Any:
        return [[*peak.model.center, peak.model.radius] for peak in hough_circles(edges, radii)]

    def scikit_image() -> Any:
        votes = transform.hough_circle(edges, tried)
        peaks = transform.hough_circle_peaks(
            votes, tried, low, low, threshold=0.4, total_num_peaks=SHAPES
        )
        return np.transpose(peaks[1:])

    def opencv(method: int, scale: float, threshold: float) -> Any:
        return cv2.HoughCircles(smooth, method, scale, low, None, 150, threshold, low - 2, high + 2)

    def accuracy(answer: Any) -> float:
        circles = np.reshape([] if answer is None else answer, (-1, 3))[:SHAPES]
        return share_found(abs(truth[:, None] - circles).max(axis=2))

    case = f"{edges.size / 1e6:.2g} MP, {len(radii)} radii"
    gradient_methods = {
        "OpenCV GRADIENT": lambda: opencv(cv2.HOUGH_GRADIENT, 1, 25),
        "OpenCV GRADIENT_ALT": lambda: opencv(cv2.HOUGH_GRADIENT_ALT, 1.5, 0.8),
    }
    for job, peers, target in (
        ("Hough circles", {"scikit-image": scikit_image}, 5),
        ("Hough circles, beside OpenCV", gradient_methods, None),
    ):
        contestants = {OURS: ours, **peers}
        yield race(job, case, contestants, accuracy=accuracy, measure="found", target=target)


def segment_race(size: tuple[int, int]) -> Race:
    """Race on the sides of bright squares. A side is found if both its ends are, within 4 px."""
    rng, grey = np.random.default_rng(0), backdrop(size, "street.png") // 4 * 3
    cells = (np.indices((4, 3)).reshape(2, -1).T + 0.5) * size / (4, 3)
    turns = rng.uniform(0, np.pi, (SHAPES, 1)) + np.pi / 2 * np.arange(4)
    corners = np.rint(cells[:, None] + size[1] / 8 * np.dstack([np.cos(turns), np.sin(turns)]))
    cv2.fillPoly(grey, list(corners.astype(np.int32)), 255)
    sides = np.dstack([corners, np.roll(corners, 1, axis=1)]).reshape(-1, 1, 4)

    def accuracy(answer: Any) -> float:
        found = answer.reshape(-1, 4)
        either_way = np.concatenate([found, np.roll(found, 2, axis=1)])
        return share_found(abs(sides - either_way).max(axis=2) / 2)

    contestants = {
        OURS: lambda: segments(grey),
        "OpenCV LSD": lambda: cv2.createLineSegmentDetector().detect(grey)[0],
        "cv2.HoughLinesP": lambda: cv2.HoughLinesP(
            cv2.Canny(grey, 50, 150), 1, np.pi / 180, 30, None, 20, 4
        ),
    }
    case = f"{grey.size / 1e6:.2g} MP"
    return race("Segments", case, contestants, accuracy=accuracy, measure="found", target=None)


def run(data: Path | None) -> Iterator[Race]:
    """Race at each size."""
    for size in (SMALL, MEDIUM, LARGE):
        yield line_race(size, clutter=True)
    yield line_race(MEDIUM, clutter=False)
    yield from circle_races((400, 300), range(15, 35))
    yield from circle_races(MEDIUM, range(20, 60))
    yield from circle_races((2000, 1500), range(60, 100, 2))
    for size in (SMALL, MEDIUM, LARGE):
        yield segment_race(size)
