"""One search among some rows: setting it up, and reading off what it found."""

import math
from functools import cache
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

import numpy as np

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices, Mask
from robustlib.consensus.evidence import Groups, group_repeats
from robustlib.consensus.loop import Leader
from robustlib.consensus.plain import PlainSearch
from robustlib.consensus.refining import noise_cutoff, settle
from robustlib.consensus.result import Trial, inlier_mask
from robustlib.consensus.sampling import Sampler
from robustlib.errors import NoConsensusError
from robustlib.model import ModelFamily, ModelT
from robustlib.models.geometries import geometry_of

if TYPE_CHECKING:
    from robustlib.consensus.compiled import CompiledSearch

REPEATS = 32  # draws for each possible sample, after which none can have been missed


class Job(NamedTuple, Generic[ModelT]):
    """The arguments of `ransac`, checked."""

    family: ModelFamily[ModelT]
    data: tuple[Floats, ...]
    scores: Floats | None
    sample_size: int
    threshold: float
    confidence: float
    max_trials: int
    seed: int


class Attempt(NamedTuple, Generic[ModelT]):
    """A finished search. Its `data`, `groups` and errors follow the order of its `rows`."""

    job: Job[ModelT]
    rows: Indices
    data: tuple[Floats, ...]
    groups: Groups
    search: "PlainSearch | CompiledSearch"
    leaders: list[Leader]
    guess_errors: Floats
    trials: int
    model: ModelT
    is_precise: bool  # whether `guess_errors` can stand in for the model's residuals

    def errors(self) -> Floats:
        """Return the model's squared errors, in thresholds."""
        if self.is_precise:
            return self.guess_errors
        return (checks.residuals(self.model, self.data) / self.job.threshold) ** 2

    def inliers(self) -> Mask:
        """Return the model's mask. Its residuals decide, wherever rounding could matter."""
        if self.is_precise:
            inliers, close_calls = kernels.scoring.unshuffled_inliers(self.errors(), self.rows)
            if not close_calls:
                return inliers
        return inlier_mask(self.model, self.job.data, self.job.threshold)

    def refitted_to_all_rows(self) -> ModelT:
        """Return the model with the precision that the other rows can add."""
        (*_, guess), solver = self.leaders[-1], self.search.solver_on(self.job.data)
        cutoff = noise_cutoff(self.guess_errors, self.job.sample_size)
        model: ModelT = self.search.model(settle(solver, guess, cutoff))
        return model

    def trace(self) -> tuple[Trial[ModelT], ...]:
        """Return a step for each model that took the lead."""
        steps = []
        for number, sample, guess in self.leaders:
            model = self.search.model(guess)
            inliers = inlier_mask(model, self.job.data, self.job.threshold)
            steps.append(Trial(number, self.rows[sample], model, inliers))
        return tuple(steps)


def attempt_on(size: int, job: Job[ModelT]) -> Attempt[ModelT]:
    """Search among so many random rows."""
    rows = kernels.sampling.random_rows(len(job.data[0]), size, job.seed)
    data = tuple([array.take(rows, axis=0) for array in job.data])
    scores = None if job.scores is None else job.scores.take(rows)
    groups = group_repeats(data, scores, job.sample_size, job.threshold)
    search = search_for(job.family, data, groups.votes, job.threshold)

    guided, seed = np.zeros(len(groups.starts), np.intp), np.array([job.seed])
    sampler = Sampler(
        job.sample_size,
        groups.members,
        groups.starts,
        scores is not None,
        search.matches,
        guided,
        seed,
    )
    max_trials = min(job.max_trials, REPEATS * math.comb(len(groups.starts) - 1, job.sample_size))
    leaders, errors, trials = search.run(sampler, job.confidence, max_trials)
    if not leaders:
        job.family.fit(*job.data)  # if the data as a whole are degenerate, this says how
        raise NoConsensusError(f"all {trials} samples were degenerate or had no inliers")
    _, _, guess = leaders[-1]
    model, is_precise = search.model(guess), search.is_precise(guess)
    return Attempt(job, rows, data, groups, search, leaders, errors, trials, model, is_precise)


def search_for(
    family: ModelFamily[Any], data: tuple[Floats, ...], votes: Floats, threshold: float
) -> "PlainSearch | CompiledSearch":
    """Choose the compiled search, if the family has one."""
    if geometry := geometry_of(family, data):
        return compiled_search_class()(family, data, votes, threshold, geometry)
    return PlainSearch(family, data, votes, threshold)


@cache
def compiled_search_class() -> "type[CompiledSearch]":
    """Import the compiled search, and with it numba, when it is first needed."""
    from robustlib.consensus.compiled import CompiledSearch

    return CompiledSearch
