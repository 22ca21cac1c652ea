"""The tuned RANSAC loop: one loop, for built-in models and your own alike."""

import math
from typing import Any, NamedTuple

from robustlib.arrays import Indices
from robustlib.consensus.refining import optimise_locally
from robustlib.consensus.sampling import Sampler
from robustlib.consensus.solvers import Candidate, Solver

PROBES = 8


class Leader(NamedTuple):
    """A sample whose optimised model was the best so far."""

    trial: int
    sample: Indices
    candidate: Candidate


def search(
    solver: Solver[Any], sampler: Sampler, confidence: float, max_trials: int
) -> list[Leader]:
    """Draw batches of samples until a better model is unlikely. Return the leaders, best last."""
    leaders: list[Leader] = []
    needed, best_raw_support = max_trials, 0.0
    while (done := sampler.trials) < needed:
        count = min(solver.batch_size(done), needed - done)
        samples = sampler.draw(count, struggling=needed == max_trials)
        # A raw model competes with raw ones: it could seldom beat one that has been optimised.
        winner, guess, best_raw_support = solver.best_of(samples, best_raw_support)
        if winner >= 0:
            candidate = optimise_locally(solver, guess)
            if not leaders or candidate.support > leaders[-1].candidate.support:
                leaders.append(Leader(done + winner + 1, samples[winner], candidate))
        if leaders:
            best = leaders[-1].candidate
            enough = sampler.trials_needed(best, confidence)
            if enough <= sampler.trials:
                enough /= solvable_share(solver, sampler, best)
            needed = math.ceil(min(enough, max_trials))
    return leaders


def solvable_share(solver: Solver[Any], sampler: Sampler, best: Candidate) -> float:
    """Estimate the share of a model's clean samples that are not degenerate.

    If nearly all its inliers lie on one line, it rests on the few others, which may be wrong.
    Samples that could do better are then rarer than the inlier ratio suggests.
    """
    inliers = (best.errors <= 1).nonzero()[0]
    solvable = solver.count_solvable(sampler.draw_from(inliers, PROBES))
    return 1.0 if solvable > PROBES / 2 else max(solvable, 0.25) / PROBES
