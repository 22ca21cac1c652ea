"""A skyline, measured in a photograph from Peter Corke's `mvtb-data` package (MIT licence)."""

import numpy as np
from numpy.typing import NDArray

from robustlib.datasets.photographs import photograph
from robustlib.datasets.tables import Table

SKY_BLUE = 110  # the blue channel is above this in the sky, and below it in trees and slate
COLUMN_GAP = 5


def skyline() -> tuple[NDArray[np.uint8], Table]:
    """Return a photograph of a roof and a tower, and where the sky ends in every fifth column.

    The table holds the column `x` and the row `y` of the first dark pixel, with y down.

    >>> image, outline = skyline()
    >>> image.shape, outline.design.shape
    ((275, 503, 3), (101, 2))
    """
    image = photograph("roof.png")[:1100:4, ::4]
    x = np.arange(0, image.shape[1], COLUMN_GAP)
    y = (image[:, x, 2] < SKY_BLUE).argmax(axis=0)
    return image, Table(x.astype(np.float64), y.astype(np.float64))
