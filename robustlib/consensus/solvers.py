"""The search's view of a model: hypothesise, measure, refit.

There are two views. `PlainSolver` calls the model's own `fit` and `residuals`, and so works for
any class. `CompiledSolver` runs the kernels of a built-in model. Both work on *guesses*, whose
form is their own business. Errors are squared, and measured in thresholds: an inlier's is at
most 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Generic, NamedTuple

import numpy as np

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices
from robustlib.errors import FitError
from robustlib.model import ModelFamily, ModelT
from robustlib.models.circle import Circle
from robustlib.models.homography import Homography
from robustlib.models.hyperplanes import Line, Plane
from robustlib.models.maps import Affine, Similarity

GEOMETRIES: dict[tuple[object, int], str] = {  # by family and dimension
    (Line, 2): "line",
    (Plane, 3): "plane",
    (Circle, 2): "circle",
    (Similarity, 2): "similarity",
    (Affine, 2): "affine",
    (Homography, 2): "homography",
}
SINGLE_PRECISION_REACH = 1e4  # thresholds; float32 is good to a thousandth of one out to here


class Candidate(NamedTuple):
    """A guess, measured on all the data."""

    guess: Any
    errors: Floats
    support: float
    inlier_votes: float


class Solver(ABC, Generic[ModelT]):
    """One family of models on one data set, in which each row has a share of a vote."""

    def __init__(
        self, family: ModelFamily[ModelT], data: tuple[Floats, ...], votes: Floats, threshold: float
    ) -> None:
        self.family, self.data, self.votes, self.threshold = family, data, votes, threshold

    def measure(self, guess: Any) -> Candidate:
        """Score a guess."""
        errors = self.squared_errors(guess)
        return Candidate(guess, errors, *kernels.scoring.tally(errors, self.votes))

    def extend_to(self, data: tuple[Floats, ...]) -> None:
        """Take more data, for `refit` alone."""
        self.data = data

    @abstractmethod
    def batch_size(self, trials: int) -> int:
        """Return how many more samples are worth drawing at once, after so many trials."""

    @abstractmethod
    def best_of(self, samples: Indices, bar: float) -> tuple[int, Any, float]:
        """Return the index, guess and support of the best sample, or -1 if none beats `bar`."""

    @abstractmethod
    def count_solvable(self, samples: Indices) -> int:
        """Count the samples that are not degenerate."""

    @abstractmethod
    def squared_errors(self, guess: Any) -> Floats:
        """Return the squared error of every row."""

    @abstractmethod
    def refit(self, guess: Any, cutoff: float) -> Any:
        """Improve a guess on the rows within `cutoff`, giving the nearer ones more weight."""

    @abstractmethod
    def model(self, guess: Any) -> ModelT:
        """Return the model that a guess stands for."""


def solver_for(
    family: ModelFamily[ModelT], data: tuple[Floats, ...], votes: Floats, threshold: float
) -> Solver[ModelT]:
    """Choose the solver. A subclass may change its parent's formulas, so it gets no kernels."""
    compiled = isinstance(family, type) and (family, data[0].shape[-1]) in GEOMETRIES
    return (CompiledSolver if compiled else PlainSolver)(family, data, votes, threshold)


class PlainSolver(Solver[ModelT]):
    """A solver whose guesses are models."""

    def batch_size(self, trials: int) -> int:
        return max(8, 2 * (trials // 8))

    def best_of(self, samples: Indices, bar: float) -> tuple[int, ModelT | None, float]:
        winner, best = -1, None
        for index, model in self._hypotheses(samples):
            if (support := self.measure(model).support) > bar:
                winner, best, bar = index, model, support
        return winner, best, bar

    def count_solvable(self, samples: Indices) -> int:
        return sum(1 for _ in self._hypotheses(samples))

    def _hypotheses(self, samples: Indices) -> Iterator[tuple[int, ModelT]]:
        for index, sample in enumerate(samples):
            with suppress(ValueError, ArithmeticError):  # the ways to say "degenerate"
                yield index, self.family.fit(*(array[sample] for array in self.data))

    def squared_errors(self, guess: ModelT) -> Floats:
        return (checks.residuals(guess, self.data) / self.threshold) ** 2

    def refit(self, guess: ModelT, cutoff: float) -> ModelT:
        weights = kernels.scoring.tukey_weights(self.squared_errors(guess), cutoff)
        near = weights > 0
        if not near.any():
            return guess
        try:
            return self.family.fit(*(array[near] for array in self.data), weights=weights[near])
        except (FitError, np.linalg.LinAlgError, ArithmeticError):
            return guess

    def model(self, guess: ModelT) -> ModelT:
        return guess


class CompiledSolver(Solver[Any]):
    """A solver whose guesses are parameters for centred data, in units of the threshold."""

    family: Any

    def __init__(
        self, family: Any, data: tuple[Floats, ...], votes: Floats, threshold: float
    ) -> None:
        super().__init__(family, data, votes, threshold)
        self.loops = kernels.load(GEOMETRIES[family, data[0].shape[-1]])
        # The rows are shuffled, so the median of the first few is a centre that ignores wild ones.
        head = np.concatenate([array[:31] for array in data], axis=1)
        head.sort(axis=0)
        self.origin = head[len(head) // 2]
        self.columns = kernels.as_columns(data, self.origin, threshold)
        # Raw hypotheses are scored twice as fast in single precision, where that is enough.
        within_reach = np.abs(self.columns).max() < SINGLE_PRECISION_REACH
        rough: Any = np.float32 if within_reach else np.float64
        self.rough_data = self.columns.astype(rough, copy=False), votes.astype(rough, copy=False)

    def extend_to(self, data: tuple[Floats, ...]) -> None:
        self.columns = kernels.as_columns(data, self.origin, self.threshold)

    def batch_size(self, trials: int) -> int:
        return min(max(32, 4 * trials), 4096)

    def best_of(self, samples: Indices, bar: float) -> tuple[int, Floats, float]:
        return self.loops.best_hypothesis(*self.rough_data, samples, bar)

    def count_solvable(self, samples: Indices) -> int:
        return self.loops.count_solvable(self.rough_data[0], samples)

    def squared_errors(self, guess: Floats) -> Floats:
        return self.loops.squared_errors(guess, self.columns)

    def refit(self, guess: Floats, cutoff: float) -> Floats:
        return self.loops.reweighted_step(guess, self.columns, cutoff)

    def model(self, guess: Floats) -> Any:
        return self.family._from_local(guess, self.origin, self.threshold)
