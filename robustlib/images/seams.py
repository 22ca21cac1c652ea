"""Deciding which picture shows each spot, and hiding the joins.

Averaging an overlap doubles whatever moved or is out of line. So each spot is taken from one
picture only, and the seams run where the pictures look most alike.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from robustlib.arrays import Floats, Indices, Mask
from robustlib.images.geometry import covered
from robustlib.images.layers import Layer

NOBODY = -1
FADE_LEVELS = 5  # a correction reaches about 2⁵ draft pixels from its seam


def find_owners(layers: Sequence[Layer], shape: tuple[int, int]) -> Indices:
    """Return the index of the layer that shows each pixel, adding one layer at a time."""
    owners, mosaic = np.full(shape, NOBODY), np.zeros((*shape, 3), np.float32)
    for index, layer in enumerate(layers):
        colours = layer.pixels[..., :3].astype(np.float32)
        won = cut(mosaic[layer.box], owners[layer.box] != NOBODY, colours, covered(layer.pixels))
        owners[layer.box][won], mosaic[layer.box][won] = index, colours[won]
    return owners


def cut(old: Floats, has_old: Mask, new: Floats, has_new: Mask) -> Mask:
    """Return the pixels to take from the new picture, by a graph cut (Kwatra and others, 2003)."""
    if not np.any(has_old & has_new) or not np.any(has_new & ~has_old):
        return has_new & ~has_old
    # The cut sees only a difference. Widening it keeps the seam clear of what differs, since the
    # seam will be blurred.
    difference = cv2.dilate(cv2.absdiff(old, new) * (has_old & has_new)[..., None], np.ones((3, 3)))
    # Given two equally good seams, OpenCV may wander from one to the other through anything at all.
    difference = difference + np.random.default_rng(0).random(difference.shape, np.float32)
    masks = [cv2.UMat(np.uint8(255) * mask) for mask in (has_old, has_new)]
    finder = cv2.detail.GraphCutSeamFinder("COST_COLOR")
    sides = [cv2.UMat(side) for side in (np.zeros_like(difference), difference)]
    _, kept = finder.find(sides, [(0, 0), (0, 0)], masks)
    return np.asarray(kept.get() > 0)


def find_offsets(layers: Sequence[Layer], owners: Indices) -> list[Floats]:
    """Return a smooth correction of each layer's colours, so that both sides of a seam meet.

    Gains cannot mend darkened corners or a sky that has changed. Each side makes up half of the
    step that is left, and lets that correction fade with the distance from the seam.
    """
    total, count = np.zeros((*owners.shape, 4), np.float32), np.zeros(owners.shape, np.float32)
    reaches = []
    for index, layer in enumerate(layers):
        grown = cv2.dilate((owners[layer.box] == index).view(np.uint8), np.ones((3, 3)))
        reaches.append((grown > 0) & covered(layer.pixels))
        total[layer.box] += layer.pixels * reaches[-1][..., None]
        count[layer.box] += reaches[-1]
    offsets = []
    for layer, reach in zip(layers, reaches, strict=True):
        seam = reach & (count[layer.box] > 1)
        steps = np.zeros(layer.pixels.shape, np.float32)
        steps[seam] = total[layer.box][seam] / count[layer.box][seam, None] - layer.pixels[seam]
        steps[..., 3] = seam
        offsets.append(spread(steps, FADE_LEVELS))
    return offsets


def spread(samples: Floats, levels: int) -> Floats:
    """Fill the gaps between samples (w·red, w·green, w·blue, w) from ever coarser averages."""
    coarse = np.asarray(cv2.pyrDown(samples), np.float32)
    filled = spread(2 * coarse, levels - 1) if levels > 1 else np.zeros_like(coarse)
    blended = (coarse + 0.1 * filled) / (coarse[..., 3:] + 0.1)
    blended[..., 3] = 0
    return np.asarray(cv2.pyrUp(blended, dstsize=samples.shape[1::-1]))
