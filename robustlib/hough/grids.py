"""Checked edge maps, and the bins that they vote in."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlib import checks
from robustlib.arrays import Floats, Mask

Bytes: TypeAlias = NDArray[np.uint8]

MAX_BINS = 250_000_000
MAX_SIDE = 100_000  # single precision still places a pixel to within 0.01


def edge_map(edges: ArrayLike) -> Mask:
    """Require a two-level image, and return a new mask of its nonzero pixels."""
    array = np.asarray(edges)
    if array.ndim != 2:
        raise ValueError(
            f"edges must have shape (height, width), not {array.shape}. "
            "For a photograph, find its edges first, as cv2.Canny does"
        )
    if max(array.shape) > MAX_SIDE:
        raise ValueError(f"edges has a side of {max(array.shape):,}; the limit is {MAX_SIDE:,}")
    require_room(array.size, "use a smaller image")
    if array.dtype.kind not in "biu":
        array = checks.numbers("edges", array)
    # The kernels read the bytes, and a mere copy would keep the 255 that Pillow stores for True.
    mask: Mask = np.not_equal(array, array.dtype.type(0), order="C")
    if (
        array.dtype != bool
        and mask.any()
        and np.count_nonzero(array == array.max()) != np.count_nonzero(mask)
    ):
        raise ValueError(
            "edges must hold 0 and one positive value, but it has other levels. "
            "Find a photograph's edges first, as cv2.Canny does, or threshold it"
        )
    return mask


def require_room(bins: float, remedy: str) -> None:
    """Refuse a grid that would fill the memory."""
    if bins > MAX_BINS:
        raise ValueError(f"the grid needs {bins:.3g} bins, but the limit is {MAX_BINS:,}: {remedy}")


def edge_points(edges: ArrayLike) -> Floats:
    """Return the (x, y) of an edge map's nonzero pixels, with shape (n, 2).

    >>> edge_points([[0, 0, 255], [255, 0, 0]])
    array([[2., 0.],
           [0., 1.]])
    """
    mask = edge_map(edges)
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.array([x, y], np.float64).T


def polar_grid(
    shape: tuple[int, ...], angle_step: float = math.pi / 180, offset_step: float = 1.0
) -> tuple[Floats, Floats]:
    """Return the bins' angles and offsets, for all lines through an image of this shape.

    The angles divide π evenly, as near to `angle_step` radians apart as that allows. The offsets
    are `offset_step` pixels apart and symmetric about 0, so reversing them turns d into −d.

    >>> angles, offsets = polar_grid((3, 4), angle_step=np.pi / 4, offset_step=2.5)
    >>> np.degrees(angles), offsets
    (array([  0.,  45.,  90., 135.]), array([-5. , -2.5,  0. ,  2.5,  5. ]))
    """
    checks.positive("angle_step", angle_step)
    checks.positive("offset_step", offset_step)
    if angle_step > math.pi / 4:
        raise ValueError(f"angle_step is in radians and must be at most π/4, not {angle_step!r}")
    reach = max(math.hypot(*shape) / offset_step, 1)
    require_room(math.pi / angle_step * (2 * reach + 1), "raise angle_step or offset_step")
    angles = np.linspace(0, math.pi, round(math.pi / angle_step), endpoint=False)
    return angles, float(offset_step) * np.arange(-math.ceil(reach), math.ceil(reach) + 1)
