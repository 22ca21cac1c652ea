"""`images.stitch` beside `cv2.Stitcher` at its default settings, on the same decoded arrays.

Outside data are sets of three or more photographs, `photos/NAME_1.jpg`, `NAME_2.jpg` and so on.
OpenCV projects onto a sphere, so its panoramas differ in size.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.racing import OURS, Race, race
from robustlib import datasets, images
from robustlib.images.reading import Picture, decode

COURSE_SETS = {
    "building": [f"building2-{number}.png" for number in (1, 2, 3)],
    "campus": ["campus/holdout/P1070502.png", "campus/P1070503.png"],
}


def load_sets(data: Path | None) -> dict[str, list[Picture]]:
    """Return the decoded photographs of the course's sets, and of any outside ones."""
    sets = {name: list(map(datasets.photograph, files)) for name, files in COURSE_SETS.items()}
    sets["enlarged"] = [
        cv2.resize(picture, None, fx=3.5, fy=3.5).astype(np.uint8) for picture in sets["building"]
    ]
    for third in sorted(data.glob("photos/*_3.jpg")) if data else []:
        name = third.name.removesuffix("_3.jpg")
        sets[name] = [decode(path) for path in sorted(third.parent.glob(f"{name}_[0-9].jpg"))]
    return sets


def opencv_stitch(photographs: list[Picture]) -> Picture:
    """Run OpenCV's stitcher with its default settings."""
    status, panorama = cv2.Stitcher.create().stitch(photographs)
    if status != cv2.Stitcher_OK:
        raise RuntimeError(f"cv2.Stitcher failed with status {status}")
    return panorama


def run(data: Path | None) -> Iterator[Race]:
    """Race on each set. No truth is known, so the panorama's size stands in for accuracy."""
    for name, photographs in load_sets(data).items():
        height, width = photographs[0].shape[:2]
        yield race(
            "Stitching",
            f"{name}, {len(photographs)} of {width} × {height}",
            {
                OURS: partial(images.stitch, photographs),
                "cv2.Stitcher": partial(opencv_stitch, photographs),
            },
            accuracy=lambda panorama: panorama.shape[0] * panorama.shape[1] / 1e6,
            measure="megapixels",
            target=1,
        )
