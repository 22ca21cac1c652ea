"""The Hough transform's loops over pixels.

`pixels` is an edge map of bytes: 0, `FREE` or `CLAIMED`. Lists of pixels are columns (x, y).
A line is its normal (cos θ, sin θ) and its offset d; a circle is (x, y, radius).
"""

import math
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats, Indices
from robustlib.kernels.compiling import formula, helper, kernel

Counts: TypeAlias = NDArray[np.integer[Any]]
Pair: TypeAlias = tuple[float, float]

# Given a plain int constant, numba would compile a function once for each value.
FREE, CLAIMED, FOR, AGAINST = cast(list[int], np.array([1, 2, 1, -1]))
BLOCK = 1024  # pixels whose bins are computed at once, which vectorises, before they are counted
THICKEST = 32  # pixels to either side that may belong to one stroke
MAX_REFITS = 20
MAX_SAMPLES = 248  # points of an outline that vote, so that a count fits in a byte
SLACK = 1 / 40  # how far an edge may lie from its circle, as a share of the radius
FLANK = 5  # tolerances from a peak to the bins that show its background
WANDER = 0.15  # how far the rest of an uneven outline may stray, likewise
LEAST_RISE = 3.5  # standard deviations by which a peak must rise above them


@kernel
def coordinates(places: Indices, width: int) -> Floats:
    """Return the pixels at these rising places in a flattened image, in single precision."""
    columns, y = np.empty((2, len(places)), np.float32), 0
    for i in range(len(places)):
        while places[i] >= (y + 1) * width:
            y += 1
        columns[0, i], columns[1, i] = places[i] - y * width, y
    return columns


@kernel
def add_votes(row: Counts, x: Floats, y: Floats, angle: float, step: float, amount: int) -> None:
    """Add to the pixels' bins at one angle. The middle bin of the row is d = 0."""
    cos, sin = np.float32(math.cos(angle) / step), np.float32(math.sin(angle) / step)
    middle, last = np.float32(len(row) / 2), np.float32(len(row) - 1)
    bins = np.empty(BLOCK, np.uint32)
    for start in range(0, len(x), BLOCK):
        xs, ys = x[start : start + BLOCK], y[start : start + BLOCK]
        for i in range(len(xs)):
            bins[i] = np.int32(min(max(xs[i] * cos + ys[i] * sin + middle, np.float32(0)), last))
        for i in range(len(xs)):
            row[bins[i]] += amount


@kernel
def vote(votes: Counts, voters: Floats, angles: Floats, step: float) -> None:
    """Fill an empty accumulator one row at a time, so that the row stays in the cache."""
    for row in range(len(angles)):
        add_votes(votes[row], voters[0], voters[1], angles[row], step, FOR)


@formula
def largest(counts: Counts) -> int:
    """Return the largest count, in a loop that vectorises."""
    most: int = counts[0]
    for i in range(len(counts)):
        most = max(most, counts[i])
    return most


@formula
def index_of(counts: Counts, count: int) -> int:
    """Return the first index of a count that is known to occur."""
    index = 0
    while counts[np.uintp(index)] != count:
        index += 1
    return index


@kernel
def fullest_bin(
    votes: Counts,
    ceilings: Counts,
    withdrawn: Indices,
    voters: Floats,
    claimed: int,
    angles: Floats,
    step: float,
) -> tuple[int, int]:
    """Return the fullest bin's row and column, once the first `claimed` voters have withdrawn.

    Counts only fall, so a row whose last known maximum, its ceiling, cannot win is left stale.
    `withdrawn` tells how many voters have left each row so far.
    """
    while True:
        most = largest(ceilings)
        leader = index_of(ceilings, most)
        if withdrawn[leader] == claimed:
            return leader, index_of(votes[leader], most)
        for row in range(len(angles)):
            if ceilings[row] >= 0.95 * most and withdrawn[row] < claimed:
                x, y = voters[0][withdrawn[row] : claimed], voters[1][withdrawn[row] : claimed]
                add_votes(votes[row], x, y, angles[row], step, AGAINST)
                withdrawn[row], ceilings[row] = claimed, largest(votes[row])


@kernel
def strip(pixels: Counts, normal: Pair, offset: float, reach: float, kind: int) -> Floats:
    """Return the pixels of one kind that lie within `reach` of a line."""
    flat = abs(normal[1]) > abs(normal[0])
    across, along = (normal[1], normal[0]) if flat else normal
    height, width = pixels.shape
    length, breadth, hop, stride = (width, height, 1, width) if flat else (height, width, width, 1)
    span, values = reach / abs(across), pixels.reshape(-1)
    start, slope = offset / across, -along / across
    found, count = np.empty(length * int(min(2 * span + 2, breadth)) + 1, np.int64), 0
    for i in range(length):
        middle = start + i * slope
        first, last = math.ceil(middle - span), math.floor(middle + span)
        for j in range(max(first, 0), min(last + 1, breadth)):
            found[np.uintp(count)] = i << 32 | j  # one store, and no branch to mispredict
            count += values[np.uintp(i * hop + j * stride)] == kind
    columns = np.empty((2, count), np.float32)
    lengthwise, crosswise = columns[1 - flat], columns[0 + flat]
    for i in range(count):
        lengthwise[i], crosswise[i] = np.int32(found[i] >> 32), np.int32(found[i])
    return columns


@formula
def run_length(pixels: Counts, x: int, y: int, normal: Pair) -> float:
    """Measure the stroke through a pixel, along the row or column nearest to its normal."""
    dx, dy = (1, 0) if abs(normal[0]) > abs(normal[1]) else (0, 1)
    length = 1
    for sign in (-1, 1):
        for k in range(1, THICKEST):
            u, v = x + sign * k * dx, y + sign * k * dy
            if not (0 <= v < pixels.shape[0] and 0 <= u < pixels.shape[1] and pixels[v, u]):
                break
            length += 1
    return length * max(abs(normal[0]), abs(normal[1]))


@helper
def thickness(pixels: Counts, columns: Floats, normal: Pair, bend: float) -> float:
    """Return the median width of the stroke whose normal at pixel p is `normal + bend * p`."""
    widths, count = np.zeros(2 * THICKEST + 1, np.intp), 0
    for i in range(0, columns.shape[1], columns.shape[1] // 64 + 1):
        x, y = columns[0, i], columns[1, i]
        here = normal[0] + bend * x, normal[1] + bend * y
        widths[min(round(run_length(pixels, int(x), int(y), here)), 2 * THICKEST)] += 1
        count += 1
    median, seen = 1, widths[0] + widths[1]
    while 2 * seen < count:
        median += 1
        seen += widths[median]
    return median


@helper
def vote_again(
    pixels: Counts, angle: float, offset: float, angle_step: float, step: float
) -> tuple[Pair, float, int]:
    """Return the best line near a bin and its votes, among angles fine enough for a long line."""
    height, width = pixels.shape
    cos, sin = math.cos(angle), math.sin(angle)
    drift = angle_step * math.hypot(height, width) / 4  # of the ends, in half a step's turn
    near = strip(pixels, (cos, sin), offset, drift + step, FREE)
    shift = offset - cos * width / 2 - sin * height / 2
    pivot_x, pivot_y = width / 2 + shift * cos, height / 2 + shift * sin
    for i in range(near.shape[1]):
        near[0, i] -= pivot_x
        near[1, i] -= pivot_y

    turns, middle = math.ceil(drift / max(step, 1.5)), math.ceil(2 * drift / step) + 2
    best_angle, best_shift, most = angle, 0.0, 0
    for turn in range(-turns, turns + 1):
        fine, row = angle + angle_step * turn / (2 * turns), np.zeros(2 * middle + 1, np.int32)
        add_votes(row, near[0], near[1], fine, step, FOR)
        count = largest(row)
        if count > most:
            best_angle, best_shift, most = fine, (index_of(row, count) - middle) * step, count
    cos, sin = math.cos(best_angle), math.sin(best_angle)
    return (cos, sin), best_shift + cos * pivot_x + sin * pivot_y, most


@kernel
def refit(columns: Floats, normal: Pair) -> tuple[Pair, float]:
    """Return the line nearest to some pixels. If they have no direction, keep the normal."""
    count, mean_x, mean_y, stretch, shear = columns.shape[1], 0.0, 0.0, 0.0, 0.0
    for i in range(count):
        mean_x, mean_y = mean_x + columns[0, i], mean_y + columns[1, i]
    mean_x, mean_y = mean_x / count, mean_y / count
    for i in range(count):
        dx, dy = columns[0, i] - mean_x, columns[1, i] - mean_y
        stretch, shear = stretch + dy * dy - dx * dx, shear - 2 * dx * dy
    if stretch != 0 or shear != 0:
        size = math.hypot(stretch, shear)
        a, b = (size + stretch, shear) if stretch > 0 else (shear, size - stretch)
        normal = a / math.hypot(a, b), b / math.hypot(a, b)
    return normal, normal[0] * mean_x + normal[1] * mean_y


@kernel
def claim_line(
    pixels: Counts,
    voters: Floats,
    claimed: int,
    angle: float,
    offset: float,
    angle_step: float,
    step: float,
) -> tuple[Pair, float, int, int]:
    """Fit a line to the free pixels near a bin, claim them, and list them in `voters`.

    Returns the line's normal, offset and votes, and the new number of claimed pixels.
    """
    normal, offset, votes = vote_again(pixels, angle, offset, angle_step, step)
    own = strip(pixels, normal, offset, step / 2 + 0.49, FREE)
    reach = max(thickness(pixels, own, normal, 0.0), step) / 2
    for _ in range(MAX_REFITS):
        count = own.shape[1]
        normal, offset = refit(own, normal)
        own = strip(pixels, normal, offset, reach + 0.49, FREE)
        if own.shape[1] <= count * 1.01:
            break
    normal, offset = refit(own, normal)

    # A crossing belongs to both lines, but a line cannot live on the pixels of others.
    shared = strip(pixels, normal, offset, step / 2, CLAIMED).shape[1]
    own, count = strip(pixels, normal, offset, reach + 0.99, FREE), 0
    for i in range(own.shape[1]):
        x, y = own[0, i], own[1, i]
        count += abs(x * normal[0] + y * normal[1] - offset) <= step / 2
        pixels[int(y), int(x)] = CLAIMED
        voters[0, claimed + i], voters[1, claimed + i] = x, y
    return normal, offset, max(votes, count + min(shared, count // 3)), claimed + own.shape[1]


@kernel
def tolerance(radius: float) -> float:
    """Return how many pixels an edge may lie from its circle. No real outline is quite round."""
    return max(1.0, SLACK * radius)


@formula
def add_shifted(total: Counts, image: Counts, start: int, shifts: Indices) -> None:
    """Add shifted stretches of a flattened image, four at a time, in loops that vectorise."""
    for k in range(0, len(shifts), 4):
        a, b = image[start + shifts[k] :], image[start + shifts[k + 1] :]
        c, d = image[start + shifts[k + 2] :], image[start + shifts[k + 3] :]
        for i in range(len(total)):
            total[i] += a[i] + b[i] + c[i] + d[i]


@kernel
def circle_peaks(
    near_edge: Counts, inside: Counts, margin: int, radius: float, min_share: float
) -> Floats:
    """Vote for the centres at one radius, and return a row (x, y, radius) for each peak.

    Both images are 0 or 1, and are padded by `margin`. A centre gets one vote for each sampled
    point of its outline that is near an edge.
    """
    height, width = near_edge.shape
    samples = min(4 * math.ceil(math.pi * radius / 4), MAX_SAMPLES)
    shifts = np.empty(samples, np.intp)
    for k in range(samples):
        turn = 2 * math.pi * k / samples
        shifts[k] = round(radius * math.sin(turn)) * width + round(radius * math.cos(turn))
    flank = round(FLANK * tolerance(radius))
    rim = margin - int(radius / 2)  # the rows and columns too far out to hold a centre
    votes, visible = np.zeros(near_edge.size, np.uint8), np.zeros(near_edge.size, np.uint8)
    first, last = (rim - flank) * width + rim - flank, (height - rim + flank) * width - rim + flank
    for start in range(first, last, 4 * BLOCK):
        stop = min(start + 4 * BLOCK, last)
        add_shifted(votes[start:stop], near_edge.reshape(-1), start, shifts)
        add_shifted(visible[start:stop], inside.reshape(-1), start, shifts)

    peaks = []
    independent = min(2 * math.pi * radius / (3 * tolerance(radius)) / samples, 1)  # edges overlap
    for y in range(rim, height - rim):
        for x in range(rim, width - rim):
            at = y * width + x
            here, whole = votes[np.uintp(at)], max(visible[np.uintp(at)], samples // 2)
            if here < min_share * whole:
                continue
            top, flanks, flanks_visible = here, 0, 1
            for dy in range(-1, 2):
                for dx in range(-1, 2):
                    top = max(top, votes[np.uintp(at + dy * width + dx)])
                    if dx or dy:
                        flanks += votes[np.uintp(at + flank * (dy * width + dx))]
                        flanks_visible += visible[np.uintp(at + flank * (dy * width + dx))]
            if here < top:
                continue
            clutter, seen = flanks / flanks_visible, visible[at]
            spread = math.sqrt(clutter * (1 - clutter) / (independent * seen))
            if here / seen - clutter > LEAST_RISE * spread:
                peaks.append((x - margin, y - margin))
    table = np.empty((len(peaks), 3))
    for i, (x, y) in enumerate(peaks):
        table[i, 0], table[i, 1], table[i, 2] = x, y, radius
    return table


@kernel
def annulus(pixels: Counts, circle: Floats, reach: float, kinds: int) -> Floats:
    """Return the pixels within `reach` of a circle, of any kind whose bit is set in `kinds`."""
    height, width = pixels.shape
    center_x, center_y, outer, inner = circle[0], circle[1], circle[2] + reach, circle[2] - reach
    room = min(4 * math.pi * (abs(outer) + 1) * (reach + 1), pixels.size)
    found, count = np.empty((2, int(room) + 1)), 0
    for y in range(max(math.ceil(center_y - outer), 0), min(int(center_y + outer) + 1, height)):
        far = math.sqrt(max(outer**2 - (y - center_y) ** 2, 0))
        near = math.sqrt(max(max(inner, 0) ** 2 - (y - center_y) ** 2, 0))
        for low, high in ((center_x - far, center_x - near), (center_x + near, center_x + far)):
            for x in range(max(math.ceil(low), 0), min(math.ceil(high), width)):
                found[0, np.uintp(count)], found[1, np.uintp(count)] = x, y
                count += pixels[y, x] & kinds > 0
    columns = np.empty((2, count))
    for i in range(count):
        columns[0, i], columns[1, i] = found[0, i], found[1, i]
    return columns


@kernel
def half_width(pixels: Counts, circle: Floats) -> float:
    """Return half the width of the stroke that draws a circle."""
    normal = -circle[0] / circle[2], -circle[1] / circle[2]
    own = annulus(pixels, circle, tolerance(circle[2]), FREE)
    return thickness(pixels, own, normal, 1 / circle[2]) / 2


@kernel
def outline_pixels(pixels: Counts, circle: Floats, band: float) -> Floats:
    """Return the free pixels within `band` tolerances of a circle, or more for a thick stroke."""
    reach = band * tolerance(circle[2]) + half_width(pixels, circle) - 0.5
    return annulus(pixels, circle, reach, FREE)


@formula
def runs_astray(pixels: Counts, x: int, y: int, outward: float) -> bool:
    """Tell whether the edge through a pixel is a clear line, over 20° from a circle's tangent."""
    stretch, shear, size = 0, 0, 0
    for v in range(max(y - 3, 0), min(y + 4, pixels.shape[0])):
        for u in range(max(x - 3, 0), min(x + 4, pixels.shape[1])):
            dx, dy = (u - x) * (pixels[v, u] > 0), (v - y) * (pixels[v, u] > 0)
            stretch, shear = stretch + dy * dy - dx * dx, shear - 2 * dx * dy
            size += dx * dx + dy * dy
    clarity = math.sqrt(stretch * stretch + shear * shear)
    if size < 20 or clarity < 0.8 * size:
        return False
    agreement = stretch * math.cos(2 * outward) + shear * math.sin(2 * outward)
    return agreement < clarity * math.cos(2 * math.radians(20))


@formula
def locate(x: float, y: float, circle: Floats, arcs: int) -> tuple[float, float, int]:
    """Return a pixel's distance outside a circle, its bearing, and which of the arcs it is by."""
    dx, dy = x - circle[0], y - circle[1]
    bearing = math.atan2(dy, dx)
    arc = int((bearing / (2 * math.pi) + 1) * arcs) % arcs
    return math.sqrt(dx * dx + dy * dy) - circle[2], bearing, arc


@kernel
def inspect_circle(pixels: Counts, circle: Floats) -> tuple[float, int, int, float]:
    """Cut an outline into arcs two tolerances long, and see which of them hold a free pixel.

    Returns their share, their number, the number of arcs inside the image, and the share that the
    clutter just inside and outside the circle would give.
    """
    height, width = pixels.shape
    slack, reach = tolerance(circle[2]), half_width(pixels, circle)
    count = math.ceil(math.pi * circle[2] / slack)
    occupied = np.zeros((3, count), np.bool_)  # on the outline, inside it, and outside it
    near = annulus(pixels, circle, reach + 4 * slack, FREE | CLAIMED)
    for i in range(near.shape[1]):
        x, y = int(near[0, i]), int(near[1, i])
        gap, outward, arc = locate(near[0, i], near[1, i], circle, count)
        if abs(gap) > reach + 2 * slack or (abs(gap) <= slack and pixels[y, x] == FREE):
            ring = 0 if abs(gap) <= slack else 1 if gap < 0 else 2
            occupied[ring, arc] = occupied[ring, arc] or not runs_astray(pixels, x, y, outward)
    hits, arcs, clutter = 0, 0, 0
    for arc in range(count):
        turn = 2 * math.pi * (arc + 0.5) / count
        u, v = circle[0] + circle[2] * math.cos(turn), circle[1] + circle[2] * math.sin(turn)
        if 0 <= u <= width - 1 and 0 <= v <= height - 1:
            hits, arcs = hits + occupied[0, arc], arcs + 1
            clutter += occupied[1, arc] + occupied[2, arc]
    doubt = 1 + 2 * math.sqrt(clutter * (1 - clutter / (2 * arcs + 2)))  # err on the high side
    return hits / max(arcs, count / 2), hits, arcs, (clutter + doubt) / (2 * arcs + 2)


@kernel
def claim_circle(pixels: Counts, circle: Floats) -> None:
    """Claim a circle's stroke and its fringe. Where the stroke has wandered off, reach further."""
    slack, reach = tolerance(circle[2]), half_width(pixels, circle)
    count = math.ceil(math.pi * circle[2] / slack)
    followed = np.zeros(count, np.bool_)
    own = annulus(pixels, circle, reach + slack / 2, FREE)
    for i in range(own.shape[1]):
        followed[locate(own[0, i], own[1, i], circle, count)[2]] = True
    near = annulus(pixels, circle, reach + slack + WANDER * circle[2], FREE)
    for i in range(near.shape[1]):
        gap, _, arc = locate(near[0, i], near[1, i], circle, count)
        if abs(gap) <= reach + 1.25 * slack or not followed[arc]:
            pixels[int(near[1, i]), int(near[0, i])] = CLAIMED
