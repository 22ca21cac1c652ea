"""Circles in an edge map.

The centres are voted on one radius at a time, so only one plane of the accumulator ever exists.
Then each peak is fitted to its pixels. The clearest claim theirs first, which leaves nothing for
the same circle's peaks at neighbouring centres and radii.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats
from robustlib.consensus.luck import log_binomial_tail
from robustlib.hough.centers import center_peaks
from robustlib.hough.grids import Bytes, edge_map
from robustlib.hough.peak import Peak, best_first
from robustlib.interrupts import interruptible
from robustlib.models.circle import Circle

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
    fits = fit_outlines(pixels, center_peaks(pixels, radii, float(min_share)))
    circles = fits[(fits[:, 2] > radii[0] - 1.5) & (fits[:, 2] < radii[-1] + 1.5)]
    clarity = np.array([credible_share(pixels, circle, min_share, tried)[1] for circle in circles])
    peaks = []
    for circle in circles[np.argsort(-clarity, kind="stable")[: np.count_nonzero(clarity)]]:
        share, _ = credible_share(pixels, circle, min_share, tried)  # of the pixels that are left
        if share:
            kernels.hough.outlines.claim_circle(pixels, circle)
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


def fit_outlines(pixels: Bytes, circles: Floats) -> Floats:
    """Fit each row (x, y, radius) to the edge pixels near it. Rows that meet become one."""
    least_squares = kernels.load("circle").least_squares
    for band in FIT_BANDS:
        fits = np.empty_like(circles)
        for k, circle in enumerate(circles):
            columns = kernels.hough.outlines.outline_pixels(pixels, circle, band)
            fits[k] = least_squares(circle, columns, np.ones(columns.shape[1]))
        growth = fits[:, 2:] / circles[:, 2:]
        fits = np.where((growth > 0.5) & (growth < 2), fits, circles)  # a line may lead one away
        circles = fits[np.sort(np.unique(fits.round(3), axis=0, return_index=True)[1])]
    return circles


def credible_share(
    pixels: Bytes, circle: Floats, min_share: float, tried: int
) -> tuple[float, float]:
    """Return the outline's share on unclaimed edges, and that share discounted for clutter.

    Both are 0 if it is too small, or if the clutter around the circle could give it by chance.
    """
    hits, arcs = kernels.hough.outlines.arcs_held(pixels, circle, 0.0, kernels.hough.outlines.FREE)
    share = hits / max(arcs, kernels.hough.outlines.arc_count(circle[2]) / 2)
    if share < min_share:
        return 0.0, 0.0
    clutter = kernels.hough.outlines.clutter(pixels, circle)
    # Edges come in curves, so two neighbouring arcs count as one piece of evidence.
    luck = log_binomial_tail(hits // 2, arcs // 2, clutter)
    return (share, share * (1 - clutter)) if luck < -math.log(tried) else (0.0, 0.0)
