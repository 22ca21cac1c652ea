"""Homographies: the maps between two views of a plane, or two views from one spot."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.conditioning import centroid_and_spread, negligible, rough_start
from robustlib.models.transform import Transform


def homography_dlt(src: Floats, dst: Floats, weights: Floats) -> Floats:
    """Return the 3 × 3 matrix of the normalised direct linear transform.

    Hartley and Zisserman, *Multiple View Geometry*, 2nd edition, algorithm 4.2.
    """
    src_centroid, src_spread = src_frame = centroid_and_spread(src, weights)
    dst_centroid, dst_spread = dst_frame = centroid_and_spread(dst, weights)
    p = np.column_stack([(src - src_centroid) / src_spread, np.ones(len(src))])
    u, v = ((dst - dst_centroid) / dst_spread).T

    # Each match gives two equations that are linear in the rows h1, h2, h3 of the matrix:
    # h1·p − u h3·p = 0 and h2·p − v h3·p = 0. A row of zeros makes four matches nine rows.
    p *= np.sqrt(weights)[:, None]
    equations = np.block(
        [[p, 0 * p, -u[:, None] * p], [0 * p, p, -v[:, None] * p], [np.zeros((1, 9))]]
    )
    _, strengths, directions = np.linalg.svd(equations, full_matrices=False)
    matrix = directions[-1].reshape(3, 3)

    tolerance = negligible(*src_frame) + negligible(*dst_frame)
    if strengths[-2] < tolerance * strengths[0] or np.linalg.cond(matrix) > 1 / tolerance:
        raise DegenerateError("a homography needs four matches with no three on one line")
    return undo_normalisation(matrix, *src_frame, *dst_frame)


def undo_normalisation(
    matrix: Floats, src_origin: Floats, src_unit: float, dst_origin: Floats, dst_unit: float
) -> Floats:
    """Turn a map between points `(p - origin) / unit` into one between the points p."""
    into_src = np.array([[1, 0, -src_origin[0]], [0, 1, -src_origin[1]], [0, 0, src_unit]])
    to_dst = np.array([[dst_unit, 0, dst_origin[0]], [0, dst_unit, dst_origin[1]], [0, 0, 1]])
    return np.asarray(to_dst @ matrix @ into_src)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Homography(Transform):
    """The map that sends (x, y) to (X / W, Y / W), where (X, Y, W) = `matrix @ (x, y, 1)`.

    Any multiple of the matrix gives the same map. It is scaled so that its last entry is 1, as
    in OpenCV, unless that entry vanishes; then the largest entry of the last row is 1.

    >>> square = [[0, 0], [1, 0], [1, 1], [0, 1]]
    >>> warp = Homography.fit(square, [[1, 1], [7, 1], [5, 3], [3, 3]])
    >>> warp([[0.5, 0.5]])
    array([[4. , 2.5]])
    >>> (warp.inverse() @ warp)([[2, 3]])
    array([[2., 3.]])
    """

    generality: ClassVar[int] = 4
    sample_size: ClassVar[int] = 4
    data_widths: ClassVar[checks.Widths] = {"src": (2,), "dst": (2,)}

    def __init__(self, matrix: ArrayLike) -> None:
        matrix = checks.shaped("matrix", matrix, 3, 3)
        largest, last = max(matrix[2].tolist(), key=abs), matrix[2, 2]
        if largest == 0:
            raise ValueError("the last row of matrix must not be zero")
        self._store(matrix=matrix / (last if abs(last) > 1e-10 * abs(largest) else largest))

    @classmethod
    def fit(cls, src: ArrayLike, dst: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Minimise the weighted sum of squared residuals, from the direct linear transform."""
        src, dst, weights = checks.weighted_data(cls, [src, dst], weights)
        start = rough_start(homography_dlt, src, dst, weights)
        if len(src) == cls.sample_size:
            return cls(start)
        origin = np.average(np.hstack([src, dst]), axis=0, weights=weights)
        centred = undo_normalisation(start, -origin[:2], 1.0, -origin[2:], 1.0)
        columns = kernels.layout.as_columns((src, dst), origin, 1.0)
        polished = kernels.load("homography").least_squares(centred.ravel(), columns, weights)
        return cls._from_local(polished, origin, 1.0)

    @np.errstate(divide="ignore", invalid="ignore")
    def _map_columns(self, columns: Floats) -> Floats:
        """Map (2, n) points. Those on the horizon, where W is 0, have no finite image."""
        mapped = self.matrix[:, :2] @ columns
        mapped += self.matrix[:, 2:]
        return np.asarray(mapped[:2] / mapped[2])

    @classmethod
    def _from_local(cls, parameters: Floats, origin: Floats, unit: float) -> Self:
        """Convert the kernels' parameters, which hold for `((src, dst) - origin) / unit`."""
        return cls(undo_normalisation(parameters.reshape(3, 3), origin[:2], unit, origin[2:], unit))
