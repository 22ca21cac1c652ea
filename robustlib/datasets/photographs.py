"""Photographs from Peter Corke's `mvtb-data` package (MIT licence) and from scikit-image."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage import data, feature

from robustlib.arrays import Floats


def photograph(name: str) -> NDArray[np.uint8]:
    """Return a photograph as RGB, of shape (height, width, 3), given its file name in the package.

    >>> photograph("building2-1.png").shape
    (851, 1181, 3)
    """
    with (files("mvtbdata") / "images" / name).open("rb") as file:
        return np.array(Image.open(file).convert("RGB"))


def coin_edges() -> tuple[NDArray[np.uint8], Floats]:
    """Return a grey photograph of one coin, and its Canny edge pixels as (n, 2) points.

    It is cut from scikit-image's `coins`: Greek coins from Pompeii, in a picture from the
    Brooklyn Museum with no known copyright restrictions.

    >>> image, points = coin_edges()
    >>> image.shape, points.shape[1]
    ((76, 76), 2)
    """
    image = data.coins()[150:226, 308:384]
    rows, columns = np.nonzero(feature.canny(image, sigma=1.6))
    return image, np.column_stack([columns, rows]).astype(np.float64)
