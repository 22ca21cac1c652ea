"""What an estimator asks of a model. Any class with these three members will do.

>>> import numpy as np
>>> import robustlib as rl
>>> class Level:
...     sample_size = 1
...     def __init__(self, height):
...         self.height = height
...     @classmethod
...     def fit(cls, values, weights=None):
...         return cls(np.average(values, weights=weights))
...     def residuals(self, values):
...         return values - self.height
>>> fit = rl.ransac(Level, [5.1, 4.9, 80, 5.0, -30, 5.2, 4.8], threshold=0.5, rng=0)
>>> print(f"{fit.model.height:.2f}", fit.inliers.sum())
5.00 5
"""

from typing import Any, Protocol, TypeVar

from robustlib.arrays import Floats


class Model(Protocol):
    """A fitted model: an immutable value that can measure its distance from data.

    >>> from robustlib import Line
    >>> model: Model = Line([0, 1], -2)
    >>> model.residuals([[5, 3]])
    array([1.])
    """

    def residuals(self, *data: Any, **options: Any) -> Floats:
        """`residuals(*data)` gives one unsquared distance a row, in the data's units."""


ModelT = TypeVar("ModelT", bound=Model)
ModelT_co = TypeVar("ModelT_co", bound=Model, covariant=True)


class ModelFamily(Protocol[ModelT_co]):
    """Something that fits models, usually their class.

    It also has `sample_size`, the number of rows that determine a model: an int, or a function of
    `*data`. Type checkers cannot match both forms on a class, so that is checked at run time.

    >>> from robustlib import Polynomial
    >>> family: ModelFamily = Polynomial.of_degree(3)
    >>> family.sample_size
    4
    """

    def fit(self, *data: Any, **options: Any) -> ModelT_co:
        """`fit(*data, weights=None)` minimises the weighted sum of squared residuals.

        It raises `DegenerateError` if the rows do not determine a model.
        """


def family_name(family: ModelFamily[Any]) -> str:
    """Return what to call a family of models in a message."""
    return getattr(family, "__name__", type(family).__name__)
