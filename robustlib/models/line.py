"""Straight lines in the plane, fitted by perpendicular distance."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.models.conditioning import centroid_and_spread
from robustlib.models.value import Value


def perpendicular_fit(points: Floats, weights: Floats) -> tuple[Floats, float]:
    """Return the unit normal and the offset of the line nearest to (n, 2) weighted points.

    The line passes through the centroid, and its normal is the direction of least scatter.
    """
    centroid, _ = centroid_and_spread(points, weights)
    scattered = np.sqrt(weights)[:, None] * (points - centroid)
    normal = np.linalg.svd(scattered, full_matrices=False).Vh[-1]
    return normal, float(-normal @ centroid)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Line(Value):
    """The points p with `normal @ p + offset == 0`.

    `normal` has shape (2,), unit length, and its larger component positive.

    >>> line = Line.fit([[0, 1], [4, 4], [8, 7]])
    >>> line
    Line(normal=[-0.6, 0.8], offset=-0.8)
    >>> line.residuals([[0, 6], [0, -4]])
    array([ 4., -4.])
    """

    normal: Floats
    offset: float
    sample_size: ClassVar[int] = 2
    data_widths: ClassVar[dict[str, int]] = {"points": 2}

    def __init__(self, normal: ArrayLike, offset: float) -> None:
        normal = checks.shaped("normal", normal, 2)
        offset = checks.shaped("offset", [offset], 1)[0]
        length = np.hypot(*normal) * np.sign(max(normal, key=abs))
        if length == 0:
            raise ValueError("normal must not be zero")
        self._store(normal=normal / length, offset=float(offset / length))

    @classmethod
    def fit(cls, points: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Minimise the weighted sum of squared distances to (n, 2) points."""
        return cls(*perpendicular_fit(*checks.weighted_data(cls, [points], weights)))

    def residuals(self, points: ArrayLike) -> Floats:
        """Return the distances of (n, 2) points, positive on the side of the normal."""
        return checks.rows("points", points, 2) @ self.normal + self.offset

    @classmethod
    def _from_local(cls, parameters: Floats, origin: Floats, unit: float) -> Self:
        """Convert the kernels' parameters, which hold for `(points - origin) / unit`."""
        normal, offset = parameters[:2], parameters[2]
        return cls(normal, offset * unit - normal @ origin)
