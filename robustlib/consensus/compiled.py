"""The search for a built-in model, compiled as a whole.

Its guesses are a geometry's parameters, for data that are centred and measured in thresholds.
"""

from typing import Any, NamedTuple, cast

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.attempt import Attempt, Job
from robustlib.consensus.evidence import group_repeats
from robustlib.consensus.loop import search
from robustlib.consensus.luck import Odds
from robustlib.consensus.sampling import sampler_for
from robustlib.consensus.solver import Candidate
from robustlib.kernels import layout, scoring
from robustlib.kernels.consensus import linking
from robustlib.kernels.consensus.addresses import Addresses, addresses_of
from robustlib.kernels.loops import Loops
from robustlib.model import ModelT

Settings = tuple[int, float, float, int, int]  # the last five fields of a `Job`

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


class LocalFrame(NamedTuple):
    """The frame in which guesses are a geometry's parameters, about an origin."""

    loops: Loops
    origin: Floats

    def model(self, job: Job[Any], guess: Floats) -> Any:
        return cast(Any, job.family)._from_local(guess, self.origin, job.threshold)

    def solver(self, job: Job[Any]) -> CompiledSolver:
        columns = layout.as_columns(job.data, self.origin, job.threshold)
        return CompiledSolver(self.loops, columns, votes=columns[:0, 0], rough=columns[:0])


@kernels.portable
def lay_out_and_search(
    loops: Loops | Addresses, columns: Floats, paired: bool, ranking: Indices, settings: Settings
) -> Any:
    """Search shuffled columns, which are overwritten. Return the makings of an `Attempt`."""
    size, threshold, confidence, max_trials, seed = settings
    points, matches = (columns[len(columns) // 2 :], columns) if paired else (columns, columns[:0])
    groups = group_repeats(points, threshold if paired else 0.0, ranking, size)
    origin = layout.localise(columns, threshold)

    rough = layout.in_single_precision(columns, groups.votes)
    solver = CompiledSolver(loops, columns, groups.votes, rough)
    sampler = sampler_for(groups, size, len(ranking) > 0, matches, seed)
    leaders, errors, trials = search(solver, sampler, confidence, max_trials)

    odds = Odds(groups.of_row, len(groups.starts) - 1, size, paired)
    is_precise = (
        len(leaders) > 0
        and rough.size > 0
        and layout.is_within(origin, NEAR * threshold)
        and layout.is_within(leaders[-1][2], TAME)
    )
    is_obvious = is_precise and odds.is_obvious(errors)
    return origin, odds.groups, odds.group_count, leaders, errors, trials, is_precise, is_obvious


@linking.portable_kernel
def compiled_search(
    addresses: Any, columns: Floats, paired: bool, ranking: Indices, settings: Settings
) -> Any:
    """Run `lay_out_and_search` as one kernel."""
    return lay_out_and_search(Addresses(*addresses), columns, paired, ranking, settings)


def attempt_on(job: Job[ModelT], rows: Indices, geometry: str) -> Attempt[ModelT]:
    """Search among these rows, which must come in random order."""
    loops, paired = kernels.load(geometry), len(job.data) > 1
    task = layout.gather(job.data, rows), paired, job.ranking_of(rows), job[3:]
    if max(len(rows), 200) * job.max_trials <= LONGEST_COMPILED_SEARCH:
        found = compiled_search(addresses_of(loops), *task)
    else:
        found = lay_out_and_search(loops, *task)
    origin, groups, count, leaders, errors, trials, is_precise, is_obvious = found
    if geometry == "ellipse":  # its kernel measures distances to first order
        is_precise = is_obvious = False
    frame, odds = LocalFrame(loops, origin), Odds(groups, count, job.sample_size, paired)
    return Attempt(job, rows, frame, odds, leaders, errors, trials, is_precise, is_obvious)
