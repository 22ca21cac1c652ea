"""Horn's closed form for the best rigid motion in 3D (J. Opt. Soc. Am. A 4, 1987)."""

import numpy as np

from robustlib.arrays import Floats
from robustlib.rotations.algebra import quaternion_rotate


def nearest_quaternion(matrix: Floats) -> Floats:
    """Return the unit quaternion, with w >= 0, of the rotation nearest to a (3, 3) matrix.

    The nearest R maximises sum(R * matrix). That sum is a quadratic form in q, so q is the form's
    top eigenvector. Nothing is divided by w, so a half turn is no special case.

    >>> abs(nearest_quaternion(np.diag([1, -1, -1])))
    array([0., 1., 0., 0.])
    """
    skew, trace = matrix - matrix.T, np.trace(matrix)
    form = np.empty((4, 4))
    form[0] = form[:, 0] = trace, skew[2, 1], skew[0, 2], skew[1, 0]
    form[1:, 1:] = matrix + matrix.T - trace * np.eye(3)
    q = np.linalg.eigh(form).eigenvectors[:, -1]
    return -q if q[0] < 0 else q


def horn(src: Floats, dst: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the quaternion and the translation that best carry weighted (n, 3) `src` onto `dst`.

    The motion is that of `procrustes`. If the points lie on one line, it is one of many.

    >>> src = np.array([[0, 0, 0], [1, 0, 0], [0, 2, 0]])
    >>> q, translation = horn(src, src[:, [2, 0, 1]] + [7, 8, 9], np.ones(3))
    >>> q.round(6), translation.round(6)
    (array([0.5, 0.5, 0.5, 0.5]), array([7., 8., 9.]))
    """
    src_mean, dst_mean = np.average(src, 0, weights), np.average(dst, 0, weights)
    covariance = (weights[:, None] * (dst - dst_mean)).T @ (src - src_mean)
    q = nearest_quaternion(covariance)
    return q, dst_mean - quaternion_rotate(q, src_mean)
