"""The solver for any model class. It calls the class's own `fit` and `residuals`."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.evidence import are_matches
from robustlib.consensus.loop import Outcome, search
from robustlib.consensus.sampling import NO_MATCHES, Sampler
from robustlib.consensus.solver import Candidate
from robustlib.errors import FitError
from robustlib.model import Model, ModelFamily


class PlainSolver(NamedTuple):
    """A solver whose guesses are models."""

    family: ModelFamily[Any]
    data: tuple[Floats, ...]
    votes: Floats
    threshold: float

    def batch_size(self, trials: int) -> int:
        return max(8, 2 * (trials // 8))

    def best_of(self, samples: Indices, bar: float) -> tuple[int, Model | None, float, int]:
        models = {}
        for index, sample in enumerate(samples):
            with suppress(ValueError, ArithmeticError):  # the ways to say "degenerate"
                models[index] = self.family.fit(*(array[sample] for array in self.data))
        winner = -1
        for index, model in models.items():
            if (support := self.measure(model).support) > bar:
                winner, bar = index, support
        return winner, models.get(winner), bar, len(models)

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


class PlainSearch:
    """A search for any model. `compiled.CompiledSearch` has the same methods."""

    def __init__(
        self, family: ModelFamily[Any], data: tuple[Floats, ...], votes: Floats, threshold: float
    ) -> None:
        self.solver, self.matches = PlainSolver(family, data, votes, threshold), NO_MATCHES
        if are_matches(data):
            self.matches = np.array([column for points in data for column in points.T[:3]])

    def run(self, sampler: Sampler, confidence: float, max_trials: int) -> Outcome:
        """Run the loop."""
        return search(self.solver, sampler, confidence, max_trials)

    def solver_on(self, data: tuple[Floats, ...]) -> PlainSolver:
        """Return a solver that can refit a guess to other data."""
        return self.solver._replace(data=data)

    def model(self, guess: Any) -> Any:
        """Return the model that a guess stands for."""
        return guess

    def is_precise(self, guess: Any) -> bool:
        """Tell whether a guess's errors are known to be its model's, to many digits."""
        return False
