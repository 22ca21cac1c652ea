"""What the Hough detectors return."""

from dataclasses import dataclass
from typing import Generic

from robustlib.model import ModelT


@dataclass(frozen=True)
class Peak(Generic[ModelT]):
    """A shape and its votes: a count of pixels for a line, a share of the outline for a circle.

    >>> from robustlib import Line
    >>> Peak(Line([0, 1], -17), votes=80)
    Peak(model=Line(normal=[0.0, 1.0], offset=-17.0), votes=80)
    """

    model: ModelT
    votes: float


def best_first(peaks: list[Peak[ModelT]]) -> list[Peak[ModelT]]:
    """Sort the peaks by falling votes."""
    return sorted(peaks, key=lambda peak: -peak.votes)
