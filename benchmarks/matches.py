"""Sets of matches between two images, with the true homography."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

import robustlib as rl
from robustlib import datasets, images
from robustlib.arrays import Floats, Indices

PHOTOGRAPHS = "church street eiffel-2 walls-r notre-dame flowers4 building2-1 rocks2-r roof parks"
RATIOS, FEWEST_INLIERS = (0.8, 0.95), 15


class MatchSet(NamedTuple):
    """Matches, their scores, the true matrix, and each image's (width, height)."""

    src: Floats
    dst: Floats
    score: Floats
    H: Floats
    size_src: tuple[int, int]
    size_dst: tuple[int, int]

    def take(self, rows: Indices) -> "MatchSet":
        """Return the set with these rows only."""
        return self._replace(src=self.src[rows], dst=self.dst[rows], score=self.score[rows])

    def warp_error(self, matrix: Floats | None) -> float:
        """Return the mean distance from the true warp, over a grid on the overlap, in pixels."""
        if matrix is None:
            return np.inf
        axes = [np.linspace(0, side - 1, 100) for side in self.size_src]
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
        truth = rl.Homography(self.H)(grid)
        inside = np.all((truth >= 0) & (truth < self.size_dst), axis=1)
        return float(rl.Homography(matrix).residuals(grid[inside], truth[inside]).mean())


def load_match_sets(folder: Path) -> list[MatchSet]:
    """Read every `.npz` file of a folder."""
    if not (files := [np.load(path) for path in sorted(folder.glob("*.npz"))]):
        raise SystemExit(f"{folder} holds no .npz file")
    return [MatchSet(*(file[field] for field in MatchSet._fields)) for file in files]


def warped_match_sets() -> list[MatchSet]:
    """Match photographs to tilted, noisy copies of themselves, laid over an unrelated picture."""
    rng, sets = np.random.default_rng(0), []
    backdrop = datasets.photograph("wheres-wally.png")
    for name in 2 * PHOTOGRAPHS.split():
        original = datasets.photograph(f"{name}.png")
        size = 800, round(800 * original.shape[0] / original.shape[1])
        first, second = (
            cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in (original, backdrop)
        )
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
        moved = rng.uniform(0.5, 1.2) * (corners + rng.uniform(-0.3, 0.3, (4, 2)) * size)
        truth = rl.Homography.fit(corners, moved)
        blurred = cv2.GaussianBlur(first, (0, 0), rng.uniform(0.5, 2))
        cv2.warpPerspective(blurred, truth.matrix, size, second, borderMode=cv2.BORDER_TRANSPARENT)
        noisy = np.clip(rng.normal(second, rng.uniform(2, 10)), 0, 255).astype(np.uint8)
        found = images.match(first, noisy, ratio=max(RATIOS))
        whole = MatchSet(found.src, found.dst, found.scores, truth.matrix, size, size)
        for ratio in RATIOS:
            kept = whole.take(np.flatnonzero(whole.score <= ratio))
            if np.sum(truth.residuals(kept.src, kept.dst) <= 3) >= FEWEST_INLIERS:
                sets.append(kept)
    return sets
