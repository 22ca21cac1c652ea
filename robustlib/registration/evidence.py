"""Judging a settled pose: do the scans hold it in place, and how precisely?"""

import numpy as np

from robustlib.arrays import Floats
from robustlib.models.conditioning import centroid_and_spread
from robustlib.models.maps import Rigid
from robustlib.registration.iteration import Problem
from robustlib.registration.result import Iteration
from robustlib.registration.steps import plane_jacobian, small_motion
from robustlib.registration.surface import Pairs, match
from robustlib.robust.scale import mad_scale, median

SIGNIFICANT = 4  # standard deviations


def _stiffness(last: Iteration) -> tuple[Floats, Floats, float]:
    """Return JᵀWJ, and the centre and the unit of its turns and shifts."""
    centroid, spread = centroid_and_spread(last.pairs.points, last.weights)
    jacobian = plane_jacobian((last.pairs.points - centroid) / spread, last.pairs.normals)
    return (last.weights * jacobian.T) @ jacobian, centroid, spread


def standard_error(last: Iteration) -> float:
    """Return how far noise may have moved the pose, in radians and in sizes of the overlap."""
    stiffness, _, spread = _stiffness(last)
    variances = 1 / np.maximum(np.linalg.eigvalsh(stiffness), 1e-12)
    return float(last.noise / spread * np.sqrt(variances.sum()))


def is_pinned(sample: Floats, last: Iteration, problem: Problem) -> bool:
    """Push the pose both ways along its weakest direction, and tell whether the fit suffers.

    The stiffness alone cannot tell, since noise in the normals makes a flat wall look bumpy.
    """
    stiffness, centroid, spread = _stiffness(last)
    weakest = np.linalg.eigh(stiffness).eigenvectors[:, 0]
    noise = mad_scale(last.pairs.lengths(last.pairs.points - last.pairs.targets, "plane"))
    if noise > max(median(last.pairs.radii), 0.05 * spread):  # src hangs in the air
        return False
    push, points = min(max(10 * noise, 0.1 * spread), 0.5 * spread), last.after(sample)
    motions = (small_motion(way * push / spread * weakest, centroid, spread) for way in (0, 1, -1))
    still, *pushed = (
        match(Rigid._from_parts(*motion)(points), problem.tree, 3 * push) for motion in motions
    )
    if problem.metric == "point" and all(
        median(pairs.distances) > 3 * median(still.distances) for pairs in pushed
    ):
        return True  # each point sits on its twin, which pins even a flat or tiny scan
    return all(_fits_worse(pairs, still, tolerance=max(0.02 * push, 2 * noise)) for pairs in pushed)


def _fits_worse(pushed: Pairs, still: Pairs, tolerance: float) -> bool:
    """Tell whether more points left the surface than chance would explain (McNemar's test).

    Only the middle of each patch counts, so that sliding off the scan's edge proves nothing.
    """
    before, after = (
        pairs._replace(radii=pairs.radii / 2).residuals("plane") for pairs in (still, pushed)
    )
    inside = np.isfinite(before + after)
    lost = np.count_nonzero(inside & (before <= tolerance) & (after > tolerance))
    gained = np.count_nonzero(inside & (after <= tolerance) & (before > tolerance))
    return bool(lost - gained > SIGNIFICANT * np.sqrt(lost + gained))
