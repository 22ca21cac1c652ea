"""A built-in shape or map on bare parameters, so that a search need not call its `fit`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats
from robustlib.consensus.sampling import kernel_seed
from robustlib.models.maps import Rigid
from robustlib.robust.problem import Problem
from robustlib.robust.scale import ROUNDING, median_point, middle_rank

# Among many rows, small samples are so often good that the leading few serve as well as all.
SMALL_SAMPLE, MANY_ROWS, FEW_FINALISTS = 4, 50, 5


class CompiledProblem:
    """A stand-in for a `Problem` during a search. Its models are a geometry's parameters."""

    def __init__(self, problem: Problem, geometry: str) -> None:
        self.family: Any = problem.family
        self.count, self.sample_size = problem.count, problem.sample_size
        self.loops = kernels.median_search.load(geometry)
        # A geometry takes the unit for a threshold. The smallest one lets it accept the most
        # samples, except that a rigid map refuses those which stretch by more than a few units.
        self.unit = problem.floor / (ROUNDING if self.family is Rigid else 1)
        self.origin = np.concatenate([median_point(points) for points in problem.data])
        self.columns = kernels.layout.as_columns(problem.data, self.origin, self.unit)

    def least_medians(self, trials: int, keep: int, rng: np.random.Generator) -> list[Floats]:
        """Do what `least_median.least_medians` does, on so many random samples."""
        if self.sample_size <= SMALL_SAMPLE and self.count >= MANY_ROWS:
            keep = FEW_FINALISTS
        samples, rows = np.empty((trials, self.sample_size), np.intp), np.arange(self.count + 1)
        kernels.sampling.draw_samples(rows[:-1], rows, np.array([kernel_seed(rng)]), samples)
        models, medians = np.empty((keep, self.loops.parameter_count)), np.full(keep, np.inf)
        rank = middle_rank(self.count, self.sample_size)
        self.loops.measure_samples(self.columns, samples, rank, models, medians)
        return [models[index] for index in medians.argsort() if medians[index] < np.inf]

    def residuals(self, model: Floats) -> Floats:
        """Return one finite distance a row. That of an ellipse is right to first order."""
        return self.loops.distances(model, self.columns, self.unit)

    def fit_from(self, model: Floats) -> Callable[[Floats], Floats]:
        """Return a stand-in for `fit(weights)`, which takes one step from its last model."""

        def step(weights: Floats) -> Floats:
            nonlocal model
            model = self.loops.weighted_step(model, self.columns, weights)
            return model

        return step

    def public(self, model: Floats) -> Any:
        """Return the model that has these parameters."""
        return self.family._from_local(model, self.origin, self.unit)
