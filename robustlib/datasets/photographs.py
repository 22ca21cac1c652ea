"""Photographs from Peter Corke's `mvtb-data` package (MIT licence)."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def photograph(name: str) -> NDArray[np.uint8]:
    """Return a photograph as RGB, of shape (height, width, 3), given its file name in the package.

    >>> photograph("building2-1.png").shape
    (768, 1024, 3)
    """
    with (files("mvtbdata") / "images" / name).open("rb") as file:
        return np.array(Image.open(file).convert("RGB"))
