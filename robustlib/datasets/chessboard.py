"""OpenCV's sample photographs of a chessboard, as distributed in Peter Corke's `mvtb-data`."""

import cv2
import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Floats
from robustlib.datasets.photographs import photograph

ROWS, COLUMNS = 6, 9


def chessboard(number: int) -> tuple[NDArray[np.uint8], Floats]:
    """Return grey photograph `number`, from 1 to 14, and its inner corners, of shape (6, 9, 2).

    Corners are (x, y) in pixels. The first row of nine starts to the left of where it ends.

    >>> image, corners = chessboard(3)
    >>> image.shape, corners[0, 0].round()
    ((480, 640), array([277.,  72.]))
    """
    image = photograph(f"calibration/left{number:02}.jpg")[..., 0].copy()
    found, rough = cv2.findChessboardCorners(image, (COLUMNS, ROWS))
    if not found:
        raise ValueError(f"OpenCV finds no whole chessboard in photograph {number}")
    until = (cv2.TERM_CRITERIA_COUNT + cv2.TERM_CRITERIA_EPS, 50, 1e-4)
    refined = cv2.cornerSubPix(image, rough, (5, 5), (-1, -1), until)
    corners = np.asarray(refined, dtype=np.float64).reshape(ROWS, COLUMNS, 2)
    return image, corners if corners[0, 0, 0] < corners[0, -1, 0] else corners[::-1, ::-1]
