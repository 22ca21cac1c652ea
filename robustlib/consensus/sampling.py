"""Which rows to try next, and when enough have been tried."""

import math

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.planning import trials_until_success
from robustlib.consensus.solvers import Candidate


MOST_TRIALS_FOR_A_RIVAL = 1000


def kernel_seed(rng: np.random.Generator) -> int:
    """Draw a seed for a kernel, which is far cheaper than handing it the generator."""
    return int(rng.random() * 2**53)


def are_points(data: tuple[Floats, ...]) -> bool:
    """Tell whether every array holds points, as opposed to values that may well repeat."""
    return all(array.ndim == 2 and array.shape[1] >= 2 for array in data)


def repeats(data: tuple[Floats, ...], sample_size: int, threshold: float) -> tuple[Floats, float]:
    """Return the points whose repeats are one piece of evidence, and how close a repeat is.

    A hundred copies of a point support every line through it, and a hundred matches to one spot
    support a map that crushes the whole image onto that spot. They must count as one.
    """
    points = data[-1]
    if sample_size == 1 or not are_points(data):
        return np.arange(len(points), dtype=float)[:, None], 0.0
    if len(data) == 1:
        return points, 0.0
    # A spot is as wide as the threshold, unless evenly spread points would often share one.
    x = points[:, 0]
    extent = x[x.argmax()] - x[x.argmin()]
    return points, min(threshold, extent / (4 * math.sqrt(len(points))))


class Sampler:
    """Draws minimal samples, treating each group of repeated points as one point.

    With scores, every second trial is guided: it draws from a pool of the best-scored points,
    which grows with the trials (after PROSAC: Chum and Matas, 2005). The other trials ignore
    the scores, as a guard against misleading ones.
    """

    def __init__(
        self,
        data: tuple[Floats, ...],
        scores: Floats | None,
        sample_size: int,
        threshold: float,
        rng: np.random.Generator,
    ) -> None:
        ranking = np.arange(len(data[0])) if scores is None else scores.argsort()
        self.groups, self.members, self.starts, self.votes = kernels.sampling.group_rows(
            *repeats(data, sample_size, threshold), ranking
        )
        self.group_count = len(self.starts) - 1
        self.sample_size, self.guided, self.rng = sample_size, scores is not None, rng
        self.trials = self.pool = 0

    def draw(self, count: int) -> Indices:
        """Return the next `count` samples, as row numbers of shape (count, sample_size)."""
        self.trials += count
        if self.guided:
            self.pool = min(self.sample_size * math.isqrt(self.trials), self.group_count)
        return kernels.sampling.draw_samples(
            count, self.sample_size, self.members, self.starts, self.pool, kernel_seed(self.rng)
        )

    def trials_needed(self, best: Candidate, confidence: float) -> float:
        """Return the trials after which a model as good as this one would have been sampled."""
        plain = self._trials_for(best.inlier_votes, self.group_count, confidence)
        if not self.guided:
            return plain
        in_pool = np.count_nonzero(best.errors[self.members[self.starts[: self.pool]]] <= 1)
        guided = self._trials_for(in_pool, self.pool, confidence)
        # The scores might favour a minor model. So the plain trials also look for a rival with
        # twice its inliers, for as long as that is cheap.
        rival = self._trials_for(2 * best.inlier_votes, self.group_count, confidence)
        return 2 * min(plain, max(guided, min(rival, MOST_TRIALS_FOR_A_RIVAL)))

    def _trials_for(self, inlier_count: float, count: int, confidence: float) -> float:
        """Return enough trials to draw one clean sample from `count` points."""
        drawn = self.sample_size - 1  # the last point of a sample has the worst odds
        clean_chance = min(max(inlier_count - drawn, 0) / (count - drawn), 1) ** self.sample_size
        return trials_until_success(clean_chance, confidence) if clean_chance > 1e-30 else math.inf
