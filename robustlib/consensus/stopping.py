"""When enough samples have been tried."""

import math
from typing import Any

import numpy as np

from robustlib import kernels
from robustlib.consensus.planning import trials_until_success
from robustlib.consensus.sampling import Sampler
from robustlib.consensus.solver import Candidate, Solver

MOST_TRIALS_FOR_A_RIVAL = 1000
PROBES = 8
REPEATS = 32  # draws for each possible sample


@kernels.portable
def trials_allowed(sampler: Sampler, max_trials: int) -> int:
    """Return `max_trials`, or less if there are so few samples that none can then be missed."""
    count, samples = len(sampler.starts) - 1, 1.0
    for drawn in range(sampler.sample_size):
        samples = samples * (count - drawn) / (drawn + 1)
    return max_trials if max_trials < REPEATS * samples else int(REPEATS * samples)


@kernels.portable
def trials_needed(sampler: Sampler, best: Candidate, trials: int, confidence: float) -> float:
    """Return the trials after which a model as good as this one would have been sampled."""
    count, sample_size = len(sampler.starts) - 1, sampler.sample_size
    plain = trials_for(best.inlier_votes, count, sample_size, confidence)
    if not sampler.scored:
        return plain + int(sampler.guided.sum())
    progress = 0.0  # 1 when the guided trials have done their job
    sizes: Any = sampler.guided.nonzero()[0]
    for size in sizes:
        in_pool = kernels.scoring.count_within(best.errors[sampler.pool(size)], 1.0)
        progress += sampler.guided[size] / trials_for(in_pool, size, sample_size, confidence)
    guided = trials / 2 / progress if progress else math.inf
    # The scores might favour a minor model. So the plain trials also look for a rival with
    # twice its inliers, for as long as that is cheap.
    rival = trials_for(2 * best.inlier_votes, count, sample_size, confidence)
    return 2 * min(plain, max(guided, min(rival, MOST_TRIALS_FOR_A_RIVAL)))


@kernels.portable
def trials_for(inlier_count: float, count: int, sample_size: int, confidence: float) -> float:
    """Return enough trials to draw one clean sample from `count` points."""
    drawn = sample_size - 1  # the last point of a sample has the worst odds
    clean_chance = min(max(inlier_count - drawn, 0) / (count - drawn), 1) ** sample_size
    return trials_until_success(clean_chance, confidence) if clean_chance > 1e-30 else math.inf


@kernels.portable
def solvable_share(solver: Solver, sampler: Sampler, best: Candidate) -> float:
    """Estimate the share of a model's clean samples that are not degenerate.

    If nearly all its inliers lie on one line, it rests on the few others, which may be wrong.
    Samples that could do better are then rarer than the inlier ratio suggests.
    """
    inliers = kernels.scoring.rows_within(best.errors, 1.0)
    if len(inliers) < sampler.sample_size:
        return 1.0
    probes = sampler.draw_from(inliers, np.empty((PROBES, sampler.sample_size), np.intp))
    solvable = solver.best_of(probes, math.inf)[3]
    return 1.0 if solvable > PROBES / 2 else max(solvable, 0.25) / PROBES
