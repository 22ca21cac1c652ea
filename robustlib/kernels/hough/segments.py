"""Growing patches of edgels into line segments.

`edgels`, `places` and `lookup` are as in `kernels.hough.edgels`. A segment's edgels are wiped from
`lookup`, so that no other can have them. A line is its normal n and its offset d, with n·p = d.
"""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, helper, kernel
from robustlib.kernels.hough.edgels import BAND, fit, project
from robustlib.kernels.hough.patches import straightest_part
from robustlib.kernels.hough.strokes import Counts, Pair

ALIGNED = math.cos(math.radians(22.5))
MAX_GAP = 4.5  # pixels between a segment's edgels
LEAST_FILL = 0.65  # edgels for each pixel of length; an unbroken diagonal has 0.71
SLENDER = 80  # the least ratio of length to scatter; the contours of a texture wobble more


@formula
def most_central(edgels: Floats, members: Indices, direction: Pair) -> int:
    """Return the edgel nearest to the mean of some, in one direction."""
    mean = 0.0
    for index in members:
        mean += project(edgels, index, direction) / len(members)
    best, least = 0, np.inf
    for index in members:
        distance = abs(project(edgels, index, direction) - mean)
        if distance < least:
            best, least = index, distance
    return best


@formula
def lies_along(edgels: Floats, index: int, normal: Pair, offset: float) -> bool:
    """Tell whether an edgel is on a line, and faces as it does."""
    aligned = edgels[index, 2] * normal[0] + edgels[index, 3] * normal[1] >= ALIGNED
    return bool(aligned and abs(project(edgels, index, normal) - offset) <= BAND)


@formula
def follow(
    edgels: Floats, lookup: Counts, normal: Pair, offset: float, anchor: int, run: Indices
) -> int:
    """Walk both ways along a line from an edgel, up to a gap. List those met, and count them."""
    flat = int(abs(normal[1]) > abs(normal[0]))  # walk by columns if so, and otherwise by rows
    across, along = normal[flat], normal[1 - flat]
    length, breadth = lookup.shape[flat], lookup.shape[1 - flat]
    hop, stride = (1, length) if flat else (breadth, 1)
    span, origin, count = (BAND + 1) / abs(across), max(round(edgels[anchor, 1 - flat]), 0), 0
    for way, start, stop in ((1, origin, length), (-1, origin - 1, -1)):
        sign = math.copysign(1, across) * way
        forward = (sign * across, -sign * along) if flat else (-sign * along, sign * across)
        reached = project(edgels, anchor, forward)
        for i in range(start, stop, way):
            middle = (offset - along * i) / across
            if i * forward[1 - flat] + middle * forward[flat] > reached + MAX_GAP + 2 * BAND:
                break
            for j in range(max(math.ceil(middle - span), 0), min(int(middle + span) + 1, breadth)):
                other = lookup.flat[np.uintp(i * hop + j * stride)] - 1
                if other >= 0 and lies_along(edgels, other, normal, offset):
                    position = project(edgels, other, forward)
                    if position <= reached + MAX_GAP:
                        run[count], count, reached = other, count + 1, max(reached, position)
    return count


@helper
def grow(
    edgels: Floats, lookup: Counts, members: Indices, scratch: Floats, runs: Indices
) -> tuple[Indices, Pair, float]:
    """Fit a line and follow it, in turns, while it gains edgels. Return them and the line."""
    spare = 0  # the row of `runs` that does not hold `members`
    while True:
        normal, offset = fit(edgels, members, scratch)
        anchor = most_central(edgels, members, (-normal[1], normal[0]))
        count = follow(edgels, lookup, normal, offset, anchor, runs[spare])
        if count <= len(members):
            return members, normal, offset
        members, spare = runs[spare][:count], 1 - spare


@formula
def measure(edgels: Floats, members: Indices, normal: Pair, offset: float, ends: Floats) -> float:
    """Write a segment's two ends, and return its length, or 0 if it is too thin or too wobbly."""
    low, high, squares = np.inf, -np.inf, 0.0
    for index in members:
        position = project(edgels, index, (-normal[1], normal[0]))
        low, high = min(low, position), max(high, position)
        squares += (project(edgels, index, normal) - offset) ** 2
    for end, position in enumerate((low, high)):
        ends[end, 0] = offset * normal[0] - position * normal[1]
        ends[end, 1] = offset * normal[1] + position * normal[0]
    scatter = math.sqrt(squares / len(members))
    return high - low if SLENDER * scatter <= high - low <= len(members) / LEAST_FILL else 0.0


@kernel
def grow_patches(
    edgels: Floats,
    places: Indices,
    lookup: Counts,
    members: Indices,
    spans: Indices,
    seed_size: float,
    min_length: float,
) -> Floats:
    """Return the ends of the segments that grow from each patch `members[start:stop]` in turn."""
    total = len(edgels)
    scratch, runs = np.empty((2, total), np.float32), np.empty((2, total), np.intp)
    tried = np.zeros(total, np.int32)  # the last patch, from 1, to grow over each edgel
    ends, count = np.empty((total // 2 + 1, 2, 2)), 0
    for k in range(len(spans)):
        patch = members[spans[k, 0] : spans[k, 1]]
        while True:
            size = 0
            for index in patch:  # keep what is free and untried
                patch[size] = index
                size += lookup.flat[places[index]] > 0 and tried[index] <= k
            if size < seed_size:
                break
            straight = straightest_part(edgels, patch[:size], scratch)
            own, normal, offset = grow(edgels, lookup, patch[:straight], scratch, runs)
            is_segment = measure(edgels, own, normal, offset, ends[count]) >= min_length
            count, patch = count + is_segment, patch[straight:size]
            for index in own:
                tried[index] = k + 1
                if is_segment:
                    lookup.flat[places[index]] = 0
    return ends[:count].copy()
