"""Judging a settled pose: do the scans hold it in place, and how precisely?"""

import math
from itertools import count

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Mask
from robustlib.errors import DegenerateError
from robustlib.registration.moving import linearise
from robustlib.registration.result import Iteration
from robustlib.registration.sampling import sample
from robustlib.registration.surface import Matcher, Surface
from robustlib.robust.scale import floored_scale, median

SIGNIFICANT = 4  # standard deviations
FREEDOMS = {2: slice(2, 5), 3: slice(0, 6)}  # of a small motion's six amounts, by dimension
FLAT_SHARE = 0.08  # chance makes about 1% of the patches flat in a cloud that fills space
BY_CHANCE = 0.25  # a partner is close if this share of the pushed points have one as close
PROBES = 250
SLIDES = (
    "src could slide or turn on dst and fit as well: either the overlap is flat, round or "
    "straight, or the start is too far off"
)
FILLS_SPACE = (
    "dst fills space and shows no surface, so src must be the same points, and no pose was found "
    "that lays them on their twins: give a closer start, or register the outer surfaces"
)


def standard_error(match: Matcher, last: Iteration, *, last_chance: bool) -> float:
    """Return how far noise may move the pose, in radians and overlap sizes, or raise if it is free.

    The pose is pushed both ways along its weakest direction, and the fit must suffer. The
    stiffness alone cannot tell, since noise in the normals makes a flat wall look bumpy.
    """
    pairs, amounts = last.pairs, np.zeros(6)
    system, centre, spread = linearise(pairs, last.weights)
    free = FREEDOMS[pairs.dimension]
    stiffnesses, directions = np.linalg.eigh(system[free, free])
    noise = floored_scale(pairs.heights, 0.0)
    leeway = 1 if last_chance else 0.3  # in doubt, a larger sample can look again
    if noise > leeway * max(median(pairs.radii), 0.05 * spread):  # src hangs in the air
        raise DegenerateError(SLIDES)

    push = min(max(10 * noise, 0.1 * spread), 0.5 * spread)
    amounts[free] = push / spread * directions[:, 0]
    poses: list[Floats] = [
        kernels.registration.sliding.motion(way * amounts, centre, spread, pairs.dimension)
        @ last.after.matrix
        for way in (0, 1, -1)
    ]
    probe = Matcher(match.points, match.surface, 3 * push)
    if pairs.flat.mean() < FLAT_SHARE and _fills_space(match.surface.scan):
        if not (_sits_on_twins(probe, poses) or _many_have_twins(probe, poses)):
            raise DegenerateError(FILLS_SPACE)
    elif not (
        (match.metric == "point" and _sits_on_twins(probe, poses))
        or _leaves_surface(probe, poses, tolerance=max(0.02 * push, 2 * noise))
    ):
        raise DegenerateError(SLIDES)
    return last.noise / spread * math.sqrt((1 / np.maximum(stiffnesses, 1e-12)).sum())


def _fills_space(scan: Floats) -> bool:
    """Tell whether a scan has few flat patches at any scale. Thinning it looks past its noise."""
    still = np.eye(scan.shape[1] + 1)
    for level in count():
        thinned = sample(scan, PROBES * 4**level)
        patches = Matcher(sample(thinned, PROBES), Surface(thinned), np.inf).pairs(still)
        if patches.flat.mean() >= FLAT_SHARE:
            return False
        if len(thinned) == len(scan):
            break
    return True


def _sits_on_twins(probe: Matcher, poses: list[Floats]) -> bool:
    """Tell whether the points are far nearer to the scan's than pushed, which pins any shape."""
    still, *pushed = (median(probe.distances(pose)) for pose in poses)
    return min(pushed) > 3 * still


def _many_have_twins(probe: Matcher, poses: list[Floats]) -> bool:
    """Tell whether, inside a cloud, far more points have a close partner than when pushed.

    This finds twins that are noisy, or that only some of the points have.
    """
    matched = [probe.pairs(pose) for pose in poses]
    still, *pushed = (pairs.distances[pairs.distances <= pairs.radii] for pairs in matched)
    if not all(map(len, pushed)):
        return False
    close = min(np.quantile(distances, BY_CHANCE) for distances in pushed)
    excess = np.count_nonzero(still < close) - BY_CHANCE * len(still)
    return bool(excess > max(0.15 * len(still), SIGNIFICANT * math.sqrt(len(still) / 2)))


def _leaves_surface(probe: Matcher, poses: list[Floats], tolerance: float) -> bool:
    """Tell whether each push takes points off the surface.

    Only the middle of each patch counts, so that sliding off the scan's edge proves nothing.
    """
    heights = np.full((len(poses), len(probe.points)), np.nan)
    for row, pose in zip(heights, poses, strict=True):
        pairs = probe.pairs(pose, share=0.5)
        row[pairs.indices] = pairs.heights
    on, off = heights <= tolerance, heights > tolerance
    return all(_outnumbers(on[0] & off[way], on[way] & off[0]) for way in (1, 2))


def _outnumbers(lost: Mask, gained: Mask) -> bool:
    """Tell whether more points were lost than chance would explain (McNemar's test)."""
    losses, gains = np.count_nonzero(lost), np.count_nonzero(gained)
    return bool(losses - gains > SIGNIFICANT * math.sqrt(losses + gains))
