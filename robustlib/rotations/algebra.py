"""The arithmetic of quaternions, each an array (w, x, y, z)."""

import numpy as np

from robustlib.arrays import Floats


def quaternion_product(p: Floats, q: Floats) -> Floats:
    """Return Hamilton's product: the rotation `q`, then `p`. Each has shape (4,) or (n, 4).

    >>> i, j = np.array([0, 1, 0, 0]), np.array([0, 0, 1, 0])
    >>> quaternion_product(i, j), quaternion_product(j, i)
    (array([0, 0, 0, 1]), array([ 0,  0,  0, -1]))
    """
    a, u = p[..., :1], p[..., 1:]
    b, v = q[..., :1], q[..., 1:]
    scalar = a * b - np.sum(u * v, axis=-1, keepdims=True)
    return np.concatenate([scalar, a * v + b * u + np.cross(u, v)], axis=-1)


def quaternion_conjugate(q: Floats) -> Floats:
    """Negate the vector part, which reverses the rotation. `q` has shape (4,) or (n, 4).

    >>> quaternion_conjugate(np.array([1, 2, 3, 4]))
    array([ 1, -2, -3, -4])
    """
    return np.concatenate([q[..., :1], -q[..., 1:]], axis=-1)


def axis_angle_quaternion(axis: Floats, angle: float) -> Floats:
    """Return the unit quaternion that turns by `angle` radians about a nonzero (3,) axis.

    >>> axis_angle_quaternion(np.array([0, 0, 2]), np.pi / 3).round(3)
    array([0.866, 0.   , 0.   , 0.5  ])
    """
    return np.append(np.cos(angle / 2), np.sin(angle / 2) * axis / np.hypot.reduce(axis))


def quaternion_rotate(q: Floats, points: Floats) -> Floats:
    """Rotate (n, 3) points, or one (3,) point, by a unit quaternion: q (0, p) q*.

    >>> quaternion_rotate(np.array([0.5, 0.5, 0.5, 0.5]), np.array([[1, 2, 3]]))
    array([[3., 1., 2.]])
    """
    pure = np.insert(points, 0, 0, axis=-1)
    return quaternion_product(quaternion_product(q, pure), quaternion_conjugate(q))[..., 1:]


def quaternion_matrix(q: Floats) -> Floats:
    """Return the (3, 3) matrix of a unit quaternion. Its columns are the rotated axes.

    >>> quaternion_matrix(np.array([0.5, 0.5, 0.5, 0.5]))
    array([[0., 0., 1.],
           [1., 0., 0.],
           [0., 1., 0.]])
    """
    return quaternion_rotate(q, np.eye(3)).T
