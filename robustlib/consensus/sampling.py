"""Which rows to try next."""

import math
import os
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices, Seed
from robustlib.consensus.evidence import Groups

TRIALS_GUIDED_BY_COMPANY = 100, 1000


def kernel_seed(rng: Seed) -> int:
    """Draw a seed for a kernel, which is far cheaper than handing it a generator."""
    if rng is None:
        return int.from_bytes(os.urandom(6))
    return seed_for(rng) if type(rng) is int else int(np.random.default_rng(rng).random() * 2**53)


@lru_cache(maxsize=64)
def seed_for(number: int) -> int:
    """Return what a generator with this seed would draw. Making one is slow beside a fit."""
    return kernel_seed(np.random.default_rng(number))


@kernels.portable
class Sampler(NamedTuple):
    """Draws minimal samples, treating each group of repeated points as one point.

    With scores, half of the trials are guided: they draw from a pool of the best-scored points,
    which grows with the trials (after PROSAC: Chum and Matas, 2005). The other, plain
    trials guard against misleading scores. Hard matches without scores get a spell of guidance
    too, from the company that they keep.
    """

    sample_size: int
    members: Indices  # and `starts`, as in `evidence.Groups`
    starts: Indices
    scored: bool  # if so, the groups and their members come best first
    matches: Floats  # both ends of each match, as columns; or no columns
    guided: Indices  # the trials so far, for each size of pool
    seed: Indices  # one number, which moves on with each draw

    def draw(self, trials: int, count: int, struggling: bool) -> Indices:
        """Return the `count` samples that follow so many trials, as (count, sample_size) rows."""
        samples, guided = np.empty((count, self.sample_size), np.intp), 0
        first, last = TRIALS_GUIDED_BY_COMPANY
        if self.scored or (struggling and len(self.matches) and first <= trials < last):
            size = min(self.sample_size * int(math.sqrt(trials + count)), len(self.starts) - 1)
            guided = (count + 1) // 2
            self.guided[size] += guided
            self.draw_from(self.pool(size), samples[:guided])
        kernels.sampling.draw_samples(self.members, self.starts, self.seed, samples[guided:])
        return samples

    def draw_from(self, rows: Indices, samples: Indices) -> Indices:
        """Fill the samples from these rows alone."""
        kernels.sampling.draw_samples(rows, np.arange(len(rows) + 1), self.seed, samples)
        return samples

    def pool(self, size: int) -> Indices:
        """Return one row from each of the most promising groups."""
        if self.scored:
            return self.members[self.starts[:size]]
        return kernels.consensus.evidence.best_company(
            self.matches, self.members, self.starts, size
        )


@kernels.portable
def sampler_for(
    groups: Groups, sample_size: int, scored: bool, matches: Floats, seed: int
) -> Sampler:
    """Return a sampler that has drawn nothing yet."""
    guided, stream = np.zeros(len(groups.starts), np.intp), np.zeros(1, np.intp)
    stream[0] = seed
    return Sampler(sample_size, groups.members, groups.starts, scored, matches, guided, stream)
