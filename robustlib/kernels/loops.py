"""The loops over the data, written once and compiled for each of the `geometries`."""

from collections.abc import Callable
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.algebra import LEAST_DAMPING, ZERO, damped_step
from robustlib.kernels.compiling import Function, formula, kernel
from robustlib.kernels.scoring import closeness, tukey_weight

BLOCK = 128  # rows scored between two chances to abandon a hypothesis
CHUNK = 256  # rows weighed at once
BATCH = 512  # rows refitted at once, so that they stay in the cache
MAX_STEPS = 200

Best = tuple[int, Floats, float, int]


class Loops(NamedTuple):
    """The kernels of one geometry."""

    best_hypothesis: Callable[[Floats, Floats, Floats, Indices, float], Best]
    squared_errors: Callable[[Floats, Floats], Floats]
    reweighted_step: Callable[[Floats, Floats, float, int], Floats]
    least_squares: Callable[[Floats, Floats, Floats], Floats]


@formula
def support(geometry: Any, parameters: Floats, columns: Floats, votes: Floats, bar: float) -> float:
    """Return a hypothesis's support, or less if it has no hope of beating `bar`.

    The rows must be in random order. Then a hypothesis that is far behind the leader after some of
    them will not catch up, and is abandoned (Capel, 2005).
    """
    total, count = ZERO, len(votes)
    for start in range(0, count, BLOCK):
        stop = min(start + BLOCK, count)
        for row in range(np.uintp(start), np.uintp(stop)):  # unsigned, to vectorise
            total += votes[row] * closeness(geometry.squared_error(parameters, columns, row))
        expected = bar * stop / count
        if total < expected and (expected - total) ** 2 >= 4 * expected:
            break
    return float(total)


def specialise(geometry: ModuleType) -> Loops:
    """Return the kernels, with the geometry's formulas compiled into them."""

    def specialised(function: Function) -> Function:
        return kernel(function, variant=geometry.__name__.rpartition(".")[2])

    @specialised
    def best_hypothesis(
        columns: Floats, votes: Floats, rough: Floats, samples: Indices, bar: float
    ) -> Best:
        """Do what `Solver.best_of` says, scoring on the `rough` data if there are any."""
        winner, solvable, size = -1, 0, geometry.PARAMETER_COUNT
        best, parameters, rounded = np.zeros(size), np.empty(size), np.empty(size, np.float32)
        rough_votes = rough[-1]
        for index in range(len(samples)):
            if not geometry.solve(columns, samples[index], parameters):
                continue
            solvable += 1
            for i in range(size):
                rounded[i] = parameters[i]
            if len(rough_votes):
                total = support(geometry, rounded, rough, rough_votes, bar)
            else:
                total = support(geometry, parameters, columns, votes, bar)
            if total > bar:
                winner, bar = index, total
                for i in range(size):
                    best[i] = parameters[i]
        return winner, best, bar, solvable

    @specialised
    def squared_errors(parameters: Floats, columns: Floats) -> Floats:
        """Return the squared error of every row."""
        errors = np.empty(columns.shape[1])
        for row in range(len(errors)):
            errors[row] = geometry.squared_error(parameters, columns, row)
        return errors

    @specialised
    def reweighted_step(parameters: Floats, columns: Floats, cutoff: float, enough: int) -> Floats:
        """Take one Gauss-Newton step on `enough` rows within `cutoff`, with Tukey's weights."""
        system = np.zeros((len(parameters), len(parameters) + 1))
        weights, near = np.empty(BATCH + CHUNK), np.empty(BATCH + CHUNK, np.uintp)
        count, end = 0, columns.shape[1]
        for start in range(0, end, CHUNK):
            size, first = min(CHUNK, end - start), count
            for i in range(size):
                error = geometry.squared_error(parameters, columns, np.uintp(start + i))
                weights[np.uintp(first + i)] = tukey_weight(error, cutoff)
            for i in range(size):  # pack the rows that have weight, with no branch to mispredict
                weight = weights[np.uintp(first + i)]
                near[np.uintp(count)], weights[np.uintp(count)] = start + i, weight
                count += weight > 0
            if count < min(enough, BATCH) and start + size < end:
                continue
            near_columns = np.empty((len(columns), count))
            for column in range(len(columns)):
                for i in range(count):
                    near_columns[column, i] = columns[column, near[i]]
            part = geometry.normal_equations(parameters, near_columns, weights[:count])
            for i in range(len(system)):
                for j in range(len(system) + 1):
                    system[i, j] += part[i, j]
            enough, count = enough - count, 0
            if enough <= 0:
                break
        stepped: Floats = geometry.step(parameters, system)
        return stepped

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

    return Loops(best_hypothesis, squared_errors, reweighted_step, least_squares)
