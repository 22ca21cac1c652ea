"""Maps p ↦ A p + t in 2D and 3D, from the translation, where A = I, to the affine map.

Each fit centres both point sets and finds A, and then t sends one centroid to the other.
"""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.conditioning import centre, negligible
from robustlib.models.transform import Transform

TOLERANCE = 1e-5  # lets a matrix that was stored in single precision count as a rotation


def best_rotation(covariance: Floats, noise: float) -> Floats:
    """Return the rotation R that maximises the sum of `R * covariance`."""
    u, strengths, vt = np.linalg.svd(covariance)
    if strengths[-2] < noise:
        raise DegenerateError("the points do not fix a rotation: do they lie on one line?")
    if np.linalg.det(u @ vt) < 0:  # a reflection: give way along the weakest direction
        u[:, -1] *= -1
    return np.asarray(u @ vt)


def procrustes(src: Floats, dst: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the rotation R and the shift t that minimise Σ w |R p + t − q|², for (n, d) points."""
    src_centroid, p, src_spread = centre(src, weights)
    dst_centroid, q, dst_spread = centre(dst, weights)
    noise = negligible(src_centroid, src_spread) + negligible(dst_centroid, dst_spread)
    covariance = (weights * q.T) @ p / weights.sum()
    rotation = best_rotation(covariance, noise * src_spread * dst_spread)
    return rotation, dst_centroid - rotation @ src_centroid


def rigid_fit(src: Floats, dst: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Do what `procrustes` does, with all its sums taken in one compiled pass."""
    moments, d = kernels.moments.of_matches(src, dst, weights), src.shape[1]
    src_centroid, dst_centroid, variances = (
        moments[-1, :d],
        moments[-1, d:],
        moments.diagonal().tolist(),
    )
    src_spread, dst_spread = math.sqrt(sum(variances[:d])), math.sqrt(sum(variances[d:]))
    noise = negligible(src_centroid, src_spread) + negligible(dst_centroid, dst_spread)
    rotation = best_rotation(moments[d:-1, :d], noise * src_spread * dst_spread)
    return rotation, dst_centroid - rotation.dot(src_centroid)


def similarity_fit(src: Floats, dst: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the scaled rotation A and the shift t that minimise Σ w |A p + t − q|².

    The best rotation is the same at any scale (Umeyama, 1991).
    """
    rotation, _ = procrustes(src, dst, weights)
    src_centroid, dst_centroid = weights @ src / weights.sum(), weights @ dst / weights.sum()
    turned = (src - src_centroid) @ rotation.T
    scale = np.sum(weights @ (turned * (dst - dst_centroid))) / np.sum(weights @ turned**2)
    return scale * rotation, dst_centroid - scale * rotation @ src_centroid


def affine_fit(src: Floats, dst: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Return the matrix A and the shift t that minimise Σ w |A p + t − q|², for (n, d) points."""
    src_centroid, p, spread = centre(src, weights)
    dst_centroid = weights @ dst / weights.sum()
    root = np.sqrt(weights)[:, None]
    transposed, _, rank, _ = np.linalg.lstsq(
        root * p, root * (dst - dst_centroid), negligible(src_centroid, spread)
    )
    if rank < src.shape[1]:
        raise DegenerateError(f"the points of src lie on one {'line' if rank == 1 else 'plane'}")
    return transposed.T, dst_centroid - src_centroid @ transposed


def is_rotation(linear: Floats) -> bool:
    """Tell whether a square matrix keeps lengths and handedness."""
    distortion = np.abs(linear.T @ linear - np.eye(len(linear))).max()
    return bool(distortion < TOLERANCE and np.linalg.det(linear) > 0)


class AffineFamily(Transform):
    """A family of maps p ↦ A p + t. The `matrix` is 3 × 3 in 2D, and 4 × 4 in 3D."""

    def __init__(self, matrix: ArrayLike) -> None:
        matrix = checks.numbers("matrix", matrix)
        if matrix.shape not in ((3, 3), (4, 4)):
            raise ValueError(f"matrix must have shape (3, 3) or (4, 4), not {matrix.shape}")
        linear, last_row = matrix[:-1, :-1], np.eye(len(matrix))[-1]
        if np.abs(matrix[-1] - last_row).max() > 1e-12 or not self._admits(linear):
            raise ValueError(f"matrix is not that of a {type(self).__name__} map:\n{matrix}")
        self._store(matrix=np.vstack([matrix[:-1], last_row]))

    @classmethod
    def fit(cls, src: ArrayLike, dst: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Minimise the weighted sum of squared residuals, for two (n, d) arrays of points."""
        return cls._from_parts(*cls._solve(*checks.weighted_data(cls, [src, dst], weights)))

    @staticmethod
    def sample_size(src: Floats, dst: Floats) -> int:
        """Return how many matches determine a map."""
        return int(np.shape(src)[-1])

    @property
    def translation(self) -> Floats:
        """The shift t, of shape (d,)."""
        return self.matrix[:-1, -1]

    @staticmethod
    @abstractmethod
    def _solve(src: Floats, dst: Floats, weights: Floats) -> tuple[Floats, Floats]:
        """Return the best A and t."""

    @staticmethod
    def _admits(linear: Floats) -> bool:
        """Tell whether A belongs to the family."""
        return True

    @classmethod
    def _from_parts(cls, linear: Floats, shift: Floats) -> Self:
        """Build a map from an A that is known to belong to the family."""
        matrix = np.zeros((len(shift) + 1,) * 2)
        matrix[:-1, :-1], matrix[:-1, -1], matrix[-1, -1] = linear, shift, 1
        return cls._holding(matrix)

    @classmethod
    def _from_local(cls, parameters: Floats, origin: Floats, unit: float) -> Self:
        """Convert the kernels' [A | t], which holds for `((src, dst) - origin) / unit`."""
        return cls._holding(kernels.layout.affine_matrix(parameters, origin, unit))

    @classmethod
    def _holding(cls, matrix: Floats) -> Self:
        """Build a map from a matrix that is known to belong to the family."""
        transform = object.__new__(cls)
        transform._store(matrix=matrix)
        return transform


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Translation(AffineFamily):
    """A shift.

    >>> Translation.fit([[0, 0], [1, 1]], [[3, 1], [4, 4]]).translation
    array([3., 2.])
    """

    generality: ClassVar[int] = 0

    @staticmethod
    def sample_size(src: Floats, dst: Floats) -> int:
        return 1

    @staticmethod
    def _solve(src: Floats, dst: Floats, weights: Floats) -> tuple[Floats, Floats]:
        return np.eye(src.shape[1]), weights @ (dst - src) / weights.sum()

    @staticmethod
    def _admits(linear: Floats) -> bool:
        return bool(np.abs(linear - np.eye(len(linear))).max() < TOLERANCE)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Rigid(AffineFamily):
    """A rotation and then a shift. It never mirrors.

    >>> motion = Rigid.fit([[0, 0], [5, 0]], [[1, 2], [4, 6]])
    >>> motion.rotation
    array([[ 0.6, -0.8],
           [ 0.8,  0.6]])
    >>> motion([[0, 5]])
    array([[-3.,  5.]])
    """

    generality: ClassVar[int] = 1
    _solve = staticmethod(rigid_fit)
    _admits = staticmethod(is_rotation)

    @property
    def rotation(self) -> Floats:
        """The rotation matrix, of shape (d, d)."""
        return self.matrix[:-1, :-1]


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Similarity(AffineFamily):
    """A rotation, a uniform scaling and then a shift. It never mirrors.

    >>> round(Similarity.fit([[0, 0], [1, 0]], [[1, 2], [4, 6]]).scale, 6)
    5.0
    """

    generality: ClassVar[int] = 2
    _solve = staticmethod(similarity_fit)

    @property
    def scale(self) -> float:
        """The factor by which every length grows."""
        return float(np.linalg.norm(self.matrix[:-1, 0]))

    @property
    def rotation(self) -> Floats:
        """The rotation matrix, of shape (d, d)."""
        return self.matrix[:-1, :-1] / self.scale

    @staticmethod
    def _admits(linear: Floats) -> bool:
        return bool(linear[:, 0].any()) and is_rotation(linear / np.linalg.norm(linear[:, 0]))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Affine(AffineFamily):
    """Any linear map and then a shift. It keeps parallel lines parallel.

    >>> Affine.fit([[0, 0], [1, 0], [0, 1]], [[5, 6], [6, 9], [7, 10]])
    Affine(matrix=[[1.0, 2.0, 5.0], [3.0, 4.0, 6.0], [0.0, 0.0, 1.0]])
    """

    generality: ClassVar[int] = 3
    _solve = staticmethod(affine_fit)

    @staticmethod
    def sample_size(src: Floats, dst: Floats) -> int:
        return int(np.shape(src)[-1]) + 1
