"""The loops of a search with no threshold, compiled for each of the `geometries`."""

import math
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels import geometries
from robustlib.kernels.compiling import Function, formula, kernel
from robustlib.kernels.medians import select

FAR = 1e300  # stands in for a squared error that is not finite


class MedianLoops(NamedTuple):
    """The kernels of one geometry."""

    parameter_count: int
    measure_samples: Callable[[Floats, Indices, int, Floats, Floats], None]
    distances: Callable[[Floats, Floats, float], Floats]
    weighted_step: Callable[[Floats, Floats, Floats], Floats]


@formula
def challenge(errors: Floats, rank: int, model: Floats, finalists: Floats, medians: Floats) -> None:
    """Let a model replace the worst finalist, if its error of that rank is less.

    Most models fail, and counting shows that far sooner than a median would.
    """
    worst, closer = 0, 0
    for i in range(len(medians)):
        worst = i if medians[i] > medians[worst] else worst
    for row in range(len(errors)):
        closer += errors[row] < min(medians[worst], FAR)
    if closer > rank:
        medians[worst] = select(errors, rank)
        for i in range(len(model)):
            finalists[worst, i] = model[i]


@cache
def load(name: str) -> MedianLoops:
    """Return the kernels, with the formulas of the geometry of that name compiled into them."""
    geometry = import_module(f"{geometries.__name__}.{name}")

    def specialised(function: Function) -> Function:
        return kernel(function, variant=name)

    @specialised
    def measure_samples(
        columns: Floats, samples: Indices, rank: int, finalists: Floats, medians: Floats
    ) -> None:
        """Fit each sample, and let it `challenge` the finalists."""
        model, errors = np.empty(geometry.PARAMETER_COUNT), np.empty(columns.shape[1])
        for index in range(len(samples)):
            model[0] = np.nan
            geometry.solve(columns, samples[index], model)
            if math.isfinite(model[0]):  # even a flat sample may do: its median will tell
                for row in range(len(errors)):
                    error = geometry.squared_error(model, columns, row)
                    errors[row] = error if error < FAR else FAR
                challenge(errors, rank, model, finalists, medians)

    @specialised
    def distances(model: Floats, columns: Floats, unit: float) -> Floats:
        """Return a finite distance for every row, in the units of the data."""
        found = np.empty(columns.shape[1])
        for row in range(len(found)):
            error = geometry.squared_error(model, columns, row)
            found[row] = unit * math.sqrt(error if error < FAR else FAR)
        return found

    @specialised
    def weighted_step(model: Floats, columns: Floats, weights: Floats) -> Floats:
        """Take one Gauss-Newton step, or none if the rows that have weight do not determine it."""
        rows, kept, count = np.empty(len(weights), np.uintp), np.empty(len(weights)), 0
        for row in range(len(weights)):
            rows[np.uintp(count)], kept[np.uintp(count)] = row, weights[row]
            count += weights[row] > 0
        near = np.empty((len(columns), count))
        for column in range(len(columns)):
            for i in range(count):
                near[column, i] = columns[column, rows[i]]
        stepped: Floats = geometry.step(model, geometry.normal_equations(model, near, kept[:count]))
        for value in stepped:
            if not math.isfinite(value):
                return model
        return stepped

    return MedianLoops(geometry.PARAMETER_COUNT, measure_samples, distances, weighted_step)
