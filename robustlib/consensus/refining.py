"""From a sample's rough model to the one that its inliers deserve. Lengths are in thresholds."""

import math
from typing import Any, NamedTuple

import numpy as np

from robustlib.arrays import Floats
from robustlib.consensus.solvers import Solver

SHRINKING_CUTOFFS = (4.0, 3.0, 2.0, 1.5)
MEDIANS_PER_CUTOFF = 6.0  # about 4 sigma for a distance to a curve, 7 sigma for a match
CUTOFF_RANGE = (1e-6, 2.0)
MAX_ROUNDS = 8


class Candidate(NamedTuple):
    """A solver's guess, with its squared errors and its support."""

    guess: Any
    errors: Floats
    support: float


def measure(solver: Solver[Any], guess: Any, votes: Floats) -> Candidate:
    """Score a guess on all the data."""
    from robustlib.kernels.scoring import support

    errors = solver.squared_errors(guess)
    return Candidate(guess, errors, support(errors, votes))


def optimise_locally(solver: Solver[Any], guess: Any, votes: Floats) -> Candidate:
    """Refit a guess to the rows near it, while that wins support (Chum, Matas and Kittler, 2003).

    A model through a few noisy points misses the inliers far from them. A wide cutoff reaches
    those, and narrower ones then shed the outliers that came with them.
    """
    best = measure(solver, guess, votes)
    for _ in range(MAX_ROUNDS):
        for cutoff in SHRINKING_CUTOFFS:
            guess = solver.refit(guess, cutoff)
        refitted = measure(solver, guess, votes)
        gained_much = refitted.support > 1.1 * best.support
        if refitted.support > best.support:
            best = refitted
        if not gained_much:
            break
    return best


def polish(solver: Solver[Any], best: Candidate, votes: Floats, sample_size: int) -> Candidate:
    """Refit with a cutoff that follows the inliers' own noise.

    Precise data are then not bent by an outlier that happens to lie within a generous
    threshold, and noisy data keep the inliers that a tight threshold would cut off.
    """
    polished, previous = best, math.inf
    for _ in range(MAX_ROUNDS):
        inlier_errors = polished.errors[polished.errors <= 1]
        if len(inlier_errors) <= sample_size:
            break
        middle = (len(inlier_errors) + sample_size) // 2  # a sample's own errors say nothing
        median = math.sqrt(np.partition(inlier_errors, middle)[middle])
        cutoff = min(max(MEDIANS_PER_CUTOFF * median, CUTOFF_RANGE[0]), CUTOFF_RANGE[1])
        if math.isclose(cutoff, previous, rel_tol=0.02):
            break
        guess = solver.refit(solver.refit(polished.guess, cutoff), cutoff)
        polished, previous = measure(solver, guess, votes), cutoff
    return polished if polished.support > 0.8 * best.support else best
