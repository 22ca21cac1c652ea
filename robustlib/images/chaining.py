"""From maps between pairs of pictures to one frame for them all."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from robustlib.images.geometry import corners, depths
from robustlib.images.linking import Links
from robustlib.images.reading import Picture
from robustlib.models.homography import Homography

Warps: TypeAlias = dict[int, Homography]  # warps[i] maps picture i into the common frame

MAX_DRIFT = 25  # in thresholds; a link that misses by more is false


def chain(links: Links, root: int) -> Warps:
    """Map every picture connected to `root` into its frame, along the most trusted links."""
    trust = {pair: len(link.src) * link.agreement**4 for pair, link in links.items()}
    warps = {root: Homography(np.eye(3))}
    while frontier := [(i, j) for i, j in links if (i in warps) != (j in warps)]:
        i, j = max(frontier, key=trust.__getitem__)
        if j in warps:
            warps[i] = warps[j] @ links[i, j].warp
        else:
            warps[j] = warps[i] @ links[i, j].warp.inverse()
    return warps


def consistent(links: Links, warps: Warps) -> Links:
    """Keep the links that the chain bears out. The rest join look-alikes, or other groups."""
    return {
        (i, j): link
        for (i, j), link in links.items()
        if i in warps
        and np.median((warps[j].inverse() @ warps[i]).residuals(link.src, link.dst))
        <= MAX_DRIFT * link.threshold
    }


def central(pictures: Sequence[Picture], warps: Warps) -> int:
    """Return the picture around which the others lie closest, and so are stretched least."""

    def sprawl(reference: int) -> float:
        frame, total = corners(pictures[reference]), 0.0
        into_reference = warps[reference].inverse()
        for i in warps:
            outline, warp = corners(pictures[i]), into_reference @ warps[i]
            if depths(warp, outline).min() <= 0:
                return math.inf
            total += np.sum((warp(outline) - frame.mean(axis=0)) ** 2)
        return float(total / (1 + np.sum(frame[2] ** 2)))

    return min(warps, key=sprawl)
