"""The quaternion as a value, with checked input."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.models.value import Value
from robustlib.rotations import algebra
from robustlib.rotations.fitting import nearest_quaternion

ROUNDING = 2e-3  # how far RᵀR may be from the identity: enough for R printed to three decimals


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Quaternion(Value):
    """The number w + xi + yj + zk. Any nonzero multiple of it, such as -q, is the same rotation.

    >>> Quaternion(0, 1, 0, 0) * Quaternion(0, 0, 1, 0)
    Quaternion(w=0.0, x=0.0, y=0.0, z=1.0)
    """

    w: float
    x: float
    y: float
    z: float

    def __init__(self, w: float, x: float, y: float, z: float) -> None:
        w, x, y, z = checks.shaped("(w, x, y, z)", [w, x, y, z], 4).tolist()
        self._store(w=w + 0, x=x + 0, y=y + 0, z=z + 0)  # adding 0 turns -0.0 into 0.0

    @classmethod
    def from_axis_angle(cls, axis: ArrayLike, angle: float) -> Self:
        """Return the turn by `angle` radians about a (3,) axis of any length.

        >>> Quaternion.from_axis_angle([0, 0, 1], np.pi / 3)
        Quaternion(w=0.866025, x=0.0, y=0.0, z=0.5)
        """
        axis = checks.shaped("axis", axis, 3)
        if not axis.any():
            raise ValueError("axis must not be zero")
        return cls(*algebra.axis_angle_quaternion(axis, checks.shaped("angle", [angle], 1)[0]))

    @classmethod
    def from_matrix(cls, matrix: ArrayLike) -> Self:
        """Return the unit quaternion, with w >= 0, of a (3, 3) rotation matrix.

        >>> Quaternion.from_matrix([[0, 0, 1], [1, 0, 0], [0, 1, 0]])
        Quaternion(w=0.5, x=0.5, y=0.5, z=0.5)
        """
        matrix = checks.shaped("matrix", matrix, 3, 3)
        if np.abs(matrix).max() > 2 or np.abs(matrix.T @ matrix - np.eye(3)).max() > ROUNDING:
            raise ValueError("matrix must be a rotation, but its columns are not orthonormal")
        if np.linalg.det(matrix) < 0:
            raise ValueError("matrix must be a rotation, but it is a reflection (determinant -1)")
        return cls(*nearest_quaternion(matrix))

    def as_array(self) -> Floats:
        """Return (w, x, y, z).

        >>> Quaternion(1, 2, 3, 4).as_array()
        array([1., 2., 3., 4.])
        """
        return np.array([self.w, self.x, self.y, self.z])

    def as_matrix(self) -> Floats:
        """Return the (3, 3) rotation matrix.

        >>> Quaternion(0, 1, 0, 0).as_matrix().diagonal()
        array([ 1., -1., -1.])
        """
        return algebra.quaternion_matrix(self._unit())

    @property
    def angle(self) -> float:
        """How far the rotation turns, in radians from 0 to pi.

        >>> round(Quaternion.from_axis_angle([1, 2, 3], -0.25).angle, 6)
        0.25
        """
        q = self._unit()
        return float(2 * np.arctan2(np.hypot.reduce(q[1:]), abs(q[0])))

    def conjugate(self) -> Self:
        """Return w - xi - yj - zk, the reverse rotation.

        >>> Quaternion(1, 2, 3, 4).conjugate()
        Quaternion(w=1.0, x=-2.0, y=-3.0, z=-4.0)
        """
        return type(self)(*algebra.quaternion_conjugate(self.as_array()))

    def rotate(self, points: ArrayLike) -> Floats:
        """Rotate (n, 3) points, or one (3,) point, about the origin.

        >>> Quaternion(1, 1, 1, 1).rotate([1, 2, 3])
        array([3., 1., 2.])
        """
        points = checks.numbers("points", points)
        points = points if points.shape == (3,) else checks.rows("points", points, 3)
        return points @ self.as_matrix().T

    def __mul__(self, other: "Quaternion") -> Self:
        """Return the product: the rotation `other`, then this one."""
        if not isinstance(other, Quaternion):
            return NotImplemented
        return type(self)(*algebra.quaternion_product(self.as_array(), other.as_array()))

    def _unit(self) -> Floats:
        q = self.as_array()
        if not q.any():
            raise ValueError("the zero quaternion is not a rotation")
        return q / float(np.hypot.reduce(q))
