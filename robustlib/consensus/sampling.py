"""Which rows to try next, and when enough have been tried."""

import math

import numpy as np

from robustlib.arrays import Floats, Indices, Mask
from robustlib.consensus.planning import trials_until_success

GUIDED_HORIZON = 100_000  # the guided trial at which the pool has grown to hold every row


def are_points(data: tuple[Floats, ...]) -> bool:
    """Tell whether every array holds points, as opposed to values that may well repeat."""
    return all(array.ndim == 2 and array.shape[1] >= 2 for array in data)


def repeat_keys(data: tuple[Floats, ...], sample_size: int, threshold: float) -> Floats:
    """Return one key a row, equal for rows that are the same piece of evidence.

    A hundred copies of a point support every line through it, and a hundred matches to one spot
    support a map that crushes the whole image onto that spot. They must count as one.
    """
    points = data[-1]
    if sample_size == 1 or not are_points(data):
        return np.arange(len(points), dtype=float)[:, None]
    if len(data) > 1:
        # A spot is as wide as the threshold, unless evenly spread points would often share one.
        spot = min(threshold, np.ptp(points[:, 0]) / (4 * math.sqrt(len(points))))
        if spot > 0:
            return np.asarray(np.floor(points / spot) + 0.0)
    return points + 0.0  # adding zero gives -0.0 the bits of 0.0


class Sampler:
    """Draws minimal samples, treating each group of repeated points as one point.

    With scores, every second trial is guided: it draws from a pool of the best-scored points,
    which grows with the trials (PROSAC: Chum and Matas, 2005). The other trials ignore the
    scores, so misleading scores cannot hide a model.
    """

    def __init__(
        self, keys: Floats, scores: Floats | None, sample_size: int, rng: np.random.Generator
    ) -> None:
        from robustlib.kernels.sampling import draw_samples, group_rows

        ranking = np.arange(len(keys)) if scores is None else scores.argsort()
        self.members, self.starts, self.votes = group_rows(keys.view(np.uint64), ranking)
        self.distinct_count = len(self.starts) - 1
        self.sample_size, self.guided, self.rng = sample_size, scores is not None, rng
        self.trials = self.pool = 0
        self._draw_samples = draw_samples

    def draw(self, count: int) -> Indices:
        """Return the next `count` samples, as row numbers of shape (count, sample_size)."""
        pools = np.zeros(count, dtype=np.intp)
        if self.guided:
            first = self.trials % 2
            turn = np.arange(self.trials + first, self.trials + count, 2) // 2
            grown = self.distinct_count * (turn / GUIDED_HORIZON) ** (1 / self.sample_size)
            pools[first::2] = np.minimum(
                np.minimum(turn, grown) + self.sample_size, self.distinct_count
            )
            self.pool = max(self.pool, int(pools[-2:].max()))
        self.trials += count
        uniforms = self.rng.random((count, self.sample_size))
        return self._draw_samples(uniforms, self.members, self.starts, pools)

    def trials_needed(self, inliers: Mask, confidence: float) -> float:
        """Return the trials after which a model as good as this one would have been sampled."""
        ratio = self._cautious_ratio(self.votes @ inliers, self.distinct_count)
        if self.guided:
            # Trust the richer pool, but only so far that the unguided trials would still have
            # found a model with twice as many inliers.
            in_pool = np.count_nonzero(inliers[self.members[self.starts[: self.pool]]])
            ratio = min(max(ratio, self._cautious_ratio(in_pool, self.pool)), 2 * ratio)
        clean_chance = ratio**self.sample_size
        if clean_chance < 1e-30:
            return math.inf
        return (2 if self.guided else 1) * trials_until_success(clean_chance, confidence)

    def _cautious_ratio(self, inlier_count: float, count: int) -> float:
        """Return the share of inliers that is left for the last point of a clean sample."""
        drawn = self.sample_size - 1
        return min(max(inlier_count - drawn, 0) / (count - drawn), 1)
