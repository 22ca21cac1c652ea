"""The tuned RANSAC: one loop, for built-in models and your own alike."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Indices, Seed
from robustlib.consensus.chance import beats_chance
from robustlib.consensus.refining import optimise_locally, polish
from robustlib.consensus.result import Consensus, Trial, inlier_mask
from robustlib.consensus.sampling import Sampler, kernel_seed
from robustlib.consensus.solvers import Candidate, Solver, solver_for
from robustlib.errors import DegenerateError, NoConsensusError
from robustlib.model import ModelFamily, ModelT, family_name


def search(
    solver: Solver[Any], sampler: Sampler, confidence: float, max_trials: int
) -> list[tuple[int, Indices, Candidate]]:
    """Return the trial number, sample and optimised model of each new leader, the best last."""
    leaders: list[tuple[int, Indices, Candidate]] = []
    needed, best_support, best_raw_support = max_trials, 0.0, 0.0
    while (done := sampler.trials) < needed:
        samples = sampler.draw(min(solver.batch_size(done), needed - done))
        # A raw model competes with raw ones: it could seldom beat one that has been optimised.
        winner, guess, best_raw_support = solver.best_of(samples, best_raw_support)
        if winner >= 0:
            candidate = optimise_locally(solver, guess)
            if candidate.support > best_support:
                leaders.append((done + winner + 1, samples[winner], candidate))
                best_support = candidate.support
        if leaders:
            needed = int(min(sampler.trials_needed(leaders[-1][2], confidence), max_trials))
    return leaders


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
    if sampler.group_count < sample_size:
        raise DegenerateError(
            f"{family_name(family)} needs {sample_size} distinct points, "
            f"but there are only {sampler.group_count}"
        )

    solver = solver_for(family, shuffled, sampler.votes, threshold)
    leaders = search(solver, sampler, confidence, max_trials)
    if not leaders:
        family.fit(*arrays)  # if the data as a whole are degenerate, this says how
        raise NoConsensusError(f"all {sampler.trials} samples were degenerate or had no inliers")
    best = polish(solver, leaders[-1][2], sample_size)
    model = solver.model(best.guess)
    inliers = inlier_mask(model, arrays, threshold)

    if min_inliers is None:
        if not beats_chance(model, shuffled, best.errors, sampler, threshold):
            raise NoConsensusError(
                f"the best {family_name(family)} of {sampler.trials} trials has {inliers.sum()} "
                f"inliers among {len(inliers)}, which chance could give. Check the threshold, "
                f"raise max_trials, or pass min_inliers to decide for yourself"
            )
    elif inliers.sum() < min_inliers:
        raise NoConsensusError(
            f"the best {family_name(family)} of {sampler.trials} trials has {inliers.sum()} "
            f"inliers, and min_inliers is {min_inliers}"
        )
    steps = []
    for number, sample, leader in leaders if trace else []:
        step = solver.model(leader.guess)
        steps.append(Trial(number, order[sample], step, inlier_mask(step, arrays, threshold)))
    return Consensus(model, inliers, sampler.trials, tuple(steps))
