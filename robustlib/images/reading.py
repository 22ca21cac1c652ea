"""Turning whatever a user brings into a picture: an RGBA array whose alpha is 0 or 255."""

import os
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

ImageLike: TypeAlias = NDArray[Any] | str | os.PathLike[str]
Picture: TypeAlias = NDArray[Any]

MAX_SIDE = 32_000  # OpenCV's warps address pixels with 16 bits
JPEG_SIGNATURE = b"\xff\xd8"


def read(image: ImageLike, name: str) -> tuple[Picture, bool]:
    """Return the image as a picture, and whether it came with colour channels."""
    if isinstance(image, str | os.PathLike):
        image = decode(Path(image))
    if not isinstance(image, np.ndarray):
        raise TypeError(f"{name} must be a NumPy array or a path, not {type(image).__name__}")
    channels = image.shape[2] if image.ndim == 3 else 1
    if image.ndim not in (2, 3) or channels not in (1, 3, 4) or image.size == 0:
        raise ValueError(
            f"{name} must have shape (height, width) or (height, width, 3 or 4), not {image.shape}"
        )
    if max(image.shape) > MAX_SIDE:
        raise ValueError(f"{name} has a side of {max(image.shape)} pixels; the limit is {MAX_SIDE}")

    pixels = as_bytes(image, name)
    if channels == 4:
        return np.dstack([pixels[..., :3], np.uint8(255) * (pixels[..., 3] >= 128)]), True
    conversion = cv2.COLOR_RGB2RGBA if channels == 3 else cv2.COLOR_GRAY2RGBA
    return cv2.cvtColor(pixels, conversion), channels == 3


def decode(path: Path) -> NDArray[Any]:
    """Return a file's pixels as grey, RGB or RGBA, turned upright as its EXIF data ask."""
    content = path.read_bytes()  # cv2.imread would hide why a file cannot be opened
    buffer = np.frombuffer(content, np.uint8)
    pixels = cv2.imdecode(buffer, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH) if content else None
    if pixels is None:
        raise ValueError(f"{path} is damaged, or is not a JPEG, PNG, TIFF or WebP image")
    if not content.startswith(JPEG_SIGNATURE):  # OpenCV gives EXIF rotation or alpha, never both
        raw = cv2.imdecode(buffer, cv2.IMREAD_UNCHANGED)
        if raw is not None and raw.shape[2:] == (4,) and np.ptp(raw[..., 3]) > 0:
            return cv2.cvtColor(raw, cv2.COLOR_BGRA2RGBA)
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)


def as_bytes(image: NDArray[Any], name: str) -> NDArray[np.uint8]:
    """Scale the full range of the array's type to 0..255. That of floats is 0..1."""
    if image.dtype == np.uint8:
        return image
    if image.dtype == np.uint16:
        return np.asarray(np.rint(image / np.float32(257)), np.uint8)
    if image.dtype.kind != "f":
        raise ValueError(f"{name} must hold uint8, uint16 or floats, not {image.dtype}")
    low, high = image.min(), image.max()
    if not -0.001 <= low <= high <= 1.001:
        raise ValueError(
            f"{name} holds floats, which must lie between 0 and 1, but they run from {low:g} to "
            f"{high:g}. Scale or clip them, or convert them to uint8"
        )
    return np.asarray(np.rint(image * np.float32(255)), np.uint8)
