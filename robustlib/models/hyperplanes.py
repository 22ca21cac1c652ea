"""Lines in 2D and planes in 3D, fitted by perpendicular distance."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.conditioning import centre, negligible
from robustlib.models.value import Value


def perpendicular_fit(points: Floats, weights: Floats) -> tuple[Floats, float]:
    """Return the unit normal and the offset of the line or plane nearest to (n, d) points.

    It passes through the weighted centroid, and its normal is the direction of least scatter.
    """
    centroid, centred, spread = centre(points, weights)
    scattered = np.sqrt(weights)[:, None] * centred
    _, extents, directions = np.linalg.svd(scattered, full_matrices=False)
    if extents[-2] < negligible(centroid, spread) * extents[0]:
        raise DegenerateError("the points lie on one line, so many planes pass through them")
    normal = directions[-1]
    return normal, float(-normal @ centroid)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Hyperplane(Value):
    """The points p with `normal @ p + offset == 0`.

    `normal` has shape (d,), unit length, and its largest component positive.
    """

    normal: Floats
    offset: float
    sample_size: ClassVar[int]  # which is also the dimension, d

    def __init__(self, normal: ArrayLike, offset: float) -> None:
        normal = checks.shaped("normal", normal, self.sample_size)
        offset = checks.finite("offset", offset)
        components = normal.tolist()
        length = math.copysign(math.hypot(*components), max(components, key=abs))
        if length == 0:
            raise ValueError("normal must not be zero")
        self._store(normal=normal / length, offset=offset / length)

    @classmethod
    def fit(cls, points: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Minimise the weighted sum of squared distances to (n, d) points."""
        return cls(*perpendicular_fit(*checks.weighted_data(cls, [points], weights)))

    def residuals(self, points: ArrayLike) -> Floats:
        """Return the distances of (n, d) points, positive on the side of the normal."""
        return checks.rows("points", points, self.sample_size) @ self.normal + self.offset

    @classmethod
    def _from_local(cls, parameters: Floats, origin: Floats, unit: float) -> Self:
        """Convert the kernels' parameters, which hold for `(points - origin) / unit`."""
        normal, offset = parameters[:-1], parameters[-1]
        return cls(normal, offset * unit - normal.dot(origin))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Line(Hyperplane):
    """The 2D points p with `normal @ p + offset == 0`, where `normal` has unit length.

    >>> line = Line.fit([[0, 1], [4, 4], [8, 7]])
    >>> line
    Line(normal=[-0.6, 0.8], offset=-0.8)
    >>> line.residuals([[0, 6], [0, -4]])
    array([ 4., -4.])
    """

    sample_size: ClassVar[int] = 2
    data_widths: ClassVar[checks.Widths] = {"points": (2,)}


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Plane(Hyperplane):
    """The 3D points p with `normal @ p + offset == 0`, where `normal` has unit length.

    >>> Plane.fit([[3, 0, 0], [0, 2, 0], [0, 0, 1], [3, 2, -1]])
    Plane(normal=[0.285714, 0.428571, 0.857143], offset=-0.857143)
    """

    sample_size: ClassVar[int] = 3
    data_widths: ClassVar[checks.Widths] = {"points": (3,)}
