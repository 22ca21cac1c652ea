"""The solver for the built-in models, and the search compiled around it.

Its guesses are a geometry's parameters, for data that are centred and measured in thresholds.
"""

import math
from typing import Any, NamedTuple

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.loop import Outcome, search
from robustlib.consensus.sampling import NO_MATCHES, Sampler
from robustlib.consensus.solver import Candidate
from robustlib.kernels import layout, scoring
from robustlib.kernels.consensus import linking
from robustlib.kernels.consensus.addresses import Addresses, addresses_of
from robustlib.kernels.loops import Loops

LONGEST_COMPILED_SEARCH = 1e9  # rows times trials: under a second, as it cannot be interrupted
NEAR, TAME = 1e5, 1e9  # an origin, in thresholds, and a parameter, that leave many good digits


@kernels.portable
class CompiledSolver(NamedTuple):
    """A solver that runs a geometry's loops."""

    loops: Loops | Addresses
    columns: Floats
    votes: Floats
    rough: Floats  # see `layout.in_single_precision`

    def batch_size(self, trials: int) -> int:
        return min(max(8, 3 * trials), 1024)

    def best_of(self, samples: Indices, bar: float) -> tuple[int, Floats, float, int]:
        return self.loops.best_hypothesis(self.columns, self.votes, self.rough, samples, bar)

    def measure(self, guess: Floats) -> Candidate:
        errors = self.loops.squared_errors(guess, self.columns)
        support, inlier_votes = scoring.tally(errors, self.votes)
        return Candidate(guess, errors, support, inlier_votes)

    def refit(self, guess: Floats, cutoff: float, enough: int) -> Floats:
        return self.loops.reweighted_step(guess, self.columns, cutoff, enough)


@linking.portable_kernel
def compiled_search(
    loops: Any, data: Any, sampler: Any, confidence: float, max_trials: int
) -> Outcome:
    """Run `search` on the fields of its named tuples, which numba takes in faster when unnamed."""
    solver = CompiledSolver(Addresses(*loops), *data)
    return search(solver, Sampler(*sampler), confidence, max_trials)


class CompiledSearch:
    """A search for a built-in model. `plain.PlainSearch` describes its methods."""

    def __init__(
        self, family: Any, data: tuple[Floats, ...], votes: Floats, threshold: float, geometry: str
    ) -> None:
        self.family, self.threshold, self.geometry = family, threshold, geometry
        self.origin = layout.middle(data)
        columns = layout.as_columns(data, self.origin, threshold)
        rough = layout.in_single_precision(columns, votes)
        self.solver = CompiledSolver(kernels.load(geometry), columns, votes, rough)
        self.matches = columns if len(data) > 1 else NO_MATCHES

    def run(self, sampler: Sampler, confidence: float, max_trials: int) -> Outcome:
        solver = self.solver
        if max(len(solver.votes), 200) * max_trials > LONGEST_COMPILED_SEARCH:
            return search(solver, sampler, confidence, max_trials)
        loops = addresses_of(solver.loops)
        return compiled_search(loops, solver[1:], sampler[:], confidence, max_trials)

    def solver_on(self, data: tuple[Floats, ...]) -> CompiledSolver:
        return self.solver._replace(columns=layout.as_columns(data, self.origin, self.threshold))

    def model(self, guess: Floats) -> Any:
        return self.family._from_local(guess, self.origin, self.threshold)

    def is_precise(self, guess: Floats) -> bool:
        return (
            self.geometry != "ellipse"  # its kernel measures distances to first order
            and self.solver.rough.size > 0
            and math.hypot(*self.origin.tolist()) < NEAR * self.threshold
            and math.hypot(*guess.tolist()) < TAME
        )
