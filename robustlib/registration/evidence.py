"""Judging a settled pose: do the scans hold it in place, and how precisely?"""

import numpy as np

from robustlib.arrays import Floats, Mask
from robustlib.models.conditioning import centroid_and_spread
from robustlib.models.maps import Rigid
from robustlib.registration.iteration import Problem
from robustlib.registration.result import Iteration
from robustlib.registration.steps import plane_jacobian, small_motion
from robustlib.registration.surface import Metric, match
from robustlib.robust.scale import mad_scale, median

SIGNIFICANT = 4  # standard deviations


def _stiffness(last: Iteration) -> tuple[Floats, Floats, float]:
    """Return JᵀWJ, and the centre and the unit of its turns and shifts."""
    centroid, spread = centroid_and_spread(last.pairs.points, last.weights)
    jacobian = plane_jacobian((last.pairs.points - centroid) / spread, last.pairs.normals)
    return (last.weights / last.weights.max() * jacobian.T) @ jacobian, centroid, spread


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
    # Only twin points hold each other in place. Other matches slide, so the planes must judge.
    twins = problem.metric == "point" and last.noise < 0.2 * median(last.pairs.radii)
    metric: Metric = "point" if twins else "plane"
    reach = 1 if twins else 0.5  # how much of a patch is surely inside the scan
    noise = mad_scale(last.pairs.lengths(last.pairs.points - last.pairs.targets, metric))
    push = min(max(10 * noise, 0.1 * spread), 0.5 * spread)
    tolerance = max(0.02 * push, 2 * noise)

    def judge(amount: float) -> tuple[Mask, Mask]:
        """Tell which points fit after a push, and which do not. Past an edge, they do neither."""
        pushed = Rigid._from_parts(*small_motion(amount / spread * weakest, centroid, spread))
        pairs = match(pushed(points), problem.tree, 3 * push)
        inside = np.isfinite(pairs._replace(radii=pairs.radii * reach).residuals("plane"))
        fits = pairs.residuals(metric) <= tolerance
        return inside & fits, inside & ~fits

    points = last.after(sample)
    fitted, missed = judge(0)
    for fits, misses in (judge(push), judge(-push)):
        lost, gained = np.count_nonzero(fitted & misses), np.count_nonzero(missed & fits)
        if lost - gained <= min(SIGNIFICANT * np.sqrt(lost + gained), len(sample) / 3):
            return False  # by McNemar's test, eased for a handful of points that could never pass
    return True
