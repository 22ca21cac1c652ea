"""Rotations in 2D: the point (x, y) is x + iy, and multiplying by exp(i angle) turns it."""

import numpy as np

from robustlib.arrays import Floats


def complex_rotate(turn: complex, points: Floats) -> Floats:
    """Rotate (n, 2) points about the origin by a unit complex number.

    >>> complex_rotate(np.exp(1j * np.pi / 2), np.array([[2.0, 1.0]])).round(6)
    array([[-1.,  2.]])
    """
    turned = turn * (points @ [1, 1j])
    return np.stack([turned.real, turned.imag], axis=-1)


def complex_fit(src: Floats, dst: Floats, weights: Floats) -> tuple[complex, Floats]:
    """Return the turn and the translation that best carry weighted (n, 2) `src` onto `dst`.

    Each centred pair votes for the angle between its points, and long arms count for more.

    >>> src, dst = np.array([[0, 0], [2, 0]]), np.array([[5, 0], [5, 2]])
    >>> complex_fit(src, dst, np.ones(2))
    (1j, array([5., 0.]))
    """
    src_mean, dst_mean = np.average(src, 0, weights), np.average(dst, 0, weights)
    votes = ((dst - dst_mean) @ [1, 1j]) * ((src - src_mean) @ [1, -1j])
    turn = complex(np.sign(weights @ votes) or 1)  # if the votes cancel, all turns are as good
    return turn, dst_mean - complex_rotate(turn, src_mean)
