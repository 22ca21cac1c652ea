"""From a sample's rough model to the one that its inliers deserve. Lengths are in thresholds."""

import math
from operator import attrgetter
from typing import Any

import numpy as np

from robustlib import kernels
from robustlib.consensus.sampling import Sampler
from robustlib.consensus.solvers import Candidate, Solver

SHRINKING_CUTOFFS = (6.0, 3.0, 1.5)
WIDE_CUTOFFS = (24.0, 12.0, *SHRINKING_CUTOFFS)
LOCAL_SAMPLES = 32
MEDIANS_PER_CUTOFF = 6.0  # about 4 sigma for a distance to a curve, 7 sigma for a match
WIDEST_CUTOFF = 2.0
MAX_ROUNDS = 8


def optimise_locally(
    solver: Solver[Any], guess: Any, cutoffs: tuple[float, ...] = SHRINKING_CUTOFFS
) -> Candidate:
    """Refit a guess to the rows near it, while that wins support (Chum, Matas and Kittler, 2003).

    A model through a few noisy points misses the inliers far from them. A wide cutoff reaches
    those, and narrower ones then shed the outliers that came with them.
    """
    best = solver.measure(guess)
    for _ in range(MAX_ROUNDS):
        start = solver.measure(solver.refit(best.guess, cutoffs[0]))
        guess = start.guess
        for cutoff in cutoffs[1:]:
            guess = solver.refit(guess, cutoff)
        end = solver.measure(guess)
        still_growing = end.support > 1.1 * max(start.support, best.support)
        best = max(best, start, end, key=attrgetter("support"))
        if not still_growing:
            break
    return best


def explore_around(solver: Solver[Any], sampler: Sampler, best: Candidate) -> Candidate:
    """Try samples from the rows nearest to a model, while that wins support.

    A search that runs out of trials may hold a model that is right in one corner only, bent by a
    few outliers that refitting keeps. Some of these samples are free of them.
    """
    for _ in range(MAX_ROUNDS):
        count = min(2 * int(np.sum(best.errors <= 1)) + sampler.sample_size, len(best.errors))
        samples = sampler.draw_from(best.errors.argpartition(count - 1)[:count], LOCAL_SAMPLES)
        winner, guess, _ = solver.best_of(samples, 0.0)
        found = optimise_locally(solver, guess, WIDE_CUTOFFS) if winner >= 0 else best
        if found.support <= best.support + 0.5:
            break
        best = found
    return best


def noise_cutoff(candidate: Candidate, sample_size: int) -> float:
    """Return a cutoff that suits the noise of a candidate's inliers."""
    # A model can pass through a whole sample, so that many errors say nothing of the noise.
    median = kernels.scoring.median_error(candidate.errors, sample_size)
    return min(MEDIANS_PER_CUTOFF * median, WIDEST_CUTOFF)


def polish(solver: Solver[Any], best: Candidate, sample_size: int) -> Candidate:
    """Refit with a cutoff that follows the inliers' own noise.

    Precise data are then not bent by an outlier that happens to lie within a generous
    threshold, and noisy data keep the inliers that a tight threshold would cut off.
    """
    polished, previous = best, math.inf
    for _ in range(MAX_ROUNDS):
        cutoff = noise_cutoff(polished, sample_size)
        if math.isclose(cutoff, previous, rel_tol=0.02):
            break
        guess = solver.refit(solver.refit(polished.guess, cutoff), cutoff)
        polished, previous = solver.measure(guess), cutoff
    return polished if polished.support > 0.8 * best.support else best
