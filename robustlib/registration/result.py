"""What ICP returns."""

from dataclasses import dataclass, field

from robustlib.arrays import Floats
from robustlib.models.maps import Rigid
from robustlib.registration.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Iteration:
    """One step of a trace.

    Attributes:
        before, after: The pose that the step began in, and the one it led to.
        pairs: The m pairs used. Their `points` are a sample of `src`, moved by `before`, and their
            `targets` and `normals` are those of `dst`. Each has shape (m, d).
        weights: The loss's weight for each pair, of shape (m,).
        noise: The MAD scale of the pairs' residuals, in the data's units.
        settled: Whether the pose came to rest on this sample.
    """

    before: Rigid = field(repr=False)
    after: Rigid
    pairs: Pairs = field(repr=False)
    weights: Floats = field(repr=False)
    noise: float
    settled: bool


@dataclass(frozen=True, eq=False)
class Registration:
    """A rigid motion, and how well it lays `src` on `dst`.

    Attributes:
        model: The motion from `src` to `dst`, `start` included.
        rmse: The root-mean-square distance to `dst` of the points within `max_distance` of it.
        overlap: Their share of `src`, from 0 to 1. Both are measured on up to 2,000 points.
        converged: Whether the pose had stopped moving before the iterations ran out.
        iterations: How many steps were taken.
        trace: The steps if `trace=True` was given, and otherwise empty.

    >>> from robustlib import icp
    >>> fit = icp([[0, 0], [9, 0], [0, 5]], [[1, 0], [10, 0], [1, 5]], max_distance=2)
    >>> round(fit.rmse, 6), fit.overlap, fit.converged
    (0.0, 1.0, True)
    """

    model: Rigid
    rmse: float
    overlap: float
    converged: bool
    iterations: int
    trace: tuple[Iteration, ...] = field(default=(), repr=False)
