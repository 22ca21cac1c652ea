"""Rotations as numbers: unit complex numbers in 2D, and unit quaternions in 3D.

Angles are in radians. A positive one turns x towards y in 2D, and follows the right-hand rule in
3D. A quaternion is (w, x, y, z), scalar first. The functions take arrays and check nothing;
`Quaternion` wraps them and checks its input.
"""

from robustlib.rotations.algebra import (
    axis_angle_quaternion,
    quaternion_conjugate,
    quaternion_matrix,
    quaternion_product,
    quaternion_rotate,
)
from robustlib.rotations.fitting import horn, nearest_quaternion
from robustlib.rotations.planar import complex_fit, complex_rotate
from robustlib.rotations.quaternion import Quaternion

__all__ = [
    "Quaternion",
    "axis_angle_quaternion",
    "complex_fit",
    "complex_rotate",
    "horn",
    "nearest_quaternion",
    "quaternion_conjugate",
    "quaternion_matrix",
    "quaternion_product",
    "quaternion_rotate",
]
