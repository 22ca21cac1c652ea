"""Ellipses, fitted by the distance from each point to the curve."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.conditioning import centre, negligible, rough_start
from robustlib.models.value import Value

MAX_STEPS = 200  # the best fit to a short, noisy arc may grow without end


def direct_ellipse(points: Floats, weights: Floats) -> tuple[Floats, Floats, float]:
    """Return the centre, semi-axes and angle of the algebraic fit to (n, 2) points.

    It minimises the squares of a x² + b x y + c y² + d x + e y + f, subject to 4 a c − b² = 1,
    which makes the conic an ellipse (Fitzgibbon et al., 1999; Halíř and Flusser, 1998).
    """
    centroid, centred, spread = centre(points, weights)
    x, y = centred.T / spread
    terms = np.sqrt(weights)[:, None] * np.column_stack(
        [np.ones_like(x), x, y, x * x, x * y, y * y]
    )
    triangle = np.asarray(np.linalg.qr(terms, mode="r"))
    if np.linalg.matrix_rank(triangle, rtol=negligible(centroid, spread)) < 5:
        raise DegenerateError("an ellipse needs five points with no four on one line")

    # With (f, d, e) at their best for each (a, b, c), an eigenproblem in (a, b, c) remains.
    scatter = triangle[3:, 3:].T @ triangle[3:, 3:]
    options = np.linalg.eig([scatter[2] / 2, -scatter[1], scatter[0] / 2]).eigenvectors.real
    a, b, c = quadratic = options[:, np.argmax(4 * options[0] * options[2] - options[1] ** 2)]
    f, d, e = -np.linalg.solve(triangle[:3, :3], triangle[:3, 3:] @ quadratic)
    if 4 * a * c - b * b < 1e-12:
        raise DegenerateError("the points lie on a parabola or on two lines, not on an ellipse")

    form = np.array([[a, b / 2], [b / 2, c]])
    center = -np.linalg.solve(form, [d, e]) / 2
    semi_axes, angle = axes_of(form / (center @ form @ center - f))
    return centroid + spread * center, spread * semi_axes, angle


def axes_of(form: Floats) -> tuple[Floats, float]:
    """Return the semi-axes and the angle of the ellipse pᵀ `form` p = 1."""
    curvatures, axes = np.linalg.eigh(form)
    return 1 / np.sqrt(curvatures), float(np.arctan2(axes[1, 0], axes[0, 0]))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Ellipse(Value):
    """An ellipse. `center` and `semi_axes`, the major one first, have shape (2,).

    `angle` turns the x axis towards the y axis, onto the major axis. It is in radians, in [0, π).

    >>> ellipse = Ellipse.fit([[1, 12], [1, -8], [6, 2], [-4, 2], [4, 10], [-3, 8]])
    >>> ellipse
    Ellipse(center=[1.0, 2.0], semi_axes=[10.0, 5.0], angle=1.5708)
    >>> ellipse.residuals([[1, 2], [1, 15]])
    array([-5.,  3.])
    """

    center: Floats
    semi_axes: Floats
    angle: float
    sample_size: ClassVar[int] = 5
    data_widths: ClassVar[checks.Widths] = {"points": (2,)}

    def __init__(self, center: ArrayLike, semi_axes: ArrayLike, angle: float) -> None:
        semi_axes = checks.shaped("semi_axes", semi_axes, 2)
        checks.positive("each of semi_axes", semi_axes.min())
        angle = checks.finite("angle", angle)
        if semi_axes[0] < semi_axes[1]:
            semi_axes, angle = semi_axes[::-1], angle + np.pi / 2
        angle = float(angle % np.pi % np.pi)  # twice, as a tiny negative angle rounds up to π
        self._store(center=checks.shaped("center", center, 2), semi_axes=semi_axes, angle=angle)

    @classmethod
    def fit(cls, points: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Minimise the weighted sum of squared distances to (n, 2) points."""
        from scipy.optimize import leastsq  # slow to import, so only when needed

        points, weights = checks.weighted_data(cls, [points], weights)
        center, semi_axes, angle = rough_start(direct_ellipse, points, weights)
        if len(points) == cls.sample_size:
            return cls(center, semi_axes, angle)
        unit, root = semi_axes[1], np.sqrt(weights)
        local = (points - center) / unit

        def linearised(guess: Floats, rows: int) -> Floats:
            table = np.empty((rows, len(local)))
            kernels.ellipses.measure(guess, local, table)
            table *= root
            return table

        best = leastsq(
            lambda guess: linearised(guess, 1)[0],
            [0, 0, *semi_axes / unit, angle],
            Dfun=lambda guess: linearised(guess, 6)[1:],
            col_deriv=True,
            full_output=True,
            maxfev=MAX_STEPS,
        )[0]
        return cls(center + unit * best[:2], unit * np.abs(best[2:4]), best[4])

    def residuals(self, points: ArrayLike) -> Floats:
        """Return the distances of (n, 2) points from the ellipse, positive outside it."""
        points = checks.rows("points", points, 2)
        distances = np.empty(len(points))
        kernels.ellipses.measure(np.array(self._numbers()), points, distances[None])
        return distances

    @classmethod
    def _from_local(cls, parameters: Floats, origin: Floats, unit: float) -> Self:
        """Convert the kernels' parameters, which hold for `(points - origin) / unit`."""
        semi_axes, angle = axes_of(parameters[[[2, 3], [3, 4]],])
        return cls(origin + unit * parameters[:2], unit * semi_axes, angle)
