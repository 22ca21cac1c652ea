"""The least-squares rigid fit in 3D, beside scikit-image."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation
from skimage.transform import EuclideanTransform

import robustlib as rl
from benchmarks.racing import OURS, Race, race


def contest(count: int) -> Race:
    """Race on a noisy, turned and shifted cloud."""
    rng = np.random.default_rng(count)
    src = rng.normal(size=(count, 3))
    exact = Rotation.from_rotvec([0.3, -1, 2]).apply(src) + 5
    dst = rng.normal(exact, 0.01)
    return race(
        "Rigid fit",
        f"{count:,} pairs",
        {
            OURS: lambda: rl.Rigid.fit(src, dst),
            "scikit-image": lambda: EuclideanTransform.from_estimate(src, dst),
        },
        accuracy=lambda motion: np.linalg.norm(motion(src) - exact, axis=1).mean(),
        measure="mean error",
        target=2,
    )


def run(data: Path | None) -> Iterator[Race]:
    """Race from a handful of pairs to a million."""
    return map(contest, (10, 1000, 1_000_000))
