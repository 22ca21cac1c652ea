"""RANSAC for shapes and for affine maps of each kind, on data with heavy-tailed noise."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

import robustlib as rl
from benchmarks.consensus_peers import THRESHOLD, Answer, Estimator, peers_of
from benchmarks.racing import OURS, Race, race
from robustlib.arrays import Floats

SIDE = 1000


def on_line(rng: np.random.Generator, count: int) -> list[Floats]:
    """Return exact rows of a model; so do the next functions."""
    return [SIDE / 2 + rng.uniform(-0.5, 0.5, (count, 1)) * [0.8 * SIDE, 0.6 * SIDE]]


def on_circle(rng: np.random.Generator, count: int) -> list[Floats]:
    angles = rng.uniform(0, 2 * np.pi, count)
    return [SIDE * (0.5 + 0.3 * np.column_stack([np.cos(angles), np.sin(angles)]))]


def on_ellipse(rng: np.random.Generator, count: int) -> list[Floats]:
    return [SIDE / 2 + (on_circle(rng, count)[0] - SIDE / 2) @ [[1, 0.5], [-0.3, 0.6]]]


def on_plane(rng: np.random.Generator, count: int) -> list[Floats]:
    return [SIDE * (0.5 + rng.uniform(-0.5, 0.5, (count, 2)) @ [[0.8, 0.6, 0], [0, 0.28, 0.96]])]


def on_map(linear: Floats, rng: np.random.Generator, count: int) -> list[Floats]:
    src = rng.uniform(0, SIDE, (count, len(linear)))
    return [src, 0.52 * SIDE + (src - SIDE / 2) @ linear]


def ours(family: Any, *data: Floats) -> Answer:
    """Run `ransac`, whose defaults are the confidence and the trial limit given to the peers."""
    model = rl.ransac(family, *data, threshold=THRESHOLD, rng=0).model
    return lambda: model


def contest(family: Any, exact: list[Floats], count: int, target: float) -> Race:
    """Add noise to the exact rows, and outliers until there are `count`, and race."""
    rng, share = np.random.default_rng(count), len(exact[0]) / count
    noisy = [*exact[:-1], exact[-1] + 0.7 * rng.standard_t(4, exact[-1].shape)]
    clutter = (count - len(exact[0]), exact[0].shape[1])
    order = rng.permutation(count)
    data = [np.vstack([rows, rng.uniform(0, SIDE, clutter)])[order] for rows in noisy]
    estimators: dict[str, Estimator] = {OURS: partial(ours, family)}
    estimators |= peers_of(family, clutter[1], share)
    in_3d = " in 3D" if len(data) == 2 and clutter[1] == 3 else ""
    return race(
        f"{family.__name__} RANSAC{in_3d}",
        f"{count:,} rows, {share:.0%} inliers",
        {name: partial(estimate, *data) for name, estimate in estimators.items()},
        accuracy=lambda answer: np.abs(answer().residuals(*exact)).mean(),
        measure="mean error",
        target=target,
    )


def run(data: Path | None) -> Iterator[Race]:
    """Race each family from small and clean data to large and cluttered."""
    maps = [(100, 0.5), (2000, 0.95), (2000, 0.5), (2000, 0.1), (100_000, 0.5)]
    curves = [(1000, 0.95), (1000, 0.5), (10_000, 0.1), (100_000, 0.5)]
    others = [(100, 0.5), (10_000, 0.3)]
    on_similarity = partial(on_map, np.array([[0.8, 0.4], [-0.4, 0.8]]))
    on_motion = partial(on_map, Rotation.from_rotvec([0.3, -1, 2]).as_matrix())
    for family, make, cases, target in (
        (rl.Affine, on_similarity, maps, 2),
        (rl.Similarity, on_similarity, maps, 2),
        (rl.Line, on_line, curves, 10),
        (rl.Circle, on_circle, curves, 10),
        (rl.Plane, on_plane, [(100_000, 0.5), (100_000, 0.2), (1_000_000, 0.5)], 10),
        (rl.Ellipse, on_ellipse, [(100, 0.5), (1000, 0.9)], 2),
        (rl.Translation, partial(on_map, np.eye(2)), others, 2),
        (rl.Rigid, partial(on_map, np.array([[0.8, 0.6], [-0.6, 0.8]])), others, 2),
        (rl.Translation, partial(on_map, np.eye(3)), others, 2),
        (rl.Rigid, on_motion, others, 2),
        (rl.Similarity, on_motion, others, 2),
        (rl.Affine, on_motion, others, 2),
    ):
        for count, share in cases:
            yield contest(
                family, make(np.random.default_rng(0), round(share * count)), count, target
            )
