"""The search's view of a model: hypothesise, measure, refit.

There are two solvers, in `plain` and `compiled`. Both work on *guesses*, whose form is their own
business. Errors are squared, and measured in thresholds: an inlier's is at most 1.
"""

from typing import Any, NamedTuple, Protocol

from robustlib.arrays import Floats, Indices


class Candidate(NamedTuple):
    """A guess, measured on all the data."""

    guess: Any
    errors: Floats
    support: float
    inlier_votes: float


class Solver(Protocol):
    """One family of models on shuffled data, in which each row has a share of a vote."""

    def batch_size(self, trials: int) -> int:
        """Return how many more samples are worth drawing at once, after so many trials."""

    def best_of(self, samples: Indices, bar: float) -> tuple[int, Any, float, int]:
        """Return the index, guess and support of the best sample, and how many were solvable.

        The index is -1 if no sample's support beats `bar`.
        """

    def measure(self, guess: Any) -> Candidate:
        """Score a guess."""

    def refit(self, guess: Any, cutoff: float, enough: int) -> Any:
        """Improve a guess on `enough` rows within `cutoff`, giving the nearer ones more weight."""
