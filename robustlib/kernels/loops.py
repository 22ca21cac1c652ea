"""The loops over the data, written once and compiled for each geometry.

A geometry module has `PARAMETER_COUNT` and three functions: `solve` fits a minimal sample,
`squared_error` measures one row, and `normal_equations` linearises a weighted fit.
"""

from collections.abc import Callable
from types import ModuleType
from typing import NamedTuple

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import ZERO, damped_step
from robustlib.kernels.compiling import Function, kernel
from robustlib.kernels.scoring import closeness, tukey_weight

BLOCK = 128  # rows scored between two chances to abandon a hypothesis
CHUNK = 2048  # rows refitted at once, so that they stay in the cache
LEAST_DAMPING = 1e-12  # enough to fix a model's free scale
MAX_STEPS = 200


class Loops(NamedTuple):
    """The kernels of one geometry."""

    squared_errors: Callable[[Floats, Floats], Floats]
    best_hypothesis: Callable[[Floats, Floats, Indices, float], tuple[int, Floats, float]]
    count_solvable: Callable[[Floats, Indices], int]
    reweighted_step: Callable[[Floats, Floats, float], Floats]
    least_squares: Callable[[Floats, Floats, Floats], Floats]


def specialise(geometry: ModuleType) -> Loops:
    """Return the kernels, with the geometry's formulas compiled into them."""

    def specialised(function: Function) -> Function:
        return kernel(function, variant=geometry.__name__.rpartition(".")[2])

    @specialised
    def squared_errors(parameters: Floats, columns: Floats) -> Floats:
        """Return the squared error of every row."""
        errors = np.empty(columns.shape[1])
        for row in range(len(errors)):
            errors[row] = geometry.squared_error(parameters, columns, row)
        return errors

    @specialised
    def best_hypothesis(
        columns: Floats, votes: Floats, samples: Indices, bar: float
    ) -> tuple[int, Floats, float]:
        """Return the index, parameters and support of the best sample, or -1 if none beats `bar`.

        The rows must be in random order. Then a hypothesis that is far behind the leader after
        some of them will not catch up, and is abandoned (Capel, 2005).
        """
        winner, count = -1, len(votes)
        best = np.zeros(geometry.PARAMETER_COUNT)
        parameters = np.zeros(geometry.PARAMETER_COUNT, columns.dtype)
        for index in range(len(samples)):
            if not geometry.solve(columns, samples[index], parameters):
                continue
            total = ZERO
            for start in range(0, count, BLOCK):
                stop = min(start + BLOCK, count)
                for row in range(np.uintp(start), np.uintp(stop)):  # unsigned, to vectorise
                    error = geometry.squared_error(parameters, columns, row)
                    total += votes[row] * closeness(error)
                expected = bar * stop / count
                if total < expected and (expected - total) ** 2 > 4 * expected:
                    break
            if total > bar:
                winner, bar = index, float(total)
                for i in range(len(best)):
                    best[i] = parameters[i]
        return winner, best, bar

    @specialised
    def count_solvable(columns: Floats, samples: Indices) -> int:
        """Count the samples that are not degenerate."""
        count, parameters = 0, np.zeros(geometry.PARAMETER_COUNT, columns.dtype)
        for index in range(len(samples)):
            count += geometry.solve(columns, samples[index], parameters)
        return count

    @specialised
    def reweighted_step(parameters: Floats, columns: Floats, cutoff: float) -> Floats:
        """Take one Gauss-Newton step on the rows within `cutoff`, with Tukey's weights."""
        system = np.zeros((len(parameters), len(parameters) + 1))
        weights, near = np.empty(CHUNK), np.empty(CHUNK, np.uintp)
        for start in range(0, columns.shape[1], CHUNK):
            size, count = min(CHUNK, columns.shape[1] - start), 0
            for i in range(size):
                error = geometry.squared_error(parameters, columns, np.uintp(start + i))
                weights[i] = tukey_weight(error, cutoff)
            for i in range(size):  # pack the rows that have weight, with no branch to mispredict
                weight = weights[i]
                near[np.uintp(count)], weights[np.uintp(count)] = start + i, weight
                count += weight > 0
            near_columns = np.empty((len(columns), count))
            for column in range(len(columns)):
                for i in range(count):
                    near_columns[column, i] = columns[column, near[i]]
            part = geometry.normal_equations(parameters, near_columns, weights[:count])
            for i in range(len(system)):
                for j in range(len(system) + 1):
                    system[i, j] += part[i, j]
        return damped_step(parameters, system, LEAST_DAMPING)

    @specialised
    def least_squares(parameters: Floats, columns: Floats, weights: Floats) -> Floats:
        """Descend to the least weighted sum of squared errors, by Levenberg-Marquardt."""
        best, lowest, damping = parameters, np.inf, 1e-6
        for _ in range(MAX_STEPS):
            cost = 0.0
            for row in range(len(weights)):
                cost += weights[row] * geometry.squared_error(parameters, columns, row)
            if abs(cost - lowest) <= 1e-13 * cost or damping > 1e6:
                break
            if cost < lowest:
                best, lowest, damping = parameters, cost, max(damping / 10, LEAST_DAMPING)
            else:
                damping *= 10
            system = geometry.normal_equations(best, columns, weights)
            parameters = damped_step(best, system, damping)
        return best

    return Loops(squared_errors, best_hypothesis, count_solvable, reweighted_step, least_squares)
