"""Likely centres of circles. They vote one radius at a time, in one plane of bins."""

import math
from itertools import groupby

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats
from robustlib.hough.grids import Bytes, require_room


def center_peaks(pixels: Bytes, radii: Floats, min_share: float) -> Floats:
    """Return the (x, y, radius) of the peaks at every radius."""
    centers, summits = kernels.hough.centers, kernels.hough.summits
    tolerance = kernels.hough.outlines.tolerance
    # In the flattened map two margins adjoin, and no step from a bin in use can cross both.
    margin = math.ceil(0.75 * radii[-1] + summits.FLANK * tolerance(radii[-1])) + 2
    require_room(math.prod(side + 2.0 * margin for side in pixels.shape), "use smaller radii")
    padding = (margin, margin), (margin, margin + -(pixels.shape[1] + 2 * margin) % 8)
    votes = np.pad(pixels, padding)  # its rows are whole 8-byte words
    visible, width = np.empty_like(votes), votes.shape[1]
    reach, peaks = math.ceil(radii[-1]) * (width + 1), []
    for spread, group in groupby(radii, lambda radius: round(tolerance(radius))):
        folded = centers.fold(np.pad(thickened(pixels, spread), padding), reach)
        for radius in group:
            steps = centers.outline_steps(radius)
            centers.vote(votes.reshape(4, -1), folded, reach + steps[0] + width * steps[1])
            centers.count_visible(visible, steps, margin, *pixels.shape)
            peaks.append(summits.peaks(votes, visible, margin, radius, steps.shape[1], min_share))
    return np.concatenate(peaks)


def thickened(pixels: Bytes, spread: int) -> Bytes:
    """Mark the pixels that are at most so many steps from an edge."""
    near = np.pad(pixels, 1)
    for _ in range(spread):
        near[1:-1, 1:-1] |= near[:-2, 1:-1] | near[2:, 1:-1] | near[1:-1, :-2] | near[1:-1, 2:]
    return near[1:-1, 1:-1]
