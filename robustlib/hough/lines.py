"""Lines in an edge map.

Silencing a window around each peak must either leave side peaks or merge close lines. So we
silence the *voters* instead: a line claims its pixels, and their votes are withdrawn from every
bin. Its plateau, its side peaks and its twin at (θ + π, −d) all go with them.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks, kernels
from robustlib.arrays import Floats, Mask
from robustlib.hough.grids import edge_map, polar_grid
from robustlib.hough.peak import Peak, best_first
from robustlib.interrupts import interruptible
from robustlib.models.hyperplanes import Line

PATIENCE = 5  # a line between two bins can outvote both, so look a little past the last full bin
ANGLES_AT_ONCE = 64  # Python can be interrupted between kernels


@interruptible
def hough_lines(
    edges: ArrayLike, *, min_votes: int, angle_step: float = math.pi / 180, offset_step: float = 1.0
) -> list[Peak[Line]]:
    """Find the straight lines in an edge map, best first.

    Args:
        edges: Shape (height, width), nonzero on edges. x is the column and y the row.
        min_votes: The fewest edge pixels that make a line.
        angle_step: The bins' size in θ, in radians.
        offset_step: The bins' size in d, in pixels.

    Returns:
        One peak for each line. `.model` is fitted to the line's pixels, so it is finer than the
        bins. `.votes` counts the pixels in a strip along it, `offset_step` wide.

    >>> edges = np.zeros((60, 80), dtype=bool)
    >>> edges[17, :] = edges[:40, 25] = True
    >>> for peak in hough_lines(edges, min_votes=20):
    ...     print(peak.model.normal.round(2), round(peak.model.offset), peak.votes)
    [0. 1.] -17 80
    [1. 0.] -25 40
    """
    mask = edge_map(edges)
    min_votes = checks.limit("min_votes", min_votes)
    grid = polar_grid(mask.shape, angle_step, offset_step)
    peaks, misses = [], 0
    for normal, offset, votes in fullest_lines(mask, *grid):
        if votes >= min_votes:
            peaks.append(Peak(Line(normal, -offset), votes))
        misses = 0 if votes >= min_votes else misses + 1
        if misses == PATIENCE:
            break
    return best_first(peaks)


def fullest_lines(
    mask: Mask, angles: Floats, offsets: Floats
) -> Iterator[tuple[tuple[float, float], float, int]]:
    """Yield the normal, offset and votes of line after line, until no pixel is left."""
    edges, pixels = kernels.hough.bitmaps.pack(mask)
    free, voters = (edges[0].copy(), edges[1].copy()), np.empty_like(pixels)
    kernels.hough.votes.enrol(voters, pixels, 0)
    angle_step, step = angles[1], offsets[1] - offsets[0]
    votes = np.empty((len(angles), len(offsets)), np.int32)
    ceilings = np.empty(len(angles), np.int32)
    for start in range(0, len(angles), ANGLES_AT_ONCE):
        rows = slice(start, start + ANGLES_AT_ONCE)
        kernels.hough.votes.vote(votes[rows], ceilings[rows], voters, angles[rows], step)

    # From here on, `voters[:, :claimed]` lists the pixels whose votes are to be withdrawn.
    claimed, withdrawn = 0, np.zeros(len(angles), np.intp)
    while claimed < voters.shape[1]:
        row, column = kernels.hough.votes.fullest_bin(
            votes, ceilings, withdrawn, voters, claimed, angles, step
        )
        normal, offset, count, claimed = kernels.hough.strips.claim_line(
            mask, edges, free, voters, claimed, angles[row], offsets[column], angle_step, step
        )
        yield normal, offset, max(count, int(votes[row, column]))
