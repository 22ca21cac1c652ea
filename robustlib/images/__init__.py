"""Matching photographs, stitching them into panoramas, and finding their line segments.

An image is a file's path, or an array of shape (height, width) or (height, width, 3 or 4). Points
are (x, y) in pixels, with y down and (0, 0) at the centre of the top left pixel.

>>> from robustlib import datasets, images
>>> scene = datasets.photograph("flowers1.png")
>>> images.stitch([scene[:, 250:], scene[:, :400]]).shape[2]
3
"""

try:
    import cv2  # noqa: F401
except ImportError as error:
    raise ImportError(
        'robustlib.images needs OpenCV. Install it with: pip install "robustlib[images]"'
    ) from error

from robustlib.images.matching import Matches, match
from robustlib.images.segments import segments
from robustlib.images.stitching import LeftOutWarning, stitch

__all__ = ["LeftOutWarning", "Matches", "match", "segments", "stitch"]
