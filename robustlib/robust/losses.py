"""Losses: what a residual costs (`rho`), how hard it pulls (`psi`), and its `weights` in a fit.

Each method takes residuals u of any shape, in units of the noise's scale σ, and keeps the shape.
`psi` is the derivative of `rho`, and `weights` is psi(u) / u. The default `tuning`, also in units
of σ, keeps 95% of the efficiency of least squares under Gaussian noise.
"""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats

FAR = 1e75  # a cap on u / tuning, which keeps its powers finite


class Loss(Protocol):
    """What an estimator asks of a loss. Unless it has `convex = True`, it gets a robust start.

    >>> class Welsch:
    ...     def weights(self, u):
    ...         return np.exp(-((u / 2.985) ** 2))
    >>> loss: Loss = Welsch()
    """

    def weights(self, u: Floats, /) -> Floats:
        """Return psi(u) / u for scaled residuals of shape (n,)."""


def _size(u: ArrayLike) -> Floats:
    return np.abs(u, dtype=np.float64)


@dataclass(frozen=True)
class Lp:
    """The loss |u|ᵖ / p, which is convex from p = 1.

    Below p = 2 the weight of a zero residual would be infinite, so a residual under `floor` (δ)
    is weighted as one of that size.

    >>> Lp(0.5).rho([4, -9]), Lp(0.5, floor=0.25).weights([0, 4])
    (array([4., 6.]), array([8.   , 0.125]))
    """

    p: float
    floor: float = 1e-6

    def __post_init__(self) -> None:
        checks.positive("p", self.p)
        checks.positive("floor", self.floor)

    @property
    def convex(self) -> bool:
        """Whether a linear model has no false minimum under this loss."""
        return self.p >= 1

    def rho(self, u: ArrayLike) -> Floats:
        """Return the cost."""
        return _size(u) ** self.p / self.p

    def psi(self, u: ArrayLike) -> Floats:
        """Return the derivative of the cost, taken as 0 at 0."""
        return np.asarray(np.sign(u) * np.where(np.equal(u, 0), 1, _size(u)) ** (self.p - 1))

    def weights(self, u: ArrayLike) -> Floats:
        """Return max(δ, |u|)ᵖ⁻²."""
        return np.maximum(_size(u), self.floor) ** (self.p - 2)


@dataclass(frozen=True)
class Squared(Lp):
    """The loss u² / 2 of least squares: the further a point, the harder it pulls.

    >>> Squared().psi([1, -50])
    array([  1., -50.])
    """

    p: float = field(default=2, init=False, repr=False)
    floor: float = field(default=1e-6, init=False, repr=False)


@dataclass(frozen=True)
class Absolute(Lp):
    """The L1 loss |u|: every point pulls equally hard. See `Lp` for the `floor`.

    >>> Absolute().psi([1, -50]), Absolute(floor=0.1).weights([0, 4])
    (array([ 1., -1.]), array([10.  ,  0.25]))
    """

    p: float = field(default=1, init=False, repr=False)


@dataclass(frozen=True)
class Tuned:
    """A loss that is u² / 2 near zero, and parts from it at about `tuning`."""

    tuning: float
    convex = False

    def __post_init__(self) -> None:
        checks.positive("tuning", self.tuning)

    @staticmethod
    def weight_formula(tuning: float, u: Floats) -> Floats:
        """Return psi(u) / u. It is a plain function of arrays, so that `irls` can compile it."""
        raise NotImplementedError

    def weights(self, u: ArrayLike) -> Floats:
        """Return psi(u) / u."""
        return self.weight_formula(self.tuning, np.asarray(u, dtype=np.float64))

    def psi(self, u: ArrayLike) -> Floats:
        """Return the derivative of the cost."""
        return np.multiply(u, self.weights(u))

    def _squared_ratio(self, u: ArrayLike, limit: float = FAR) -> Floats:
        """Return (u / tuning)², with the ratio capped at a limit."""
        ratio: Floats = np.minimum(_size(u) / self.tuning, limit)
        return ratio**2


@dataclass(frozen=True)
class Huber(Tuned):
    """Squared up to `tuning` and linear beyond, so that no point pulls harder than that.

    >>> Huber(tuning=2).psi([1, -50])
    array([ 1., -2.])
    """

    tuning: float = 1.345
    convex = True

    def rho(self, u: ArrayLike) -> Floats:
        """Return the cost."""
        core = np.minimum(_size(u), self.tuning)
        return core * (_size(u) - core / 2)

    @staticmethod
    def weight_formula(tuning: float, u: Floats) -> Floats:
        """Return min(1, tuning / |u|)."""
        return tuning / np.maximum(np.abs(u), tuning)


@dataclass(frozen=True)
class Cauchy(Tuned):
    """A loss that grows like a logarithm: beyond `tuning`, the pull fades as 1 / u.

    >>> Cauchy(tuning=2).weights([0, 2, -6])
    array([1. , 0.5, 0.1])
    """

    tuning: float = 2.385

    def rho(self, u: ArrayLike) -> Floats:
        """Return the cost."""
        return self.tuning**2 / 2 * np.log1p(self._squared_ratio(u))

    @staticmethod
    def weight_formula(tuning: float, u: Floats) -> Floats:
        """Return 1 / (1 + (u / tuning)²)."""
        ratio: Floats = np.minimum(np.abs(u) / tuning, FAR)
        return 1 / (1 + ratio**2)


@dataclass(frozen=True)
class GemanMcClure(Tuned):
    """A loss that levels off towards tuning² / 2: the pull fades as 1 / u³.

    >>> GemanMcClure(tuning=2).weights([0, 2, -6])
    array([1.  , 0.25, 0.01])
    """

    tuning: float = 3.787

    def rho(self, u: ArrayLike) -> Floats:
        """Return the cost."""
        ratio = self._squared_ratio(u)
        return self.tuning**2 / 2 * ratio / (1 + ratio)

    @staticmethod
    def weight_formula(tuning: float, u: Floats) -> Floats:
        """Return 1 / (1 + (u / tuning)²)²."""
        ratio: Floats = np.minimum(np.abs(u) / tuning, FAR)
        return 1 / (1 + ratio**2) ** 2


@dataclass(frozen=True)
class Tukey(Tuned):
    """The biweight: flat beyond `tuning`, so that a far point has no pull at all.

    >>> Tukey(tuning=2).weights([0, 1, -6])
    array([1.    , 0.5625, 0.    ])
    """

    tuning: float = 4.685

    def rho(self, u: ArrayLike) -> Floats:
        """Return the cost, tuning² / 6 · (1 − (1 − (u / tuning)²)³) up to `tuning`."""
        ratio = self._squared_ratio(u, limit=1)
        return self.tuning**2 / 6 * ratio * (3 - 3 * ratio + ratio**2)

    @staticmethod
    def weight_formula(tuning: float, u: Floats) -> Floats:
        """Return (1 − (u / tuning)²)² up to `tuning`, and 0 beyond."""
        ratio: Floats = np.minimum(np.abs(u) / tuning, 1)
        return (1 - ratio**2) ** 2
