"""What all maps between point sets share: a homogeneous matrix, and how to use it.

Points are (n, d) arrays. A map goes from `src` to `dst`, and its residuals are distances in the
units of `dst`.
"""

from dataclasses import dataclass
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.value import Value

TransformT = TypeVar("TransformT", bound="Transform")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Transform(Value):
    """A map that acts on a point (x, y) through `matrix @ (x, y, 1)`, and likewise in 3D."""

    matrix: Floats
    generality: ClassVar[int]  # a family holds all those with a lower number
    data_widths: ClassVar[checks.Widths] = {"src": (2, 3), "dst": (2, 3)}

    def __init__(self, matrix: ArrayLike) -> None:
        raise NotImplementedError("each family checks and stores its own matrix")

    def __call__(self, points: ArrayLike) -> Floats:
        """Map (n, d) points."""
        return self._map_columns(checks.rows("points", points, len(self.matrix) - 1).T).T.copy()

    def residuals(self, src: ArrayLike, dst: ArrayLike) -> Floats:
        """Return the transfer errors: how far each mapped `src` lands from its `dst`."""
        width = (len(self.matrix) - 1,)
        src, dst = checks.table({"src": width, "dst": width}, [src, dst])
        misses = self._map_columns(src.T)
        misses -= dst.T
        misses *= misses
        return np.asarray(np.sqrt(sum(misses[1:], misses[0])))

    def _map_columns(self, columns: Floats) -> Floats:
        """Map points laid out as (d, n), on which NumPy is several times as fast."""
        mapped = self.matrix[:-1, :-1] @ columns
        mapped += self.matrix[:-1, -1:]
        return mapped

    def inverse(self) -> Self:
        """Return the map from `dst` back to `src`."""
        try:
            return type(self)(np.linalg.inv(self.matrix))
        except np.linalg.LinAlgError:
            raise DegenerateError("the matrix is singular, so the map has no inverse") from None

    def __matmul__(self: TransformT, first: TransformT) -> TransformT:
        """Return the map that applies `first` and then this one, in the wider of their families."""
        if not isinstance(first, Transform):
            return NotImplemented
        if first.matrix.shape != self.matrix.shape:
            raise ValueError("a 2D map and a 3D map cannot be composed")
        wider = max(self, first, key=lambda transform: transform.generality)
        return type(wider)(self.matrix @ first.matrix)
