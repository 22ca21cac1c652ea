"""Models that are linear in their coefficients. A residual is the value less the prediction."""

from dataclasses import dataclass
from typing import ClassVar, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.value import Value
from robustlib.regression import inputs
from robustlib.regression.least_squares import lstsq


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Linear(Value):
    """The prediction `A @ coef`, with `coef` of shape (p,). For an intercept, give A a column of 1.

    >>> model = Linear.fit([[1, 0], [1, 1], [1, 2]], [1, 3, 5])
    >>> model
    Linear(coef=[1.0, 2.0])
    >>> model([[1, 10]]), model.residuals([[1, 10]], [25])
    (array([21.]), array([4.]))
    """

    coef: Floats
    data_widths: ClassVar[checks.Widths] = {"A": (), "b": ()}

    def __init__(self, coef: ArrayLike) -> None:
        self._store(coef=checks.vector("coef", coef))

    @staticmethod
    def sample_size(A: ArrayLike, b: ArrayLike) -> int:
        """Return the number of columns."""
        return int(inputs.system(A, b)[0].shape[1])

    @classmethod
    def fit(cls, A: ArrayLike, b: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Minimise the weighted sum of squared residuals, for (n, p) A and (n,) b."""
        coef = lstsq(A, b, weights)
        if coef.ndim != 1:
            raise ValueError(f"b must have shape (n,), not {np.shape(b)}; lstsq takes a matrix")
        return cls(coef)

    def __call__(self, A: ArrayLike) -> Floats:
        """Return the (n,) predictions for (n, p) rows."""
        return checks.rows("A", A, len(self.coef)) @ self.coef

    def residuals(self, A: ArrayLike, b: ArrayLike) -> Floats:
        """Return `b - A @ coef`, in the units of b."""
        predicted = self(A)
        return checks.shaped("b", b, len(predicted)) - predicted


def polynomial_fit(x: Floats, y: Floats, weights: Floats, degree: int) -> tuple[Floats, float]:
    """Return the coefficients of the best polynomial in `x - center`, and that centre.

    Far from 0, the powers of x are nearly parallel. Those of `x - center` are not.
    """
    center = float(weights @ x / weights.sum())
    powers, shifted = np.ones((degree + 1, len(x))), x - center
    for power in range(degree):
        np.multiply(powers[power], shifted, out=powers[power + 1])
    return lstsq(powers.T, y, weights), center


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Polynomial(Value):
    """The curve `y = coef[0] + coef[1] * x + coef[2] * x**2 + ...`; `Polynomial(coef)` makes one.

    A fitted curve is held in powers of `x - center`, so it stays accurate far from the origin.

    >>> parabola = Polynomial.fit([-1, 0, 2], [0, -1, 9], degree=2)
    >>> parabola
    Polynomial(coef=[-1.0, 1.0, 2.0])
    >>> parabola([1, 3])
    array([ 2., 20.])
    """

    centered_coef: Floats
    center: float

    def __init__(self, coef: ArrayLike, center: float = 0.0) -> None:
        center = float(checks.shaped("center", [center], 1)[0])
        self._store(centered_coef=checks.vector("coef", coef), center=center)

    @property
    def coef(self) -> Floats:
        """The coefficients of the powers of x, lowest first, of shape (degree + 1,)."""
        coef = self.centered_coef[-1:]
        for lower in self.centered_coef[-2::-1]:  # Horner's rule, on polynomials
            coef = np.convolve(coef, [-self.center, 1])
            coef[0] += lower
        return coef

    @classmethod
    def fit(
        cls, x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None, *, degree: int
    ) -> "Polynomial":
        """Fit (n,) x and y by least squares. With `degree + 1` points, this interpolates them."""
        return cls.of_degree(degree).fit(x, y, weights)

    @staticmethod
    def of_degree(degree: int) -> "Polynomials":
        """Return the polynomials of one degree, as a family for `ransac`, `irls` or `lmeds`."""
        checks.count("degree", degree, least=0)
        return Polynomials(int(degree))

    @staticmethod
    def sample_size(*_data: ArrayLike) -> NoReturn:
        """Tell the caller of an estimator that it needs a degree."""
        raise TypeError("choose a degree first, as in Polynomial.of_degree(2)")

    def __call__(self, x: ArrayLike) -> Floats:
        """Return the curve's height at x, a number or an array of any shape."""
        shifted = checks.numbers("x", np.atleast_1d(x)).reshape(np.shape(x)) - self.center
        return np.polynomial.polynomial.polyval(shifted, self.centered_coef)

    def residuals(self, x: ArrayLike, y: ArrayLike) -> Floats:
        """Return how far each of the (n,) y lies above the curve, in the units of y."""
        predicted = self(checks.vector("x", x))
        return checks.shaped("y", y, len(predicted)) - predicted

    def __repr__(self) -> str:
        return f"Polynomial(coef={[float(f'{value:.6g}') for value in self.coef]})"


@dataclass(frozen=True)
class Polynomials:
    """The family that `Polynomial.of_degree` returns.

    >>> Polynomial.of_degree(1).fit([0, 1, 2], [1, 3, 5])
    Polynomial(coef=[1.0, 2.0])
    """

    degree: int
    data_widths: ClassVar[checks.Widths] = {"x": (), "y": ()}
    __name__ = "Polynomial"

    @property
    def sample_size(self) -> int:
        """The number of coefficients."""
        return self.degree + 1

    def fit(self, x: ArrayLike, y: ArrayLike, weights: ArrayLike | None = None) -> Polynomial:
        """Minimise the weighted sum of squared vertical distances, for (n,) x and y."""
        x, y, weights = checks.weighted_data(self, [x, y], weights)
        x, y = checks.vector("x", x), checks.vector("y", y)
        try:
            return Polynomial(*polynomial_fit(x, y, weights, self.degree))
        except DegenerateError as error:
            raise DegenerateError(
                f"x has too few well-separated values for degree {self.degree}: "
                f"as a matrix of their powers, {error}"
            ) from None
