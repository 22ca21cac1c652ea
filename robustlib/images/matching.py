"""Finding the same spots in two pictures, with SIFT and the ratio test (Lowe, 2004)."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.images.geometry import covered, grey, shrink_to
from robustlib.images.reading import ImageLike, Picture, read

RATIO = 0.8
ROWS_AT_ONCE = 256  # so that a block of the table of distances stays in the cache


class Detail(NamedTuple):
    """How hard to look: at how many pixels, for how many features, of what least contrast."""

    pixels: int
    features: int
    contrast: float


QUICK, THOROUGH = Detail(100_000, 800, 0.03), Detail(1_200_000, 6000, 0.01)


class Features(NamedTuple):
    """Points in the full-size picture, strongest first, and their unit descriptors."""

    points: Floats
    descriptors: Floats
    pixel: float  # the width, in the full-size picture, of a pixel that the detector saw


@dataclass(frozen=True, eq=False)
class Matches:
    """Pairs of points that look alike. Some of them are wrong.

    Attributes:
        src: Shape (n, 2): points (x, y) of the first picture, in pixels.
        dst: Shape (n, 2): their partners in the second.
        scores: Shape (n,): the distance between the two descriptors, over the distance to the
            runner-up. Lower is better.

    >>> Matches(np.zeros((5, 2)), np.ones((5, 2)), np.full(5, 0.5))
    Matches(5 pairs)
    """

    src: Floats
    dst: Floats
    scores: Floats

    def __len__(self) -> int:
        return len(self.scores)

    def __repr__(self) -> str:
        return f"Matches({len(self)} pairs)"


def match(a: ImageLike, b: ImageLike, *, ratio: float = RATIO) -> Matches:
    """Match points of image `a` to points of image `b`. Featureless images give no matches.

    Args:
        a, b: Paths or arrays, as for `stitch`. Large images are searched at a reduced size, but
            the points are always in the pixels of the originals.
        ratio: The highest score to keep. At 1, every feature of `a` keeps its nearest partner.

    >>> import robustlib as rl
    >>> scene = rl.datasets.photograph("flowers1.png")
    >>> m = match(scene[:, :400], scene[20:, 150:])
    >>> fit = rl.ransac(rl.Homography, m.src, m.dst, scores=m.scores, threshold=3, rng=0)
    >>> fit.model([[300, 200]]).round()
    array([[150., 180.]])
    """
    checks.probability("ratio", ratio, allow_one=True)
    first, second = read(a, "a")[0], read(b, "b")[0]
    return match_features(detect(first, THOROUGH), detect(second, THOROUGH), ratio)


def detect(picture: Picture, detail: Detail) -> Features:
    """Find the SIFT features of a picture's opaque part."""
    small, enlarge = shrink_to(picture, detail.pixels)
    sift = cv2.SIFT.create(
        detail.features, contrastThreshold=detail.contrast, enable_precise_upscale=True
    )
    keypoints, descriptors = sift.detectAndCompute(grey(small), covered(small).view(np.uint8))
    pixel = float(enlarge.matrix[0, 0])
    if not keypoints:
        return Features(np.empty((0, 2)), np.empty((0, 128), np.float32), pixel)
    order = np.argsort([-keypoint.response for keypoint in keypoints], kind="stable")
    points = enlarge([keypoint.pt for keypoint in keypoints])
    # The square roots of a histogram have unit length, and match better than the histogram itself
    # (Arandjelović and Zisserman, 2012).
    roots = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1))
    return Features(points[order], roots[order], pixel)


def match_features(a: Features, b: Features, ratio: float = RATIO) -> Matches:
    """Pair each feature of `a` with its nearest in `b`, unless the runner-up is almost as near."""
    count = len(a.points) if len(b.points) >= 2 else 0
    nearest, cosines = np.empty(count, np.intp), np.empty((2, count))
    for start in range(0, count, ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        table = a.descriptors[block] @ b.descriptors.T
        nearest[block] = table.argmax(axis=1)
        winners = np.arange(len(table)), nearest[block]
        cosines[0, block] = table[winners]
        table[winners] = -1
        cosines[1, block] = table.max(axis=1)
    best, runner_up = np.sqrt(np.maximum(2 - 2 * cosines, 1e-6))  # |p − q|² = 2 − 2 p·q
    scores = best / runner_up
    kept = np.flatnonzero(scores <= ratio)
    return Matches(a.points[kept], b.points[nearest[kept]], scores[kept])
