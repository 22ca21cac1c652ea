"""Blur as a matrix, and a photograph that suffers from it."""

import numpy as np
from skimage import data

from robustlib.arrays import Floats


def gaussian_blur(size: int, width: float) -> Floats:
    """Return the (size, size) matrix that spreads each entry into a bell, in a column of length 1.

    `width` is the bell's standard deviation, in entries.

    >>> gaussian_blur(3, width=1)[:, 1].round(2)
    array([0.46, 0.76, 0.46])
    """
    positions = np.arange(size)
    bells = np.exp(-0.5 * ((positions[:, None] - positions) / width) ** 2)
    return np.asarray(bells / np.linalg.norm(bells, axis=0))


def motion_blur(size: int, length: int) -> Floats:
    """Return the (size, size + length - 1) matrix that averages each run of `length` entries.

    >>> motion_blur(2, length=2)
    array([[0.5, 0.5, 0. ],
           [0. , 0.5, 0.5]])
    """
    width = size + length - 1
    return (np.tri(size, width, length - 1) - np.tri(size, width, -1)) / length


def blurred_clock() -> tuple[Floats, Floats]:
    """Return a grey photograph taken from a moving camera, and a model of each row's blur.

    The grey levels have their mean subtracted. The blur's length, 38 pixels, was chosen by trying
    several. Stefan van der Walt put the photograph in the public domain; scikit-image holds it.

    >>> image, blur = blurred_clock()
    >>> image.shape, blur.shape
    ((125, 200), (200, 237))
    """
    image = data.clock()[90:215, 110:310].astype(np.float64)
    return image - image.mean(), motion_blur(image.shape[1], length=38)
