"""The tuned RANSAC: one loop, for built-in models and your own alike."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Indices, Seed
from robustlib.consensus.chance import beats_chance
from robustlib.consensus.refining import explore_around, optimise_locally, polish
from robustlib.consensus.result import Consensus, Trial, inlier_mask
from robustlib.consensus.sampling import Sampler, kernel_seed
from robustlib.consensus.solvers import Candidate, Solver, solver_for
from robustlib.errors import NoConsensusError
from robustlib.model import ModelFamily, ModelT, family_name

PROBES = 8
ADVICE = (
    "which chance could give. Check the threshold, raise max_trials, "
    "or pass min_inliers to decide for yourself"
)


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


@np.errstate(all="ignore")  # a wild hypothesis may overflow; it then simply has no inliers
def ransac(
    family: ModelFamily[ModelT],
    /,
    *data: ArrayLike,
    threshold: float,
    confidence: float = 0.999,
    max_trials: int = 10_000,
    min_inliers: int | None = None,
    scores: ArrayLike | None = None,
    rng: Seed = None,
    trace: bool = False,
) -> Consensus[ModelT]:
    """Find the model that the most data agree with, however wrong the rest are.

    Args:
        family: A model class: `Line`, `Circle`, `Homography`, or your own (see `robustlib.model`).
        *data: The arrays that its `fit` takes, with one row for each point or match.
        threshold: The largest residual of an inlier, in the data's units.
        confidence: The search stops once a better model would have been sampled with this
            probability.
        max_trials: The most samples to draw.
        min_inliers: The smallest consensus to accept. By default, any that chance would not give
            on data of this count and extent.
        scores: Shape (n,), lower for a more trustworthy row. Those rows are tried first.
        rng: A seed or a generator. The same seed gives the same result.
        trace: Whether to record each model that took the lead.

    Raises:
        DegenerateError: The data cannot determine a model.
        NoConsensusError: No model has enough inliers.

    >>> from robustlib import Line
    >>> points = [[4 * k, 3 * k + 1] for k in range(8)] + [[2, 20], [25, 3], [9, -5]]
    >>> fit = ransac(Line, points, threshold=0.5, rng=0)
    >>> fit.model, int(fit.inliers.sum())
    (Line(normal=[-0.6, 0.8], offset=-0.8), 8)
    """
    arrays = checks.data(family, data)
    sample_size = checks.sample_size(family, arrays)
    checks.positive("threshold", threshold)
    checks.probability("confidence", confidence)
    checks.count("max_trials", max_trials)
    if min_inliers is not None:
        checks.count("min_inliers", min_inliers)
    rng, threshold = np.random.default_rng(rng), float(threshold)

    # Shuffling makes the first rows a fair sample of all, which the later steps rely on.
    order = kernels.sampling.permutation(len(arrays[0]), kernel_seed(rng))
    shuffled = tuple(array.take(order, axis=0) for array in arrays)
    if scores is not None:
        scores = checks.shaped("scores", scores, len(order))[order]
    sampler = Sampler(shuffled, scores, sample_size, threshold, rng)
    solver = solver_for(family, shuffled, sampler.votes, threshold)
    leaders = search(solver, sampler, confidence, max_trials)
    if not leaders:
        family.fit(*arrays)  # if the data as a whole are degenerate, this says how
        raise NoConsensusError(f"all {sampler.trials} samples were degenerate or had no inliers")
    best = leaders[-1].candidate
    if sampler.trials == max_trials:
        best = explore_around(solver, sampler, best)
    best = polish(solver, best, sample_size)
    model = solver.model(best.guess)
    inliers = inlier_mask(model, arrays, threshold)

    if min_inliers is None:
        accepted, verdict = beats_chance(model, best.errors, solver, sampler), ADVICE
    else:
        accepted, verdict = inliers.sum() >= min_inliers, f"but min_inliers is {min_inliers}"
    if not accepted:
        raise NoConsensusError(
            f"the best {family_name(family)} of {sampler.trials} trials has {inliers.sum()} "
            f"inliers among {len(inliers)}, {verdict}"
        )

    steps = []
    for number, sample, leader in leaders if trace else []:
        step = solver.model(leader.guess)
        steps.append(Trial(number, order[sample], step, inlier_mask(step, arrays, threshold)))
    return Consensus(model, inliers, sampler.trials, tuple(steps))
