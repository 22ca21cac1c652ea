"""Line segments in a photograph.

Canny's edge pixels are grouped into patches of one gradient direction. A Hough vote finds the
straightest part of a patch, which grows along its line for as long as the edge goes on. Each pixel
belongs to one segment at most, and large patches go first.
"""

import cv2
import numpy as np

from robustlib import checks, kernels
from robustlib.arrays import Floats, Indices
from robustlib.images.reading import ImageLike, Picture, read
from robustlib.interrupts import interruptible

BLUR = cv2.getGaussianKernel(9, sigma=1.0)
FINENESS = 16  # steps to a grey level; the gradient of the smoothed image still fits in 16 bits
FAINTEST = 25  # Sobel's response to a blurred step of 10 grey levels
NOISE_MARGIN = 4  # standard deviations of the noise by which an edge must stand out
PATCHES_AT_ONCE = 50_000  # Python can be interrupted between kernels


@interruptible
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
    places, dx, dy = find_edges(read(image, "image")[0])
    lookup = np.zeros(dx.shape, np.int32)
    edgels = kernels.hough.edgels.locate(places, dx, dy, lookup)
    members, bounds = kernels.hough.patches.group(edgels, places, lookup)
    seed_size = max(float(min_length) / 4, 3.0)
    spans = largest_first(bounds, seed_size)
    ends = np.concatenate(
        [
            kernels.hough.segments.grow_patches(
                edgels, places, lookup, members, batch, seed_size, float(min_length)
            )
            for batch in np.array_split(spans, len(spans) // PATCHES_AT_ONCE + 1)
        ]
    )
    return ends[np.argsort(-np.hypot(*(ends[:, 1] - ends[:, 0]).T), kind="stable")]


def find_edges(picture: Picture) -> tuple[Indices, Picture, Picture]:
    """Return the flat places of Canny's edges above the picture's noise, and the gradient."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY)
    noise = np.median(abs(cv2.Sobel(grey, cv2.CV_16S, 2, 2)[::3, ::3])) / 4  # Immerkær, 1996
    smooth = cv2.sepFilter2D(grey, cv2.CV_16S, FINENESS * BLUR, BLUR)
    dx, dy = cv2.Sobel(smooth, cv2.CV_16S, 1, 0), cv2.Sobel(smooth, cv2.CV_16S, 0, 1)
    high = FINENESS * max(FAINTEST, NOISE_MARGIN * float(noise))
    edges = cv2.Canny(dx, dy, high / 2, high, L2gradient=True)
    alpha = cv2.extractChannel(picture, 3)
    opaque = cv2.erode(alpha, np.ones((9, 9), np.uint8))  # a cut-out's rim is no edge
    return np.flatnonzero(np.logical_and(edges, opaque)), dx, dy


def largest_first(bounds: Indices, least: float) -> Indices:
    """Return the (start, stop) of the patches with at least so many edgels."""
    sizes = np.diff(bounds)
    large = np.flatnonzero(sizes >= least)
    order = large[np.argsort(-sizes[large], kind="stable")]
    return np.column_stack([bounds[order], bounds[order + 1]])
