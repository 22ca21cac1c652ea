"""The flat canvas that holds a panorama, and its limits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robustlib.images.geometry import corners, depths, magnification, pixel_count, shift, zoom
from robustlib.images.reading import Picture
from robustlib.models.homography import Homography

MAX_MEGAPIXELS = 300
MAX_STRETCH = 8  # how many times taller one edge of a picture may be drawn than the other


class Canvas(NamedTuple):
    """A shape (height, width), and the map of each picture onto it."""

    shape: tuple[int, int]
    warps: list[Homography]


def lay_out(pictures: Sequence[Picture], warps: Sequence[Homography]) -> Canvas:
    """Return the smallest canvas that holds every picture, given their maps to a common frame."""
    for picture, warp in zip(pictures, warps, strict=True):
        depth = depths(warp, corners(picture))
        if depth.min() * MAX_STRETCH <= depth.max():
            raise ValueError(
                f"the pictures sweep too wide an angle for a flat panorama: one would be stretched "
                f"past the limit of {MAX_STRETCH} times, which an ordinary lens reaches at about "
                f"160 degrees. Stitch the sweep in parts"
            )
    scale = enlargement(pictures, warps)
    warps = [zoom(scale, scale) @ warp for warp in warps]
    outlines = np.vstack([warp(corners(p)) for p, warp in zip(pictures, warps, strict=True)])
    first, last = np.ceil(outlines.min(axis=0) - 0.01), np.floor(outlines.max(axis=0) + 0.01)
    width, height = (int(side) for side in last - first + 1)
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise ValueError(
            f"the panorama would be {width} × {height} pixels, and the limit is {MAX_MEGAPIXELS} "
            f"megapixels. Shrink the pictures, or stitch fewer of them"
        )
    return Canvas((height, width), [shift(*-first) @ warp for warp in warps])


def enlargement(pictures: Sequence[Picture], warps: Sequence[Homography]) -> float:
    """Return the zoom that keeps a small central picture from costing a large one its detail."""
    counts = [pixel_count(picture) for picture in pictures]
    largest = int(np.argmax(counts))
    wanted = 1 / magnification(warps[largest], pictures[largest])
    scale = min(wanted, max(counts) / min(counts))  # pictures of one size need no zoom
    return scale if scale > 1.25 else 1.0
