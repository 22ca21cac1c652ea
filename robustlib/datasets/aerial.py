"""Two overlapping aerial views from Peter Corke's `mvtb-data`, and matches between them."""

import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats
from robustlib.datasets.photographs import photograph

# Eight well-spread SIFT matches, rounded to whole pixels: x and y in each view.
MATCHES = (
    (398, 286, 52, 68),
    (1013, 409, 796, 57),
    (684, 461, 427, 199),
    (396, 518, 108, 338),
    (1023, 615, 859, 294),
    (703, 659, 499, 425),
    (456, 748, 235, 589),
    (857, 778, 707, 523),
)


def aerial_pair() -> tuple[NDArray[np.uint8], NDArray[np.uint8], Floats, Floats]:
    """Return two grey views, then eight points of each as (8, 2) arrays of matching pixels.

    >>> first, second, src, dst = aerial_pair()
    >>> first.shape, second.shape, src.shape
    ((831, 1081), (843, 1135), (8, 2))
    """
    first, second = (photograph(f"mosaic/aerial2-{n:03}.png")[..., 0] for n in (5, 7))
    src, dst = np.hsplit(np.array(MATCHES, dtype=np.float64), 2)
    return first, second, src, dst
