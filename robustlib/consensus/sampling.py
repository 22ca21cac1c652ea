"""Which rows to try next, and when enough have been tried."""

import math
from functools import cached_property

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.evidence import are_matches, company, repeats
from robustlib.consensus.planning import trials_until_success
from robustlib.consensus.solvers import Candidate
from robustlib.errors import DegenerateError

MOST_TRIALS_FOR_A_RIVAL = 1000
TRIALS_GUIDED_BY_COMPANY = range(100, 1000)


def kernel_seed(rng: np.random.Generator) -> int:
    """Draw a seed for a kernel, which is far cheaper than handing it the generator."""
    return int(rng.random() * 2**53)


class Sampler:
    """Draws minimal samples, treating each group of repeated points as one point.

    With scores, half of the trials are guided: they draw from a pool of the best-scored points,
    which grows with the trials (after PROSAC: Chum and Matas, 2005). The other, plain
    trials guard against misleading scores. Hard matches without scores get a spell of guidance
    too, from the company that they keep.
    """

    def __init__(
        self,
        data: tuple[Floats, ...],
        scores: Floats | None,
        sample_size: int,
        threshold: float,
        rng: np.random.Generator,
    ) -> None:
        self.data, self.sample_size, self.rng = data, sample_size, rng
        self.scored = scores is not None
        ranking = np.arange(len(data[0])) if scores is None else scores.argsort()
        self.groups, self.members, self.starts, self.votes = kernels.sampling.group_rows(
            *repeats(data, sample_size, threshold), ranking
        )
        self.group_count = len(self.starts) - 1
        if self.group_count < sample_size:
            raise DegenerateError(
                f"a sample needs {sample_size} distinct points, and there are {self.group_count}"
            )
        self.trials = 0
        self.guided_batches: list[tuple[int, int]] = []  # the size of the pool, and the trials

    @cached_property
    def _ranked(self) -> Indices:
        """One row of each group, the most promising first."""
        firsts = self.members[self.starts[:-1]]
        return (
            firsts if self.scored else firsts[(-company(self.data, self.votes)[firsts]).argsort()]
        )

    def draw(self, count: int, struggling: bool) -> Indices:
        """Return the next `count` samples, as row numbers of shape (count, sample_size)."""
        pool_size = min(self.sample_size * math.isqrt(self.trials + count), self.group_count)
        needs_help = struggling and self.trials in TRIALS_GUIDED_BY_COMPANY
        self.trials += count
        if not (self.scored or (needs_help and are_matches(self.data))):
            return self._draw(self.members, self.starts, count)
        guided = (count + 1) // 2
        self.guided_batches.append((pool_size, guided))
        plain = self._draw(self.members, self.starts, count - guided)
        return np.concatenate([self.draw_from(self._ranked[:pool_size], guided), plain])

    def draw_from(self, rows: Indices, count: int) -> Indices:
        """Return samples of these rows alone, which do not count as trials."""
        return self._draw(rows, np.arange(len(rows) + 1), count)

    def _draw(self, members: Indices, starts: Indices, count: int) -> Indices:
        seed = kernel_seed(self.rng)
        return kernels.sampling.draw_samples(count, self.sample_size, members, starts, seed)

    def trials_needed(self, best: Candidate, confidence: float) -> float:
        """Return the trials after which a model as good as this one would have been sampled."""
        plain = self._trials_for(best.inlier_votes, self.group_count, confidence)
        if not self.scored:
            return plain + sum(trials for _, trials in self.guided_batches)
        progress = 0.0  # 1 when the guided trials have done their job
        for pool_size, trials in self.guided_batches:
            in_pool = int(np.count_nonzero(best.errors[self._ranked[:pool_size]] <= 1))
            progress += trials / self._trials_for(in_pool, pool_size, confidence)
        guided = self.trials / 2 / progress if progress else math.inf
        # The scores might favour a minor model. So the plain trials also look for a rival with
        # twice its inliers, for as long as that is cheap.
        rival = self._trials_for(2 * best.inlier_votes, self.group_count, confidence)
        return 2 * min(plain, max(guided, min(rival, MOST_TRIALS_FOR_A_RIVAL)))

    def _trials_for(self, inlier_count: float, count: int, confidence: float) -> float:
        """Return enough trials to draw one clean sample from `count` points."""
        drawn = self.sample_size - 1  # the last point of a sample has the worst odds
        clean_chance = min(max(inlier_count - drawn, 0) / (count - drawn), 1) ** self.sample_size
        return trials_until_success(clean_chance, confidence) if clean_chance > 1e-30 else math.inf
