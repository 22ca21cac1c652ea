"""The size of a vector, by any exponent."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats


def lp_norm(x: Floats, p: float) -> float:
    """Return `sum(abs(x) ** p) ** (1 / p)`, or its usual stand-in at p = 0 or infinity."""
    sizes = np.abs(x[x != 0])
    if p == 0 or len(sizes) == 0:
        return float(len(sizes))
    largest = sizes.max()
    if p == math.inf or len(sizes) == 1:
        return float(largest)
    with np.errstate(over="ignore"):  # only if the answer itself is out of range
        if p <= 1 or (p == 2 and 1e-140 < largest < 1e140):  # no power can leave the range
            return float(np.sum(sizes**p) ** (1 / p))
        # Dividing by the largest entry keeps every power at most 1, but costs a rounding.
        return float(largest * np.sum((sizes / largest) ** p) ** (1 / p))


def norm(x: ArrayLike, p: float = 2) -> float:
    """Return the lp norm of a vector of shape (n,), in its units, for any p from 0 to infinity.

    For p = infinity it is the largest size of an entry. Below p = 1 it is only a quasi-norm, as
    the triangle inequality fails. For p = 0 it is the number of entries that are not 0.

    >>> [norm([3, 0, -4], p) for p in (0, 1, 2, math.inf)]
    [2.0, 7.0, 5.0, 4.0]
    >>> norm([1, 1], 0.5), norm([3e200, 4e200], 1000)
    (4.0, 4e+200)
    """
    if not (isinstance(p, Real) and p >= 0):
        raise ValueError(f"p must be a number from 0 to infinity, not {p!r}")
    return lp_norm(checks.vector("x", x), float(p))
