"""Where a picture's pixels go under a homography."""

import math

import cv2
import numpy as np

from robustlib.arrays import Floats, Mask
from robustlib.images.reading import Picture
from robustlib.models.homography import Homography


def pixel_count(picture: Picture) -> int:
    """Return the height times the width."""
    return int(picture.shape[0] * picture.shape[1])


def corners(picture: Picture) -> Floats:
    """Return the centres of the four corner pixels, clockwise from the top left."""
    bottom, right = picture.shape[0] - 1, picture.shape[1] - 1
    return np.array([[0, 0], [right, 0], [right, bottom], [0, bottom]], dtype=float)


def shift(x: float, y: float) -> Homography:
    """Return the translation by (x, y)."""
    return Homography(np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]))


def zoom(x: float, y: float) -> Homography:
    """Return the map onto a copy of a picture that is x times as wide and y times as high."""
    return Homography(np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]]))


def depths(warp: Homography, points: Floats) -> Floats:
    """Return the W of each mapped point, with the matrix scaled to a determinant of 1.

    The map multiplies areas by 1 / W³. A negative W is behind the camera, or mirrored.
    """
    matrix = warp.matrix
    return np.asarray((points @ matrix[2, :2] + matrix[2, 2]) / np.cbrt(np.linalg.det(matrix)))


def magnification(warp: Homography, picture: Picture) -> float:
    """Return the factor by which lengths grow at the picture's centre."""
    return float(depths(warp, corners(picture)).mean() ** -1.5)


def shrink(picture: Picture, factor: float) -> tuple[Picture, Homography]:
    """Return a copy scaled by `factor` if that is below 1, and the map back to the original."""
    height, width = picture.shape[:2]
    size = math.ceil(width * min(factor, 1)), math.ceil(height * min(factor, 1))
    # Halving is OpenCV's quickest way to average pixels, and a last, smaller step hardly aliases.
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return cv2.resize(picture, size), zoom(width / size[0], height / size[1])


def shrink_to(picture: Picture, pixels: float) -> tuple[Picture, Homography]:
    """Shrink a picture to about so many pixels."""
    return shrink(picture, math.sqrt(pixels / pixel_count(picture)))


def warped(picture: Picture, warp: Homography, shape: tuple[int, ...]) -> Picture:
    """Draw the picture on a transparent canvas of shape (height, width)."""
    return cv2.warpPerspective(picture, warp.matrix, (shape[1], shape[0]))


def covered(picture: Picture) -> Mask:
    """Tell which pixels are opaque. Those that a warp has mixed with the void are not."""
    return np.asarray(picture[..., 3] >= 252)


def grey(picture: Picture) -> Picture:
    """Return the brightness, of shape (height, width)."""
    return cv2.cvtColor(picture, cv2.COLOR_RGBA2GRAY)
