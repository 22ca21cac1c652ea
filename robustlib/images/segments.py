"""Line segments in a photograph.

Canny's edge pixels are grouped into patches of one gradient direction. A Hough vote finds the
straightest part of a patch, which grows along its line for as long as the edge goes on. Each pixel
belongs to one segment at most, and large patches go first.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices
from robustlib.hough.textbook import polar_votes
from robustlib.images.reading import ImageLike, Picture, read

SECTORS = 8  # of the gradient's direction, which tells dark-to-light from light-to-dark
TURNS = np.radians(np.arange(-24, 25, 2))  # the angles that a patch votes on, about its own
ALIGNED = math.cos(math.radians(22.5))
BAND, MAX_GAP = 1.0, 4.5  # pixels: to either side of a segment, and between its edge pixels
LEAST_FILL = 0.65  # edge pixels for each pixel of length; an unbroken diagonal has 0.71
SLENDER = 80  # the least ratio of length to scatter; the contours of a texture wobble more
BLUR = 1.0  # pixels
FAINTEST = 25  # Sobel's response to a blurred step of 10 grey levels
NOISE_MARGIN = 4  # standard deviations of the noise by which an edge must stand out


class Edgels(NamedTuple):
    """Edge pixels: sub-pixel (x, y), unit gradients, flat places, and an image of their indices."""

    points: Floats
    normals: Floats
    places: Indices
    lookup: NDArray[np.int32]  # -1 where there is no edge


def segments(image: ImageLike, *, min_length: float = 20) -> Floats:
    """Find the straight edges of a photograph, longest first.

    Args:
        image: A file's path, or an array of shape (height, width) or (height, width, 3 or 4).
        min_length: The length of the shortest segment wanted, in pixels.

    Returns:
        Shape (n, 2, 2): for each segment, the (x, y) of its two ends. Going from the first to the
        second, the brighter side is on the left. A thin stroke has two edges, so two segments.

    >>> image = np.zeros((60, 80), np.uint8)
    >>> image[:, 30:] = 200
    >>> segments(image).round(1)
    array([[[29.5,  0. ],
            [29.5, 59. ]]])
    """
    checks.positive("min_length", min_length)
    edgels = find_edgels(read(image, "image")[0])
    free, found = (edgels.lookup >= 0).astype(np.uint8), []
    seed_size = max(min_length / 4, 3)
    for patch in patches(edgels, seed_size):
        while len(patch := patch[free.flat[edgels.places[patch]] > 0]) >= seed_size:
            seed = straightest_part(edgels, patch)
            members, ends, scatter = grow(edgels, seed, free)
            length = math.dist(*ends)
            if length >= max(min_length, SLENDER * scatter) and len(members) >= LEAST_FILL * length:
                found.append(ends)
                free.flat[edgels.places[members]] = 0
            if len(patch) - len(seed) < seed_size:
                break
            patch = np.setdiff1d(patch, np.concatenate([seed, members]), assume_unique=True)
    return np.array(sorted(found, key=lambda ends: -math.dist(*ends))).reshape(-1, 2, 2)


def find_edgels(picture: Picture) -> Edgels:
    """Run Canny's detector with thresholds above the picture's noise, and refine its pixels."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY).astype(np.float32)
    noise = np.median(abs(cv2.Sobel(grey, cv2.CV_32F, 2, 2)[::3, ::3])) / 4  # Immerkær, 1996
    smooth = cv2.GaussianBlur(grey, (0, 0), BLUR)
    dx, dy = cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)
    high = max(FAINTEST, NOISE_MARGIN * float(noise))
    edges = cv2.Canny(dx.astype(np.int16), dy.astype(np.int16), high / 2, high, L2gradient=True)
    opaque = cv2.erode(picture[..., 3], np.ones((9, 9), np.uint8))  # a cut-out's rim is no edge
    places = np.flatnonzero(np.logical_and(edges, opaque))
    y, x = np.divmod(places, grey.shape[1])
    strength = np.pad(cv2.magnitude(dx, dy), 1, mode="edge")
    here = strength[y + 1, x + 1]
    normals = np.column_stack([dx[y, x], dy[y, x]]).astype(float) / here[:, None]

    # The edge is at the top of a parabola through three strengths, in the row or the column.
    right = (abs(normals[:, 0]) > abs(normals[:, 1])).astype(int)
    down = 1 - right
    before, after = strength[y + 1 - down, x + 1 - right], strength[y + 1 + down, x + 1 + right]
    shift = np.clip((after - before) / np.maximum(4 * here - 2 * (before + after), 1e-3), -1, 1)
    index = np.full(grey.shape, -1, np.int32)
    index[y, x] = np.arange(len(places))
    return Edgels(np.column_stack([x + shift * right, y + shift * down]), normals, places, index)


def patches(edgels: Edgels, least: float) -> list[Indices]:
    """Return the edgels that touch and face one way, largest patch first."""
    bearings = np.arctan2(edgels.normals[:, 1], edgels.normals[:, 0])
    sectors = np.rint(bearings * SECTORS / (2 * np.pi)) % SECTORS
    found = []
    for sector in range(SECTORS):
        members = np.flatnonzero(sectors == sector)
        mask = np.zeros(edgels.lookup.shape, np.uint8)
        mask.flat[edgels.places[members]] = 1
        labels = cv2.connectedComponents(mask)[1].flat[edgels.places[members]]
        sizes, grouped = np.bincount(labels), members[np.argsort(labels, kind="stable")]
        stops = np.cumsum(sizes)
        found += [grouped[stops[k] - sizes[k] : stops[k]] for k in np.flatnonzero(sizes >= least)]
    return sorted(found, key=len, reverse=True)


def fit_line(points: Floats, facing: Floats) -> tuple[Floats, float]:
    """Return the n and d of the line n·p = d nearest to the points, with n on the side it faces."""
    (cos, sin), offset = kernels.hough.refit(points.T.astype(np.float32, order="C"), (1.0, 0.0))
    sign = math.copysign(1, cos * facing[0] + sin * facing[1])
    return np.array([sign * cos, sign * sin]), sign * offset


def straightest_part(edgels: Edgels, patch: Indices) -> Indices:
    """Return the voters for a patch's fullest Hough bin, or all of it if it is straight."""
    points = edgels.points[patch]
    normal, offset = fit_line(points, edgels.normals[patch[0]])
    if abs(points @ normal - offset).max() <= BAND:
        return patch
    points = points - points.mean(axis=0)
    facing_x, facing_y = edgels.normals[patch].sum(axis=0)
    angles, reach = math.atan2(facing_y, facing_x) + TURNS, math.ceil(np.hypot(*points.T).max())
    offsets = BAND * np.arange(-reach, reach + 1)
    votes = polar_votes(points, angles, offsets)
    row, column = np.unravel_index(votes.argmax(), votes.shape)
    normal = np.array([np.cos(angles[row]), np.sin(angles[row])])
    return patch.compress(abs(points @ normal - offsets[column]) <= BAND)


def grow(edgels: Edgels, seed: Indices, free: NDArray[np.uint8]) -> tuple[Indices, Floats, float]:
    """Fit a line and gather the unbroken run of free edgels on it, in turns.

    Returns the edgels, the segment's two ends, and their root mean square distance from it.
    """
    members, facing = seed, edgels.normals[seed[0]]
    while True:
        points = edgels.points[members]
        normal, offset = fit_line(points, facing)
        direction = np.array([-normal[1], normal[0]])
        strip = kernels.hough.strip(
            free, tuple(normal.tolist()), offset, BAND + 1, kernels.hough.FREE
        )
        x, y = strip.astype(np.intp)
        near = edgels.lookup[y, x]
        near = near[edgels.normals[near] @ normal >= ALIGNED]
        near = near[abs(edgels.points[near] @ normal - offset) <= BAND]
        run = near[central_run((edgels.points[near] - points[len(points) // 2]) @ direction)]
        if len(run) <= len(members):
            break
        members = run
    extent, errors = points @ direction, points @ normal - offset
    ends = offset * normal + np.outer([extent.min(), extent.max()], direction)
    return members, ends, math.sqrt(errors @ errors / len(errors))


def central_run(positions: Floats) -> Indices:
    """Return the indices of the positions that are joined, by small gaps, to the one nearest 0."""
    if len(positions) == 0:
        return np.arange(0)
    order = np.argsort(positions)
    ordered = positions[order]
    runs = np.concatenate([[0], np.cumsum(ordered[1:] - ordered[:-1] > MAX_GAP)])
    return order.compress(runs == runs[abs(ordered).argmin()])
