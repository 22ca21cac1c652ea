"""From a sample's rough model to the one that its inliers deserve. Lengths are in thresholds."""

import math
import sys
from typing import Any

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats
from robustlib.consensus.sampling import Sampler
from robustlib.consensus.solver import Candidate, Solver

LAST_CUTOFF, STEPS, WIDE_STEPS = 1.5, 3, 5
ROWS_FOR_A_ROUGH_FIT, ALL_ROWS = 128, sys.maxsize
LOCAL_SAMPLES = 32
MEDIANS_PER_CUTOFF = 6.0  # about 4 sigma for a distance to a curve, 7 sigma for a match
WIDEST_CUTOFF = 2.0
MAX_ROUNDS = 8


@kernels.portable
def optimise_locally(solver: Solver, guess: Any, steps: int) -> Candidate:
    """Refit a guess to the rows near it, while that wins support (Chum, Matas and Kittler, 2003).

    A model through a few noisy points misses the inliers far from them. A wide cutoff reaches
    those, and halving it at each step then sheds the outliers that came with them.
    """
    best = solver.measure(guess)
    for _ in range(MAX_ROUNDS):
        cutoff = LAST_CUTOFF * 2 ** (steps - 1)
        start = solver.measure(solver.refit(best.guess, cutoff, ROWS_FOR_A_ROUGH_FIT))
        guess = start.guess
        for step in range(1, steps):
            guess = solver.refit(guess, cutoff / 2**step, ROWS_FOR_A_ROUGH_FIT)
        end = solver.measure(guess)
        still_growing = end.support > 1.1 * max(start.support, best.support)
        for candidate in (start, end):
            if candidate.support > best.support:
                best = candidate
        if not still_growing:
            break
    return best


@kernels.portable
def explore_around(solver: Solver, sampler: Sampler, best: Candidate) -> Candidate:
    """Try samples from the rows nearest to a model, while that wins support.

    A search that runs out of trials may hold a model that is right in one corner only, bent by a
    few outliers that refitting keeps. Some of these samples are free of them.
    """
    samples = np.empty((LOCAL_SAMPLES, sampler.sample_size), np.intp)
    for _ in range(MAX_ROUNDS):
        count = 2 * kernels.scoring.count_within(best.errors, 1.0) + sampler.sample_size
        reach = kernels.scoring.error_at(best.errors, count, 1.0, 1e14)
        nearest = kernels.scoring.rows_within(best.errors, reach)
        if len(nearest) <= sampler.sample_size:
            break
        winner, guess, _, _ = solver.best_of(sampler.draw_from(nearest, samples), 0.0)
        found = optimise_locally(solver, guess, WIDE_STEPS) if winner >= 0 else best
        if found.support <= best.support + 0.5:
            break
        best = found
    return best


@kernels.portable
def noise_cutoff(errors: Floats, sample_size: int) -> float:
    """Return a cutoff that suits the noise of the inliers among these errors."""
    # A model can pass through a whole sample, so that many errors say nothing of the noise.
    middle = (kernels.scoring.count_within(errors, 1.0) + sample_size) // 2
    median = math.sqrt(kernels.scoring.error_at(errors, middle, 1e-14, 1.0))
    return min(MEDIANS_PER_CUTOFF * median, WIDEST_CUTOFF)


@kernels.portable
def settle(solver: Solver, guess: Any, cutoff: float) -> Any:
    """Refit to every row within the cutoff, and again with the weights that this gives."""
    return solver.refit(solver.refit(guess, cutoff, ALL_ROWS), cutoff, ALL_ROWS)


@kernels.portable
def polish(solver: Solver, best: Candidate, sample_size: int) -> Candidate:
    """Refit with a cutoff that follows the inliers' own noise.

    Precise data are then not bent by an outlier that happens to lie within a generous
    threshold, and noisy data keep the inliers that a tight threshold would cut off.
    """
    polished, previous = best, math.inf
    for _ in range(MAX_ROUNDS):
        cutoff = noise_cutoff(polished.errors, sample_size)
        if abs(cutoff - previous) <= 0.05 * cutoff:
            break
        polished, previous = solver.measure(settle(solver, polished.guess, cutoff)), cutoff
    return polished if polished.support > 0.8 * best.support else best
