"""Timing several ways of doing one job, side by side."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

OURS = "robustlib"
ROUNDS, SHORTEST_ROUND, PATIENCE = 5, 0.03, 10.0  # the last two in seconds


class Entry(NamedTuple):
    """One contestant's processor time for a call, and the accuracy of its answer."""

    name: str
    seconds: float
    accuracy: float


class Race(NamedTuple):
    """A job, what its accuracy measures, the speed-up aimed at, and the results."""

    job: str
    case: str
    measure: str
    target: float | None
    ours: Entry
    peers: list[Entry]

    @property
    def fastest_peer(self) -> Entry:
        """The peer to beat, however accurate it is."""
        return min(self.peers, key=lambda peer: peer.seconds)

    @property
    def speed_up(self) -> float:
        """The fastest peer's time over ours."""
        return self.fastest_peer.seconds / self.ours.seconds


def race(
    job: str,
    case: str,
    contestants: Mapping[str, Callable[[], Any]],
    *,
    accuracy: Callable[[Any], float],
    measure: str,
    target: float | None,
    calls: int = 1,
) -> Race:
    """Time the contestants, one of them named `OURS`, in turns, and take each one's median.

    Each returns an answer in the form that `accuracy` takes, from `calls` calls of its library.
    The first answer is the one judged. Its time is left out, as it may include compiling, unless
    a peer is too slow to be run again.
    """
    accuracies, times = {}, {}
    for name, contestant in contestants.items():
        start = time.process_time()
        answer = contestant()
        times[name] = [time.process_time() - start]
        accuracies[name] = accuracy(answer)
    for _ in range(ROUNDS):
        for name, contestant in contestants.items():
            if name == OURS or sum(times[name]) < PATIENCE:
                times[name].append(seconds_for(contestant))
    entries = {
        name: Entry(name, statistics.median(later or [first]) / calls, accuracies[name])
        for name, (first, *later) in times.items()
    }
    return Race(job, case, measure, target, entries.pop(OURS), list(entries.values()))


def seconds_for(contestant: Callable[[], Any]) -> float:
    """Return the mean processor time of a call, repeating a quick one until the clock can tell."""
    start, count = time.process_time(), 0
    while (elapsed := time.process_time() - start) < SHORTEST_ROUND:
        contestant()
        count += 1
    return elapsed / count
