"""Undoing the camera's changes of exposure and white balance between one picture and the next."""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from robustlib.arrays import Floats, Mask
from robustlib.images.geometry import covered
from robustlib.images.layers import Layer, common_part
from robustlib.images.reading import Picture

LUMA = np.array([0.299, 0.587, 0.114])
MIN_PIXELS = 20


def find_gains(layers: Sequence[Layer]) -> Floats:
    """Return factors for red, green and blue, of shape (n, 3), that make the overlaps agree.

    Each overlap asks for a difference between two log gains: the median over its pixels, which a
    passer-by does not move. Least squares then settles the demands of all the overlaps.
    """
    in_colour = [np.any(layer.pixels[..., 0] != layer.pixels[..., 2]) for layer in layers]
    normal, demands = np.zeros((2, len(layers), len(layers))), np.zeros((2, len(layers), 3))
    for i, j in combinations(range(len(layers)), 2):
        a, b = (part[::2, ::2] for part in common_part(layers[i], layers[j]))
        usable = well_exposed(a) & well_exposed(b)
        if (count := np.count_nonzero(usable)) < MIN_PIXELS:
            continue
        p, q = a[usable, :3].astype(float), b[usable, :3].astype(float)
        wanted = [np.full(3, np.log(np.median((q @ LUMA) / (p @ LUMA))))]
        if in_colour[i] and in_colour[j]:  # a grey picture has no opinion on tint
            wanted.append(np.log(np.median(q / p, axis=0)) - wanted[0])
        for kind, difference in enumerate(wanted):
            normal[kind][np.ix_([i, j], [i, j])] += count * np.array([[1, -1], [-1, 1]])
            demands[kind, [i, j]] += count * np.outer([1, -1], difference)
    # Of all solutions, the shortest leaves the average exposure as it was.
    brightness, tint = np.linalg.pinv(normal, rcond=1e-10, hermitian=True) @ demands
    return np.asarray(np.exp(brightness + tint))


def well_exposed(pixels: Picture) -> Mask:
    """Tell which pixels are neither black nor burnt out, and so respond to a change of exposure."""
    red, green, blue = (pixels[..., channel] for channel in range(3))
    darkest = np.minimum(np.minimum(red, green), blue)
    brightest = np.maximum(np.maximum(red, green), blue)
    return np.asarray(covered(pixels) & (darkest > 4) & (brightest < 250))


def expose(picture: Picture, gain: Floats) -> Picture:
    """Multiply the colours by their gains."""
    return cv2.transform(picture, np.diag([*gain, 1]))
