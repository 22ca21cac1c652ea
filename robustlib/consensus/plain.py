"""The search for any model class. It calls the class's own `fit` and `residuals`."""

from typing import Any, NamedTuple

import numpy as np

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.attempt import Attempt, Job
from robustlib.consensus.evidence import are_points, group_repeats
from robustlib.consensus.loop import search
from robustlib.consensus.luck import Odds
from robustlib.consensus.sampling import sampler_for
from robustlib.consensus.solver import Candidate
from robustlib.errors import FitError
from robustlib.model import Model, ModelFamily, ModelT


class PlainSolver(NamedTuple):
    """A solver whose guesses are models."""

    family: ModelFamily[Any]
    data: tuple[Floats, ...]
    votes: Floats
    threshold: float

    def batch_size(self, trials: int) -> int:
        return max(8, 2 * (trials // 8))

    def best_of(self, samples: Indices, bar: float) -> tuple[int, Model | None, float, int]:
        winner, best, solvable = -1, None, 0
        for index, sample in enumerate(samples):
            try:
                model = self.family.fit(*(array[sample] for array in self.data))
            except (ValueError, ArithmeticError):  # the ways to say "degenerate"
                continue
            solvable += 1
            if (support := self.measure(model).support) > bar:
                winner, best, bar = index, model, support
        return winner, best, bar, solvable

    def measure(self, guess: Model) -> Candidate:
        errors = self.squared_errors(guess)
        return Candidate(guess, errors, *kernels.scoring.tally(errors, self.votes))

    def refit(self, guess: Model, cutoff: float, enough: int) -> Any:
        weights = kernels.scoring.tukey_weights(self.squared_errors(guess), cutoff)
        near = weights.nonzero()[0][:enough]
        if len(near) == 0:
            return guess
        try:
            return self.family.fit(*(array[near] for array in self.data), weights=weights[near])
        except (FitError, np.linalg.LinAlgError, ArithmeticError):
            return guess

    def squared_errors(self, guess: Model) -> Floats:
        """Return the squared error of every row."""
        return (checks.residuals(guess, self.data) / self.threshold) ** 2


class PlainFrame:
    """The frame in which a guess is its own model."""

    def model(self, job: Job[Any], guess: Any) -> Any:
        return guess

    def solver(self, job: Job[Any]) -> PlainSolver:
        return PlainSolver(job.family, job.data, np.ones(len(job.data[0])), job.threshold)


def attempt_on(job: Job[ModelT], rows: Indices) -> Attempt[ModelT]:
    """Search among these rows, which must come in random order."""
    data, size, no_columns = job.data_of(rows), job.sample_size, np.empty((0, len(rows)))
    points = data[-1].T.copy() if are_points(data) else no_columns
    paired = len(data) > 1 and are_points(data)
    matches = np.array([axis for end in data for axis in end.T[:3]]) if paired else no_columns
    groups = group_repeats(points, job.threshold if paired else 0.0, job.ranking_of(rows), size)

    solver = PlainSolver(job.family, data, groups.votes, job.threshold)
    sampler = sampler_for(groups, size, job.scores is not None, matches, job.seed)
    found = search(solver, sampler, job.confidence, job.max_trials)
    odds = Odds(groups.of_row, len(groups.starts) - 1, size, paired)
    return Attempt(job, rows, PlainFrame(), odds, *found, is_precise=False, is_obvious=False)
