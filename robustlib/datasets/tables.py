"""Four classic tables of robust regression. The figures are those of the sources named."""

from importlib.resources import files
from typing import NamedTuple

import numpy as np

from robustlib.arrays import Floats


class Table(NamedTuple):
    """Predictors `x`, of shape (n,) or (n, d), and the response `y`, of shape (n,).

    >>> phones().design[:2]
    array([[ 1., 50.],
           [ 1., 51.]])
    """

    x: Floats
    y: Floats

    @property
    def design(self) -> Floats:
        """A column of ones, for the intercept, and then the predictors."""
        return np.column_stack([np.ones(len(self.y)), self.x])


def stars_cyg() -> Table:
    """Return the log surface temperature and the log light intensity of the stars of CYG OB1.

    Four giants, rows 10, 19, 29 and 33, are bad leverage points. From Rousseeuw and Leroy,
    *Robust Regression and Outlier Detection*, 1987.

    >>> temperature, light = stars_cyg()
    >>> len(light), temperature[[10, 19, 29, 33]]
    (47, array([3.49, 3.49, 3.48, 3.49]))
    """
    return _read("starsCYG")


def phones() -> Table:
    """Return the years 50 to 73 (from 1900), and the millions of calls made from Belgium.

    The figures for 1964 to 1969 count minutes, not calls. From Rousseeuw and Leroy, 1987.

    >>> year, calls = phones()
    >>> year[calls > 100]
    array([64., 65., 66., 67., 68., 69.])
    """
    return _read("phones")


def stackloss() -> Table:
    """Return 21 days of a plant that oxidises ammonia. `y` is the ammonia lost, per thousand.

    `x` holds the air flow, the water temperature and the acid concentration. From Brownlee,
    *Statistical Theory and Methodology in Science and Engineering*, 1965.

    >>> stackloss().x.shape
    (21, 3)
    """
    return _read("stackloss")


def engel() -> Table:
    """Return the income and the spending on food of Belgian households, in francs a year.

    From Engel, 1857.

    >>> income, food = engel()
    >>> len(income)
    235
    """
    return _read("engel")


def _read(name: str) -> Table:
    with (files("robustlib") / "datasets" / "csv" / f"{name}.csv").open() as file:
        values = np.loadtxt(file, delimiter=",", skiprows=1)
    return Table(values[:, :-1].squeeze().copy(), values[:, -1].copy())
