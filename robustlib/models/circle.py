"""Circles, fitted by the distance from each point to the curve."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.conditioning import centre, negligible, rough_start
from robustlib.models.value import Value


def algebraic_circle(points: Floats, weights: Floats) -> tuple[Floats, float]:
    """Return the centre and radius that best satisfy |p|² = 2 p·c + (r² − |c|²) (Kåsa, 1976).

    The equation is linear in c and in the bracket. The fit is exact for exact (n, 2) points, but
    too small for a noisy arc, so it is only the start of `Circle.fit`.
    """
    centroid, centred, spread = centre(points, weights)
    local = centred / spread
    root = np.sqrt(weights)
    design = root[:, None] * np.column_stack([2 * local, np.ones(len(local))])
    squares = root * np.sum(local**2, axis=1)
    solution, _, rank, _ = np.linalg.lstsq(design, squares, rcond=negligible(centroid, spread))
    if rank < 3:
        raise DegenerateError("the points lie on one line, so no circle passes through them")
    center, bracket = solution[:2], solution[2]
    return centroid + spread * center, float(spread * np.sqrt(bracket + center @ center))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Circle(Value):
    """The points at distance `radius` from `center`, which has shape (2,).

    >>> circle = Circle.fit([[6, 2], [1, 7], [-4, 2], [4, 6]])
    >>> circle
    Circle(center=[1.0, 2.0], radius=5.0)
    >>> circle.residuals([[1, 2], [1, 9]])
    array([-5.,  2.])
    """

    center: Floats
    radius: float
    sample_size: ClassVar[int] = 3
    data_widths: ClassVar[checks.Widths] = {"points": (2,)}

    def __init__(self, center: ArrayLike, radius: float) -> None:
        checks.positive("radius", radius)
        self._store(center=checks.shaped("center", center, 2), radius=float(radius))

    @classmethod
    def fit(cls, points: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Minimise the weighted sum of squared distances to (n, 2) points."""
        points, weights = checks.weighted_data(cls, [points], weights)
        center, radius = rough_start(algebraic_circle, points, weights)
        if len(points) == cls.sample_size:
            return cls(center, radius)
        columns = kernels.layout.as_columns((points,), center, radius)
        unit_circle = np.array([0.0, 0.0, 1.0])
        polished = kernels.load("circle").least_squares(unit_circle, columns, weights)
        return cls._from_local(polished, center, radius)

    def residuals(self, points: ArrayLike) -> Floats:
        """Return the distances of (n, 2) points from the circle, positive outside it."""
        x, y = checks.rows("points", points, 2).T
        dx, dy = x - self.center[0], y - self.center[1]
        return np.asarray(np.sqrt(dx * dx + dy * dy) - self.radius)

    @classmethod
    def _from_local(cls, parameters: Floats, origin: Floats, unit: float) -> Self:
        """Convert the kernels' parameters, which hold for `(points - origin) / unit`."""
        return cls(origin + unit * parameters[:2], unit * parameters[2])
