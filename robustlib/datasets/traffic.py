"""A film of a crossroads, from Peter Corke's `mvtb-data` package (MIT licence)."""

from importlib.resources import files

import cv2
import numpy as np

from robustlib.arrays import Floats

FRAME_COUNT, FRAME_GAP = 11, 33
JUNCTION = np.s_[140:400, 150:550]


def traffic() -> Floats:
    """Return 11 frames from a fixed camera, about a second apart, in grey levels from 0 to 255.

    >>> traffic().shape
    (11, 260, 400)
    """
    film = cv2.VideoCapture(str(files("mvtbdata") / "images" / "traffic_sequence.mp4"))
    frames = []
    for _ in range(FRAME_COUNT):
        frames.append(cv2.cvtColor(film.read()[1], cv2.COLOR_BGR2GRAY)[JUNCTION])
        for _ in range(FRAME_GAP - 1):
            film.grab()
    film.release()
    return np.array(frames, dtype=np.float64)
