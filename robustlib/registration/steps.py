"""The step from points to planes, on plain arrays. The `sliding` kernels take it for `icp`."""

import numpy as np

from robustlib.arrays import Floats


def plane_jacobian(arms: Floats, normals: Floats) -> Floats:
    """Return how fast (n, d) points rise along their normals under each small turn and shift.

    There is one turn for each pair of axes, so the shape is (n, 3) in 2D and (n, 6) in 3D.
    """
    i, j = np.triu_indices(arms.shape[1], 1)
    return np.hstack([arms[:, i] * normals[:, j] - arms[:, j] * normals[:, i], normals])


def small_motion(amounts: Floats, centre: Floats, unit: float) -> tuple[Floats, Floats]:
    """Return R and t for amounts of each turn and shift, taken about a centre and in a unit.

    I + A, for a skew matrix A, is only nearly a rotation. Cayley's (I − A/2)⁻¹(I + A/2) is one.
    """
    identity = np.eye(len(centre))
    skew, (i, j) = np.zeros_like(identity), np.triu_indices(len(centre), 1)
    skew[j, i], skew[i, j] = amounts[: len(i)], -amounts[: len(i)]
    inverse = np.linalg.inv(identity - skew / 2)
    rotation = inverse @ (identity + skew / 2)
    return rotation, centre - rotation @ centre + unit * inverse @ amounts[-len(centre) :]


def point_to_plane(
    points: Floats, targets: Floats, normals: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    """Return R and t from one Gauss-Newton step on Σ w (n · (R p + t − q))², for (n, d) arrays.

    Along a direction that the planes leave free, the step is zero (Chen and Medioni, 1992).

    >>> floor, up = np.array([[0.0, 0], [1, 0], [2, 0]]), np.array([[0.0, 1]] * 3)
    >>> point_to_plane(floor + [5, 2], floor, up, np.ones(3))[1].round(6) + 0
    array([ 0., -2.])
    """
    centroid = weights @ points / weights.sum()
    spread = np.sqrt(np.sum(weights @ (points - centroid) ** 2) / weights.sum()) or 1.0
    jacobian = plane_jacobian((points - centroid) / spread, normals)
    gaps = np.einsum("ij,ij->i", targets - points, normals) / spread
    weighted = weights * jacobian.T
    amounts = np.linalg.lstsq(weighted @ jacobian, weighted @ gaps, rcond=1e-9)[0]
    return small_motion(amounts, centroid, spread)
