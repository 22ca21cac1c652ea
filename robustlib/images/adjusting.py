"""Removing drift: fitting all the homographies at once, to the inliers of all the links.

Along a chain, small errors add up, until two pictures that overlap no longer meet. Gauss-Newton
steps spread the error over every link. A step replaces each warp H by H (I + D), where the
3 × 3 matrix D has eight unknowns and a last entry of 0.
"""

import numpy as np

from robustlib.arrays import Floats
from robustlib.images.chaining import Warps
from robustlib.images.linking import Links
from robustlib.images.pairs import Alignment
from robustlib.models.homography import Homography

SCALES = (16, 8, 4, 2, 1, 0.5, 0.5)  # of the Cauchy weights, in thresholds; one for each step


def adjust(warps: Warps, links: Links, reference: int) -> Warps:
    """Minimise the robust transfer error of every link. The reference keeps its warp."""
    if len(links) < len(warps):  # a tree has no loop to close
        return warps
    unknowns = {i: 8 * place + np.arange(8) for place, i in enumerate(warps)}
    free = np.concatenate([unknowns[i] for i in warps if i != reference])
    for scale in SCALES:
        normal, gradient = np.zeros((8 * len(warps),) * 2), np.zeros(8 * len(warps))
        for (i, j), link in links.items():
            jacobian, errors = linearise(warps[j].inverse() @ warps[i], link, scale)
            both = np.concatenate([unknowns[i], unknowns[j]])
            normal[np.ix_(both, both)] += jacobian.T @ jacobian
            gradient[both] += jacobian.T @ errors
        step = np.zeros_like(gradient)
        units = np.sqrt(normal.diagonal()[free])  # the entries of D differ vastly in size
        balanced = normal[np.ix_(free, free)] / np.outer(units, units)
        step[free] = -np.linalg.solve(balanced, gradient[free] / units) / units
        warps = {
            i: warp @ Homography(np.eye(3) + np.append(step[unknowns[i]], 0).reshape(3, 3))
            for i, warp in warps.items()
        }
    return warps


def linearise(between: Homography, link: Alignment, scale: float) -> tuple[Floats, Floats]:
    """Return a link's weighted errors, (2n,), after their Jacobian in both pictures' D, (2n, 16).

    The step turns the map G between the pictures into (I − D_dst) G (I + D_src), to first order.
    """
    p = np.column_stack([link.src, np.ones(len(link.src))])
    q = p @ between.matrix.T
    landed = q[:, :2] / q[:, 2:]
    division = np.dstack([np.tile(np.eye(2), (len(p), 1, 1)), -landed]) / q[:, 2, None, None]
    by_src = np.einsum("nar,nc->narc", division @ between.matrix, p).reshape(-1, 9)
    by_dst = np.einsum("nar,nc->narc", -division, q).reshape(-1, 9)

    errors = landed - link.dst
    root_weights = np.repeat(1 / np.hypot(scale * link.threshold, np.hypot(*errors.T)), 2)
    jacobian = np.hstack([by_src[:, :8], by_dst[:, :8]])
    return jacobian * root_weights[:, None], errors.ravel() * root_weights
