"""Painting the panorama: planned on a small draft, then carried out at full size, tile by tile."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats
from robustlib.images.canvas import Canvas
from robustlib.images.exposure import expose, find_gains
from robustlib.images.geometry import covered, magnification, shift, shrink, warped, zoom
from robustlib.images.layers import MARGIN, Layer, draft
from robustlib.images.reading import Picture
from robustlib.images.seams import find_offsets, find_owners
from robustlib.models.homography import Homography

DRAFT_PIXELS = 15_000  # of the canvas, for each picture
TILE = 384
SPARE = 2.0**-12  # the weight of a picture where another one is preferred


class Stroke(NamedTuple):
    """How to paint one picture. Its offset and weight are draft-sized; `enlarge` places them."""

    picture: Picture
    warp: Homography
    gain: Floats
    offset: Floats
    weight: Floats
    enlarge: Homography


def blend(pictures: Sequence[Picture], canvas: Canvas) -> NDArray[np.uint8]:
    """Return the RGB panorama, black where no picture reaches."""
    strokes = plan(pictures, canvas)
    panorama = np.zeros((*canvas.shape, 3), np.uint8)
    for top, left in product(*(range(0, side, TILE) for side in canvas.shape)):
        tile = panorama[top : top + TILE, left : left + TILE]
        tile[:] = paint(strokes, left, top, tile.shape[:2])
    return panorama


def plan(pictures: Sequence[Picture], canvas: Canvas) -> list[Stroke]:
    """Work out the exposure, the seams and the corrections along them."""
    scale = min(math.sqrt(DRAFT_PIXELS * len(pictures) / math.prod(canvas.shape)), 1)
    border = MARGIN + 2
    reduce = shift(border, border) @ zoom(scale, scale)
    height, width = (math.ceil(side * scale) + 2 * border for side in canvas.shape)
    layers = [draft(p, reduce @ warp) for p, warp in zip(pictures, canvas.warps, strict=True)]
    gains = find_gains(layers)
    layers = [Layer(expose(p, gain), box) for (p, box), gain in zip(layers, gains, strict=True)]
    owners = find_owners(layers, (height, width))
    offsets = find_offsets(layers, owners)

    strokes = []
    for index, (picture, warp) in enumerate(zip(pictures, canvas.warps, strict=True)):
        if (factor := magnification(warp, picture)) < 0.7:  # a warp alone would alias
            picture, restore = shrink(picture, factor)
            warp = warp @ restore
        rows, columns = box = layers[index].box
        weight = cv2.GaussianBlur((owners[box] == index).astype(np.float32), (3, 3), 0.5) + SPARE
        enlarge = reduce.inverse() @ shift(columns.start, rows.start)
        strokes.append(Stroke(picture, warp, gains[index], offsets[index], weight, enlarge))
    return strokes


def claim(stroke: Stroke, left: int, top: int) -> float:
    """Return the stroke's largest weight in the tile with this top left corner."""
    matrix = stroke.enlarge.matrix
    start = (np.array([left, top]) - matrix[:2, 2]) / matrix[0, 0]
    (x0, y0), (x1, y1) = np.maximum([start, start + TILE / matrix[0, 0] + 2], 0).astype(int)
    return float(stroke.weight[y0:y1, x0:x1].max(initial=0))


def paint(strokes: Sequence[Stroke], left: int, top: int, shape: tuple[int, ...]) -> Picture:
    """Return one tile: the weighted mean of the corrected pictures."""
    tile: Picture = np.zeros((*shape, 4), np.uint8)
    total, into_tile = np.zeros(shape, np.float32), shift(-left, -top)
    claims = [(claim(stroke, left, top), stroke) for stroke in strokes]
    for largest, stroke in sorted(claims, key=lambda pair: -pair[0]):
        if largest == 0 or (largest == SPARE and total.all()):  # spares only fill gaps
            break
        pixels = warped(stroke.picture, into_tile @ stroke.warp, shape)
        if not (inside := covered(pixels)).any():
            continue
        enlarge = (into_tile @ stroke.enlarge).matrix[:2]
        offset, weight = (
            cv2.warpAffine(field, enlarge, shape[::-1]) for field in (stroke.offset, stroke.weight)
        )
        pixels = cv2.add(expose(pixels, stroke.gain), offset, dtype=cv2.CV_8U)
        weight = weight * inside * np.float32(1e3)  # blendLinear adds 1e-5 to their sum
        tile = cv2.blendLinear(tile, pixels, total, weight)
        total += weight
    return cv2.cvtColor(tile, cv2.COLOR_RGBA2RGB)
