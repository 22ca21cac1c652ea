"""RANSAC for shapes and affine maps, on simulated data with heavy-tailed noise."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import open3d
import pyransac3d
from skimage import measure

import robustlib as rl
from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats

THRESHOLD, CONFIDENCE, MAX_TRIALS, SIDE = 3.0, 0.999, 10_000, 1000
Estimator = Callable[..., Any]  # from the data to one of our models


def on_line(rng: np.random.Generator, count: int) -> list[Floats]:
    """Return exact rows of a model; so do the next three functions."""
    return [SIDE / 2 + rng.uniform(-0.5, 0.5, (count, 1)) * [0.8 * SIDE, 0.6 * SIDE]]


def on_circle(rng: np.random.Generator, count: int) -> list[Floats]:
    angles = rng.uniform(0, 2 * np.pi, count)
    return [SIDE * (0.5 + 0.3 * np.column_stack([np.cos(angles), np.sin(angles)]))]


def on_plane(rng: np.random.Generator, count: int) -> list[Floats]:
    return [SIDE * (0.5 + rng.uniform(-0.5, 0.5, (count, 2)) @ [[0.8, 0.6, 0], [0, 0.28, 0.96]])]


def on_similarity(rng: np.random.Generator, count: int) -> list[Floats]:
    src = rng.uniform(0, SIDE, (count, 2))
    return [src, SIDE / 2 + (src - SIDE / 2) @ [[0.8, 0.4], [-0.4, 0.8]]]


def ours(family: Any, *data: Floats) -> Any:
    """Run `ransac`, whose defaults are the confidence and the trial limit given to the peers."""
    return rl.ransac(family, *data, threshold=THRESHOLD, rng=0).model


def scikit_image(family: Any, points: Floats) -> Any:
    """Run scikit-image's RANSAC for a line or a circle."""
    peer = measure.LineModelND if family is rl.Line else measure.CircleModel
    options = {"max_trials": MAX_TRIALS, "stop_probability": CONFIDENCE, "rng": 0}
    model, _ = measure.ransac(points, peer, family.sample_size, THRESHOLD, **options)
    if family is rl.Circle:
        return rl.Circle(model.center, model.radius)
    return rl.Line.fit([model.origin, model.origin + model.direction])


def opencv(estimate: Estimator, src: Floats, dst: Floats, *, method: int) -> rl.Affine:
    """Run one of OpenCV's affine estimators."""
    matrix, _ = estimate(src, dst, None, method, THRESHOLD, MAX_TRIALS, CONFIDENCE)
    return rl.Affine(np.vstack([matrix, [0, 0, 1]]))


def open3d_plane(points: Floats) -> rl.Plane:
    """Run Open3D, from the same NumPy array."""
    open3d.utility.random.seed(0)
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points))
    plane, _ = cloud.segment_plane(THRESHOLD, 3, MAX_TRIALS, CONFIDENCE)
    return rl.Plane(plane[:3], plane[3])


def pyransac_plane(points: Floats, *, share: float) -> rl.Plane:
    """Run pyransac3d. It has no stopping rule, so it is told how many trials are enough."""
    plane, _ = pyransac3d.Plane().fit(points, THRESHOLD, rl.required_trials(share, 3, CONFIDENCE))
    return rl.Plane(plane[:3], plane[3])


def peers_of(family: Any, share: float) -> dict[str, Estimator]:
    """Return the estimators to beat."""
    if family is rl.Plane:
        return {"Open3D": open3d_plane, "pyransac3d": partial(pyransac_plane, share=share)}
    if family is rl.Affine:
        methods = {"OpenCV RANSAC": cv2.RANSAC, "OpenCV USAC_FAST": cv2.USAC_FAST}
        return {k: partial(opencv, cv2.estimateAffine2D, method=v) for k, v in methods.items()}
    if family is rl.Similarity:
        return {"OpenCV": partial(opencv, cv2.estimateAffinePartial2D, method=cv2.RANSAC)}
    return {"scikit-image": partial(scikit_image, family)}


def contest(family: Any, exact: list[Floats], count: int, target: float) -> Race:
    """Add noise to the exact rows, and outliers until there are `count`, and race."""
    rng, share = np.random.default_rng(count), len(exact[0]) / count
    noisy = [*exact[:-1], exact[-1] + 0.7 * rng.standard_t(4, exact[-1].shape)]
    clutter = (count - len(exact[0]), exact[0].shape[1])
    order = rng.permutation(count)
    data = [np.vstack([rows, rng.uniform(0, SIDE, clutter)])[order] for rows in noisy]
    estimators: dict[str, Estimator] = {OURS: partial(ours, family), **peers_of(family, share)}
    return race(
        f"{family.__name__} RANSAC",
        f"{count:,} rows, {share:.0%} inliers",
        {name: partial(estimate, *data) for name, estimate in estimators.items()},
        accuracy=lambda model: np.abs(model.residuals(*exact)).mean(),
        measure="mean error",
        target=target,
    )


def run(data: Path | None) -> Iterator[Race]:
    """Race each family from small and clean data to large and cluttered."""
    maps = [(100, 0.5), (2000, 0.95), (2000, 0.5), (2000, 0.1), (100_000, 0.5)]
    curves = [(1000, 0.95), (1000, 0.5), (10_000, 0.1), (100_000, 0.5)]
    for family, make, cases, target in (
        (rl.Affine, on_similarity, maps, 2),
        (rl.Similarity, on_similarity, maps, 2),
        (rl.Line, on_line, curves, 10),
        (rl.Circle, on_circle, curves, 10),
        (rl.Plane, on_plane, [(100_000, 0.5), (100_000, 0.2), (1_000_000, 0.5)], 10),
    ):
        for count, share in cases:
            yield contest(
                family, make(np.random.default_rng(0), round(share * count)), count, target
            )
