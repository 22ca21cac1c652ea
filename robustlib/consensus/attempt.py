"""One search among some rows: what it was asked, and what it found."""

from typing import Any, Generic, NamedTuple, Protocol

import numpy as np

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices, Mask
from robustlib.consensus.loop import Leader
from robustlib.consensus.luck import Odds
from robustlib.consensus.refining import noise_cutoff, settle
from robustlib.consensus.result import Trial, inlier_mask
from robustlib.consensus.solver import Solver
from robustlib.errors import DegenerateError, NoConsensusError
from robustlib.model import ModelFamily, ModelT

UNRANKED = np.empty(0, np.intp)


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

    def data_of(self, rows: Indices) -> tuple[Floats, ...]:
        """Return these rows of each array."""
        return tuple(array.take(rows, axis=0) for array in self.data)

    def ranking_of(self, rows: Indices) -> Indices:
        """Return the places in `rows` from the best score to the worst, if there are scores."""
        return UNRANKED if self.scores is None else self.scores.take(rows).argsort()


class Frame(Protocol):
    """What the guesses of a search mean."""

    def model(self, job: Job[Any], guess: Any) -> Any:
        """Return the model that a guess stands for."""

    def solver(self, job: Job[Any]) -> Solver:
        """Return a solver that can refit a guess to all of the job's rows."""


class Attempt(NamedTuple, Generic[ModelT]):
    """A finished search. Its errors and samples follow the order of its `rows`, which is random."""

    job: Job[ModelT]
    rows: Indices
    frame: Frame
    odds: Odds
    leaders: list[Leader]
    guess_errors: Floats
    trials: int
    is_precise: bool  # whether `guess_errors` can stand in for the model's residuals
    is_obvious: bool  # whether they show, at a glance, that it is no luck

    def model(self) -> ModelT:
        """Return the best model, or raise if no sample gave one."""
        if self.leaders:
            model: ModelT = self.frame.model(self.job, self.leaders[-1][2])
            return model
        if self.odds.group_count < (size := self.job.sample_size):
            raise DegenerateError(
                f"a sample needs {size} distinct points, and there are {self.odds.group_count}"
            )
        self.job.family.fit(*self.job.data)  # if the data as a whole are degenerate, this says how
        raise NoConsensusError(f"all {self.trials} samples were degenerate or had no inliers")

    def errors(self, model: ModelT) -> Floats:
        """Return the best model's squared errors, in thresholds."""
        if self.is_precise:
            return self.guess_errors
        return (checks.residuals(model, self.job.data_of(self.rows)) / self.job.threshold) ** 2

    def inliers(self, model: ModelT) -> Mask:
        """Return the best model's mask. Its residuals decide, wherever rounding could matter."""
        if self.is_precise:
            inliers, close_calls = kernels.scoring.unshuffled_inliers(self.guess_errors, self.rows)
            if not close_calls:
                return inliers
        return inlier_mask(model, self.job.data, self.job.threshold)

    def refitted_to_all_rows(self) -> ModelT:
        """Return the best model, with the precision that the other rows can add."""
        cutoff = noise_cutoff(self.guess_errors, self.job.sample_size)
        guess = settle(self.frame.solver(self.job), self.leaders[-1][2], cutoff)
        model: ModelT = self.frame.model(self.job, guess)
        return model

    def trace(self) -> tuple[Trial[ModelT], ...]:
        """Return a step for each model that took the lead."""
        steps = []
        for number, sample, guess in self.leaders:
            model = self.frame.model(self.job, guess)
            inliers = inlier_mask(model, self.job.data, self.job.threshold)
            steps.append(Trial(number, self.rows[sample], model, inliers))
        return tuple(steps)
