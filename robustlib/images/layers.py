"""Small drafts of the warped pictures, on which exposure and seams are worked out."""

from typing import NamedTuple

import numpy as np

from robustlib.images.geometry import corners, magnification, shift, shrink, warped
from robustlib.images.reading import Picture
from robustlib.models.homography import Homography

Box = tuple[slice, slice]
MARGIN = 4  # transparent pixels around a layer, which leave room for blurring


class Layer(NamedTuple):
    """A warped picture, cut to its bounding box, and that box's rows and columns on the canvas."""

    pixels: Picture
    box: Box


def draft(picture: Picture, warp: Homography) -> Layer:
    """Warp a picture into its bounding box, on a canvas that must leave room for the margin."""
    outline = warp(corners(picture))
    left, top = np.floor(outline.min(axis=0)).astype(int) - MARGIN
    right, bottom = np.ceil(outline.max(axis=0)).astype(int) + MARGIN + 1
    small, enlarge = shrink(picture, 1.5 * magnification(warp, picture))
    pixels = warped(small, shift(-left, -top) @ warp @ enlarge, (bottom - top, right - left))
    return Layer(pixels, np.s_[top:bottom, left:right])


def common_part(a: Layer, b: Layer) -> tuple[Picture, Picture]:
    """Return the pixels of both layers where their boxes meet, which may be nowhere."""
    starts = np.array([[side.start for side in layer.box] for layer in (a, b)])
    stops = np.array([[side.stop for side in layer.box] for layer in (a, b)])
    height, width = np.maximum(stops.min(axis=0) - starts.max(axis=0), 0)
    (ay, ax), (by, bx) = starts.max(axis=0) - starts
    return a.pixels[ay:, ax:][:height, :width], b.pixels[by:, bx:][:height, :width]
