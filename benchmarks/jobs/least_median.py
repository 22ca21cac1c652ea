"""Least median of squares beside OpenCV's, on synthetic matches with 30% outliers.

OpenCV draws as many samples as a confidence of 0.999 needs. `lmeds` draws at least 500,
refines the best of them, and tests that the winner stands out from clutter.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import robustlib as rl
from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats

PROBLEMS = 4
SIMILARITY = np.array([[0.9, -0.3, 80], [0.3, 0.9, -40], [0, 0, 1]])
SHEAR = np.array([[0.1, 0.1, 0], [0, -0.1, 0], [0, 0, 0]])
TILT = np.array([[0, 0, 0], [0, 0, 0], [2e-4, -1e-4, 0]])
FIELDS: list[tuple[Any, Floats, Callable[..., Any]]] = [
    (rl.Similarity, SIMILARITY, cv2.estimateAffinePartial2D),
    (rl.Affine, SIMILARITY + SHEAR, cv2.estimateAffine2D),
    (rl.Homography, SIMILARITY + SHEAR + TILT, cv2.findHomography),
]


def contest(family: Any, matrix: Floats, peer: Callable[..., Any], rows: int) -> Race:
    """Race on several sets of matches, with a pixel of noise."""
    rng, truth = np.random.default_rng(rows), rl.Homography(matrix)
    sources = rng.uniform(0, 640, (PROBLEMS, rows, 2))
    targets = rng.normal([truth(src) for src in sources])
    wild = rng.random((PROBLEMS, rows)) < 0.3
    targets[wild] = rng.uniform(0, 640, (wild.sum(), 2))
    problems = list(zip(sources, targets, strict=True))
    opencv = partial(peer, method=cv2.LMEDS, confidence=0.999)

    def mean_error(matrices: list[Floats]) -> float:
        maps = [rl.Homography(np.vstack([found, [0, 0, 1]])[:3]) for found in matrices]
        return float(np.mean([each.residuals(sources[0], truth(sources[0])) for each in maps]))

    return race(
        f"{family.__name__} LMedS",
        f"{rows:,} rows, 70% inliers",
        {
            OURS: lambda: [rl.lmeds(family, *pair, rng=0).model.matrix for pair in problems],
            "OpenCV LMEDS": lambda: [opencv(*pair)[0] for pair in problems],
        },
        accuracy=mean_error,
        measure="mean error",
        target=None,
        calls=PROBLEMS,
    )


def run(_data: Path | None) -> Iterator[Race]:
    """Race each map from small to large."""
    for field in FIELDS:
        for rows in (100, 2000, 100_000):
            yield contest(*field, rows)
