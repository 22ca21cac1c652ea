"""The direction and the thickness of a stroke. The image `pixels` is nonzero on edges."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats, Mask
from robustlib.kernels.compiling import formula, helper

Counts: TypeAlias = NDArray[np.integer[Any]]
Pair: TypeAlias = tuple[float, float]

THICKEST = 32  # pixels to either side that may belong to one stroke


@formula
def centroid(x: Floats, y: Floats) -> Pair:
    """Return the mean of some points, summed in double precision."""
    sum_x, sum_y = 0.0, 0.0
    for i in range(len(x)):
        sum_x, sum_y = sum_x + x[i], sum_y + y[i]
    return sum_x / len(x), sum_y / len(x)


@formula
def nearest_line(x: Floats, y: Floats, facing: Pair) -> tuple[Pair, float]:
    """Return the n and d of the line n·p = d nearest to some points, with n on the side it faces.

    If the points have no direction, n is `facing`.
    """
    (mean_x, mean_y), stretch, shear = centroid(x, y), 0.0, 0.0
    for i in range(len(x)):
        dx, dy = x[i] - mean_x, y[i] - mean_y
        stretch, shear = stretch + dy * dy - dx * dx, shear - 2 * dx * dy
    cos, sin = facing
    if stretch != 0 or shear != 0:
        size = math.sqrt(stretch * stretch + shear * shear)
        a, b = (size + stretch, shear) if stretch > 0 else (shear, size - stretch)
        length = math.copysign(math.sqrt(a * a + b * b), a * cos + b * sin)
        cos, sin = a / length, b / length
    return (cos, sin), cos * mean_x + sin * mean_y


@formula
def run_length(pixels: Counts | Mask, x: int, y: int, normal: Pair) -> float:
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
def thickness(pixels: Counts | Mask, columns: Floats, normal: Pair, bend: float) -> float:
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
