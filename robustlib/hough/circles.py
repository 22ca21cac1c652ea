"""Circles in an edge map.

The centres are voted on one radius at a time, so only one plane of the accumulator ever exists.
Then each peak is fitted to its pixels. The clearest claim theirs first, which leaves nothing for
the same circle's peaks at neighbouring centres and radii.
"""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.consensus.chance import log_binomial_tail
from robustlib.hough.grids import edge_map, require_room
from robustlib.hough.peak import Peak, best_first
from robustlib.interrupts import interruptible
from robustlib.models.circle import Circle

Bytes: TypeAlias = NDArray[np.uint8]

LEAST_RADIUS = 3  # any smaller blob of pixels is as round as a circle
MAX_RADII = 10_000
FIT_BANDS = (2.0, 1.5, 1.0)  # tolerances to either side of the outline, narrowing with each fit


@interruptible
def hough_circles(
    edges: ArrayLike, radii: ArrayLike, *, min_share: float = 0.5
) -> list[Peak[Circle]]:
    """Find the circles in an edge map, best first.

    Args:
        edges: Shape (height, width), nonzero on edges. x is the column and y the row.
        radii: The radii to try, in pixels. Each finds the circles within about a pixel of it.
        min_share: The least share of a circle's outline that must lie on edges.

    Returns:
        One peak for each circle that stands out from the clutter around it. `.model` is fitted to
        the circle's pixels. `.votes` is the share of its outline that lies on edges, from 0 to 1,
        so that size is no advantage. Up to half of the outline is excused if the border cuts it.

    >>> y, x = np.indices((60, 80))
    >>> edges = abs(np.hypot(x - 50, y - 25) - 12) < 0.5
    >>> [peak] = hough_circles(edges, range(5, 25))
    >>> peak.model.center.round(), round(peak.model.radius), peak.votes
    (array([50., 25.]), 12, 1.0)
    """
    mask = edge_map(edges)
    radii = checked_radii(radii)
    checks.probability("min_share", min_share, allow_one=True)
    pixels, tried = mask.view(np.uint8), mask.size * len(radii)
    fits = (fit_outline(pixels, peak) for peak in center_peaks(pixels, radii, min_share))
    low, high = radii[[0, -1]] + [-1.5, 1.5]
    circles = [circle for circle in fits if low < circle[2] < high]
    judged = [(circle, *credible_share(pixels, circle, tried)) for circle in circles]
    peaks = []
    for circle, share, _ in sorted(judged, key=lambda entry: -entry[2]):  # the clearest first
        if share >= min_share:
            share, _ = credible_share(pixels, circle, tried)  # of the pixels that are left
        if share >= min_share:
            kernels.hough.claim_circle(pixels, circle)
            peaks.append(Peak(Circle(circle[:2], circle[2]), share))
    return best_first(peaks)


def checked_radii(radii: ArrayLike) -> Floats:
    """Require one radius or a list of them, and return them sorted."""
    radii = checks.numbers("radii", np.atleast_1d(radii))
    if radii.ndim != 1 or not 1 <= len(radii) <= MAX_RADII:
        raise ValueError(f"radii must list 1 to {MAX_RADII:,} numbers, not shape {radii.shape}")
    if radii.min() < LEAST_RADIUS:
        raise ValueError(f"radii must be at least {LEAST_RADIUS} pixels, not {radii.min():g}")
    return np.unique(radii)


def center_peaks(pixels: Bytes, radii: Floats, min_share: float) -> Floats:
    """Return the (x, y, radius) of the peaks at every radius."""
    margin = (
        math.ceil(1.5 * radii[-1] + kernels.hough.FLANK * kernels.hough.tolerance(radii[-1])) + 2
    )
    require_room(math.prod(side + 2.0 * margin for side in pixels.shape), "use smaller radii")
    inside, near = np.pad(np.ones_like(pixels), margin), np.pad(pixels, margin)
    peaks, spread = [], 0
    for radius in radii:
        while spread < round(kernels.hough.tolerance(radius)):  # thicken the edges by a pixel
            near[1:-1, 1:-1] |= near[:-2, 1:-1] | near[2:, 1:-1] | near[1:-1, :-2] | near[1:-1, 2:]
            near &= inside
            spread += 1
        peaks.append(kernels.hough.circle_peaks(near, inside, margin, radius, min_share))
    return np.concatenate(peaks)


def fit_outline(pixels: Bytes, circle: Floats) -> Floats:
    """Fit (x, y, radius) to the edge pixels near it."""
    for band in FIT_BANDS:
        columns = kernels.hough.outline_pixels(pixels, circle, band)
        fitted = kernels.load("circle").least_squares(circle, columns, np.ones(columns.shape[1]))
        if not 0.5 < fitted[2] / circle[2] < 2:  # a straight edge has led it away
            break
        circle = fitted
    return circle


def credible_share(pixels: Bytes, circle: Floats, tried: int) -> tuple[float, float]:
    """Return the outline's share on unclaimed edges, and that share discounted for clutter.

    Both are 0 if the clutter around the circle could give such a share by chance.
    """
    share, hits, arcs, clutter = kernels.hough.inspect_circle(pixels, circle)
    # Edges come in curves, so two neighbouring arcs count as one piece of evidence.
    luck = log_binomial_tail(hits // 2, arcs // 2, clutter)
    return (share, share * (1 - clutter)) if luck < -math.log(tried) else (0.0, 0.0)
