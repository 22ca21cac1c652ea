"""A family of models bound to its data, so that the estimators need only say `fit(weights)`."""

from collections.abc import Callable
from typing import Any, Self, cast

import numpy as np

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.evidence import are_points
from robustlib.consensus.sampling import kernel_seed
from robustlib.errors import DegenerateError
from robustlib.model import ModelFamily, family_name
from robustlib.models.linear import Linear
from robustlib.robust.scale import rounding_floor

SEARCHED_ROWS = 4000
FAR = 1e150  # stands in for a residual that is not finite, as on a homography's horizon


class Problem:
    """Checked data, and the model's own `fit` and `residuals`."""

    def __init__(self, family: ModelFamily[Any], data: tuple[Floats, ...]) -> None:
        self.family, self.data, self.count = family, data, len(data[0])
        self.sample_size, self.floor = checks.sample_size(family, data), rounding_floor(data)
        self.is_geometric = are_points(data)

    def fit(self, weights: Floats) -> Any:
        """Fit all the rows."""
        if np.count_nonzero(weights) < self.sample_size:
            raise DegenerateError(
                f"under {self.sample_size} rows have any weight: "
                "the start is too far from the data, or the scale is too small"
            )
        return self._fit(self.data, weights)

    def fit_rows(self, rows: Indices) -> Any:
        """Fit some rows, with equal weights."""
        return self._fit(tuple(array[rows] for array in self.data), np.ones(len(rows)))

    def fit_from(self, model: Any) -> Callable[[Floats], Any]:
        """Return the function that refits a model, given weights. `fit` needs no start."""
        return self.fit

    def _fit(self, data: tuple[Floats, ...], weights: Floats) -> Any:
        try:
            return self.family.fit(*data, weights=weights)
        except (np.linalg.LinAlgError, ArithmeticError) as error:
            raise DegenerateError(f"{family_name(self.family)}.fit failed: {error}") from error

    def residuals(self, model: Any) -> Floats:
        """Return one finite residual a row."""
        residuals = checks.residuals(model, self.data)
        if np.isfinite(residuals @ residuals):
            return residuals
        return np.nan_to_num(residuals, nan=FAR).clip(-FAR, FAR)

    def draw(self, rng: np.random.Generator) -> Indices:
        """Return the rows of a minimal sample."""
        return rng.choice(self.count, self.sample_size, replace=False)

    def public(self, model: Any) -> Any:
        """Return a fitted model in the form that the caller expects."""
        return model

    def distinct_rows(self) -> Indices:
        """Return the rows that are separate pieces of evidence.

        Copies of a point, or matches to one spot, count once. A table may well repeat its rows,
        so only a heap is cut down that a wrong model could pass through at no cost.
        """
        keys = self.data[-1] if self.is_geometric else np.column_stack(self.data)
        everything = np.arange(self.count)
        keys = np.ascontiguousarray(keys.reshape(self.count, -1).T)
        groups, members, starts, _ = kernels.sampling.group_rows(keys, 0.0, everything)
        sizes = np.sort(np.diff(starts))[-self.sample_size :]
        if self.is_geometric and (self.sample_size > 1 or len(self.data) > 1):
            most = 1
        else:
            most = sizes[0] if sizes[-1] > self.count / 10 else self.count
        return np.sort(members[everything - starts[groups[members]] < most])

    def for_search(self, rng: np.random.Generator) -> Self:
        """Return the problem on its distinct rows, or on a random choice if they are many."""
        distinct = self._take(self.distinct_rows())
        if distinct.count <= SEARCHED_ROWS:
            return distinct
        samples = [distinct.draw(rng) for _ in range(20)]  # these hold a design's rare categories
        chosen = rng.choice(distinct.count, SEARCHED_ROWS, replace=False)
        return distinct._take(np.union1d(chosen, np.concatenate(samples)))

    def _take(self, rows: Indices) -> Self:
        if len(rows) < self.sample_size:
            raise DegenerateError(
                f"a sample needs {self.sample_size} distinct points, and there are {len(rows)}"
            )
        return type(self)(self.family, tuple(array.take(rows, axis=0) for array in self.data))


class LinearProblem(Problem):
    """`Linear` on bare coefficients, by compiled normal equations wherever those are accurate."""

    def __init__(self, family: ModelFamily[Any], data: tuple[Floats, ...]) -> None:
        super().__init__(family, data)
        self.columns = np.empty((self.sample_size + 1, self.count))
        self.columns[:-1], self.columns[-1] = data[0].T, data[1]

    def fit(self, weights: Floats) -> Any:
        coef = np.empty(self.sample_size)
        is_accurate = kernels.regression.reweighting.normal_fit(self.columns, weights, coef)
        return coef if is_accurate else super().fit(weights)

    def fit_rows(self, rows: Indices) -> Any:
        coef, columns = np.empty(self.sample_size), self.columns.take(rows, axis=1)
        is_accurate = kernels.regression.reweighting.normal_fit(columns, np.ones(len(rows)), coef)
        return coef if is_accurate else super().fit_rows(rows)

    def residuals(self, model: Any) -> Floats:
        if type(model) is Linear and len(model.coef) == self.sample_size:
            model = model.coef.copy()  # a read-only array would need a kernel of its own
        if isinstance(model, np.ndarray):
            residuals = np.empty(self.count)
            kernels.regression.reweighting.residuals(self.columns, model, residuals)
            return residuals
        return super().residuals(model)

    def draw(self, rng: np.random.Generator) -> Indices:
        rows = kernels.regression.reweighting.independent_rows(self.data[0], kernel_seed(rng))
        if len(rows) < self.sample_size:
            Linear.fit(*self.data)  # raises, and names the rank
        return rows

    def public(self, model: Any) -> Any:
        return Linear(model) if isinstance(model, np.ndarray) else model


def problem_for(family: ModelFamily[Any], data: tuple[Any, ...]) -> Problem:
    """Check the data, and bind them to the family."""
    is_linear = cast(object, family) is Linear  # a subclass may change the formulas
    return (LinearProblem if is_linear else Problem)(family, checks.data(family, data))
