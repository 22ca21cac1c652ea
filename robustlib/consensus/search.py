"""`ransac`: prepare the data, run the loop, refine its winner, and decide whether to believe it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Mask, Seed
from robustlib.consensus import plain
from robustlib.consensus.attempt import Attempt, Job
from robustlib.consensus.chance import beats_chance
from robustlib.consensus.result import Consensus, inlier_mask
from robustlib.consensus.sampling import kernel_seed
from robustlib.errors import FitError, NoConsensusError
from robustlib.interrupts import interruptible
from robustlib.model import ModelFamily, ModelT, family_name
from robustlib.models.geometries import geometry_of

SUBSET = 8192  # rows: enough to find a model, though not to refine it fully
ADVICE = (
    "which chance could give. Check the threshold, raise max_trials, "
    "or pass min_inliers to decide for yourself"
)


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
    count, threshold = len(arrays[0]), float(threshold)
    if scores is not None:
        scores = checks.shaped("scores", scores, count)
    settings = sample_size, threshold, float(confidence), max_trials, kernel_seed(rng)
    job = Job(family, arrays, scores, *settings)

    # A model that stands out in large data stands out in a part of it.
    if count > 2 * SUBSET and (attempt := convincing_part(job)):
        model = attempt.refitted_to_all_rows()
        inliers = inlier_mask(model, arrays, threshold)
    else:
        attempt = attempt_on(job, count)
        model = attempt.model()
        inliers = attempt.inliers(model)
        if min_inliers is None and not beats_chance(attempt, model):
            raise refusal(attempt, inliers, ADVICE)
    if min_inliers is not None and np.count_nonzero(inliers) < min_inliers:
        raise refusal(attempt, inliers, f"but min_inliers is {min_inliers}")
    return Consensus(model, inliers, attempt.trials, attempt.trace() if trace else ())


def attempt_on(job: Job[ModelT], size: int) -> Attempt[ModelT]:
    """Search among so many random rows, with kernels if the family has them."""
    rows = kernels.sampling.random_rows(len(job.data[0]), size, job.seed)
    if geometry := geometry_of(job.family, job.data):
        return compiled_attempt()(job, rows, geometry)
    return plain.attempt_on(job, rows)


@cache
def compiled_attempt() -> Callable[..., Attempt[Any]]:
    """Import the compiled search, and with it numba, when it is first needed."""
    from robustlib.consensus import compiled

    return compiled.attempt_on


def convincing_part(job: Job[ModelT]) -> Attempt[ModelT] | None:
    """Return a search among `SUBSET` of the rows, if it finds a model that beats chance."""
    with suppress(FitError):
        attempt = attempt_on(job, SUBSET)
        if beats_chance(attempt, attempt.model()):
            return attempt
    return None


def refusal(attempt: Attempt[ModelT], inliers: Mask, reason: str) -> NoConsensusError:
    """Return the error that says what was found, and why it is not enough."""
    return NoConsensusError(
        f"the best {family_name(attempt.job.family)} of {attempt.trials} trials has "
        f"{inliers.sum()} inliers among {len(inliers)}, {reason}"
    )
