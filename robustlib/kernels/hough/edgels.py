"""Edgels: edge pixels with a sub-pixel position and a direction.

`edgels` has a row (x, y, unit gradient) for each, and `places` its index in the flattened image.
The image `lookup` leads back: it holds an edgel's row plus 1, or 0 where there is none.
"""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.hough.strokes import Counts, Pair, nearest_line

BAND = 1.0  # pixels to either side of a line within which an edgel is on it


@formula
def strength(dx: Counts, dy: Counts, x: int, y: int) -> float:
    """Return the size of the gradient at the nearest pixel within the image."""
    at = np.uintp(min(max(y, 0), dx.shape[0] - 1)), np.uintp(min(max(x, 0), dx.shape[1] - 1))
    return math.sqrt(np.float32(dx[at] ** 2 + dy[at] ** 2))


@kernel
def locate(places: Indices, dx: Counts, dy: Counts, lookup: Counts) -> Floats:
    """Return the edgels at these rising places, and fill in `lookup`."""
    edgels, width, y = np.empty((len(places), 4), np.float32), dx.shape[1], 0
    for i in range(len(places)):
        while places[i] >= (y + 1) * width:
            y += 1
        x = places[i] - y * width
        # The edge is at the top of a parabola through three strengths, in the row or the column.
        right = int(abs(dx[y, x]) > abs(dy[y, x]))
        down = 1 - right
        before, after = strength(dx, dy, x - right, y - down), strength(dx, dy, x + right, y + down)
        here = strength(dx, dy, x, y)
        shift = min(max((after - before) / max(4 * here - 2 * (before + after), 1e-3), -1.0), 1.0)
        edgels[i, 0], edgels[i, 1] = x + shift * right, y + shift * down
        edgels[i, 2], edgels[i, 3] = dx[y, x] / here, dy[y, x] / here
        lookup[y, x] = i + 1
    return edgels


@formula
def project(edgels: Floats, index: int, direction: Pair) -> float:
    """Return how far an edgel lies from the origin in one direction."""
    edgel = edgels[np.uintp(index)]
    return float(edgel[0] * direction[0] + edgel[1] * direction[1])


@formula
def gather(edgels: Floats, members: Indices, x: Floats, y: Floats) -> Pair:
    """Copy the positions of some edgels into `x` and `y`, and return their mean direction."""
    cos, sin = 0.0, 0.0
    for i in range(len(members)):
        edgel = edgels[np.uintp(members[i])]
        x[i], y[i], cos, sin = edgel[0], edgel[1], cos + edgel[2], sin + edgel[3]
    length = math.sqrt(cos * cos + sin * sin)
    return cos / length, sin / length


@formula
def fit(edgels: Floats, members: Indices, scratch: Floats) -> tuple[Pair, float]:
    """Return the n and d of the line n·p = d nearest to some edgels, with n facing as they do."""
    x, y = scratch[0][: len(members)], scratch[1][: len(members)]
    return nearest_line(x, y, gather(edgels, members, x, y))
