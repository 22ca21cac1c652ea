"""The tuned RANSAC loop: one loop, for built-in models and your own alike."""

import math
from typing import Any

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.refining import STEPS, explore_around, optimise_locally, polish
from robustlib.consensus.sampling import Sampler
from robustlib.consensus.solver import Candidate, Solver
from robustlib.consensus.stopping import solvable_share, trials_allowed, trials_needed

# A sample whose optimised model was the best so far: its trial's number, its rows, and that guess.
Leader = tuple[int, Indices, Any]


@kernels.portable
def search(
    solver: Solver, sampler: Sampler, confidence: float, max_trials: int
) -> tuple[list[Leader], Floats, int]:
    """Draw batches of samples until a better model is unlikely.

    Return the leaders, of which the last is fully refined; its errors; and the number of trials.
    """
    leaders: list[Leader] = []
    best = Candidate(np.empty(0), np.empty(0), 0.0, 0.0)
    max_trials = trials_allowed(sampler, max_trials)
    trials, needed, best_raw_support = 0, max_trials, 0.0
    while trials < needed:
        count = min(solver.batch_size(trials), needed - trials)
        samples = sampler.draw(trials, count, needed == max_trials)
        # A raw model competes with raw ones: it could seldom beat one that has been optimised.
        winner, guess, best_raw_support, _ = solver.best_of(samples, best_raw_support)
        if winner >= 0:
            candidate = optimise_locally(solver, guess, STEPS)
            if candidate.support > best.support:
                best = candidate
                leaders.append((trials + winner + 1, samples[winner], best.guess))
        trials += count
        if leaders:
            enough = trials_needed(sampler, best, trials, confidence)
            if enough <= trials:
                enough /= solvable_share(solver, sampler, best)
            needed = math.ceil(min(enough, max_trials))
    if leaders:
        if trials == max_trials:
            best = explore_around(solver, sampler, best)
        best = polish(solver, best, sampler.sample_size)
        leaders[-1] = leaders[-1][0], leaders[-1][1], best.guess
    return leaders, best.errors, trials
