"""`ransac`: prepare the data, run the loop, refine its winner, and decide whether to believe it."""

import math
from contextlib import suppress
from typing import Generic

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices, Seed
from robustlib.consensus.chance import beats_chance
from robustlib.consensus.loop import search
from robustlib.consensus.refining import explore_around, noise_cutoff, polish
from robustlib.consensus.result import Consensus, Trial, inlier_mask
from robustlib.consensus.sampling import Sampler, kernel_seed
from robustlib.consensus.solvers import solver_for
from robustlib.errors import FitError, NoConsensusError
from robustlib.interrupts import interruptible
from robustlib.model import ModelFamily, ModelT, family_name

SUBSET = 8192  # rows: enough to find a model, though not to refine it fully
REPEATS = 32  # draws for each possible sample, after which none can have been missed
ADVICE = (
    "which chance could give. Check the threshold, raise max_trials, "
    "or pass min_inliers to decide for yourself"
)


class Attempt(Generic[ModelT]):
    """A finished search among some rows, which must come in random order."""

    def __init__(
        self,
        rows: Indices,
        family: ModelFamily[ModelT],
        data: tuple[Floats, ...],
        scores: Floats | None,
        sample_size: int,
        threshold: float,
        confidence: float,
        max_trials: int,
        rng: np.random.Generator,
    ) -> None:
        self.rows, self.data = rows, data
        shuffled = tuple(array.take(rows, axis=0) for array in data)
        scores = None if scores is None else scores[rows]
        self.sampler = Sampler(shuffled, scores, sample_size, threshold, rng)
        self.solver = solver_for(family, shuffled, self.sampler.votes, threshold)
        max_trials = min(max_trials, REPEATS * math.comb(self.sampler.group_count, sample_size))
        self.leaders = search(self.solver, self.sampler, confidence, max_trials)
        if not self.leaders:
            family.fit(*data)  # if the data as a whole are degenerate, this says how
            raise NoConsensusError(f"all {max_trials} samples were degenerate or had no inliers")
        best = self.leaders[-1].candidate
        if self.sampler.trials == max_trials:
            best = explore_around(self.solver, self.sampler, best)
        self.best = polish(self.solver, best, sample_size)
        self.model = self.solver.model(self.best.guess)

    def beats_chance(self) -> bool:
        """Tell whether the model has more inliers than luck would give."""
        return beats_chance(self.model, self.best.errors, self.solver, self.sampler)

    def refit_to_all_rows(self) -> None:
        """Give the model the precision that the other rows can add."""
        cutoff = noise_cutoff(self.best, self.sampler.sample_size)
        self.solver.extend_to(self.data)
        guess = self.solver.refit(self.solver.refit(self.best.guess, cutoff), cutoff)
        self.model = self.solver.model(guess)

    def trace(self) -> tuple[Trial[ModelT], ...]:
        """Return a step for each model that took the lead."""
        steps = []
        for number, sample, candidate in self.leaders:
            model = self.solver.model(candidate.guess)
            inliers = inlier_mask(model, self.data, self.solver.threshold)
            steps.append(Trial(number, self.rows[sample], model, inliers))
        return tuple(steps)


@np.errstate(all="ignore")  # a wild hypothesis may overflow; it then simply has no inliers
@interruptible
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
    max_trials = checks.limit("max_trials", max_trials)
    if min_inliers is not None:
        min_inliers = checks.limit("min_inliers", min_inliers)
    count, rng, threshold = len(arrays[0]), np.random.default_rng(rng), float(threshold)
    if scores is not None:
        scores = checks.shaped("scores", scores, count)
    job = family, arrays, scores, sample_size, threshold, confidence, max_trials, rng

    attempt = None
    if count > 2 * SUBSET:  # a model that stands out in large data stands out in a part of it
        with suppress(FitError):
            attempt = Attempt(rng.choice(count, SUBSET, replace=False), *job)
    if attempt is not None and attempt.beats_chance():
        attempt.refit_to_all_rows()
    else:
        attempt = Attempt(kernels.sampling.permutation(count, kernel_seed(rng)), *job)
        if min_inliers is None and not attempt.beats_chance():
            raise refusal(attempt, ADVICE)

    inliers = inlier_mask(attempt.model, arrays, threshold)
    if min_inliers is not None and np.count_nonzero(inliers) < min_inliers:
        raise refusal(attempt, f"but min_inliers is {min_inliers}")
    return Consensus(
        attempt.model, inliers, attempt.sampler.trials, attempt.trace() if trace else ()
    )


def refusal(attempt: Attempt[ModelT], reason: str) -> NoConsensusError:
    """Return the error that says what was found, and why it is not enough."""
    inliers = inlier_mask(attempt.model, attempt.data, attempt.solver.threshold)
    return NoConsensusError(
        f"the best {family_name(attempt.solver.family)} of {attempt.sampler.trials} trials has "
        f"{inliers.sum()} inliers among {len(inliers)}, {reason}"
    )
