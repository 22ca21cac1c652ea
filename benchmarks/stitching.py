"""Time `images.stitch` beside `cv2.Stitcher`, in one run, on one thread.

    python -m benchmarks.stitching [--data DIR]

DIR, or its subfolder `photos`, holds sets of three or more photographs named NAME_1.jpg,
NAME_2.jpg and so on. Without it, the course's photographs are used.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read once, when NumPy loads

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from robustlib import datasets, images
from robustlib.images.reading import Picture, decode

ROUNDS = 5
COURSE_SETS = {
    "building": [f"building2-{number}.png" for number in (1, 2, 3)],
    "campus": ["campus/holdout/P1070502.png", "campus/P1070503.png"],
}


def load_sets(folder: Path | None) -> dict[str, list[Picture]]:
    """Return the decoded photographs of each set."""
    sets: dict[str, list[Picture]]
    if folder is None:
        sets = {name: list(map(datasets.photograph, files)) for name, files in COURSE_SETS.items()}
        enlarged = [cv2.resize(photograph, None, fx=3.5, fy=3.5) for photograph in sets["building"]]
        return {**sets, "building, enlarged": enlarged}
    thirds = [*folder.glob("*_3.jpg"), *folder.glob("photos/*_3.jpg")]
    sets = {}
    for third in sorted(thirds):
        name = third.name.removesuffix("_3.jpg")
        sets[name] = [decode(path) for path in sorted(third.parent.glob(f"{name}_[0-9].jpg"))]
    return sets


def opencv_stitch(photographs: list[Picture]) -> Picture:
    """Run OpenCV's stitcher with its default settings."""
    status, panorama = cv2.Stitcher.create().stitch(photographs)
    if status != cv2.Stitcher_OK:
        raise RuntimeError(f"cv2.Stitcher failed with status {status}")
    return panorama


def measure(stitch: Callable[[list[Picture]], Picture], photographs: list[Picture]) -> list[float]:
    """Return the CPU seconds, the wall seconds and the panorama's megapixels."""
    cpu, wall = time.process_time(), time.perf_counter()
    height, width = stitch(photographs).shape[:2]
    return [time.process_time() - cpu, time.perf_counter() - wall, height * width / 1e6]


def main() -> None:
    """Print a Markdown table, with ours before OpenCV's in each cell."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, metavar="DIR")
    if not (sets := load_sets(parser.parse_args().data)):
        parser.error("DIR holds no set of photographs")
    cv2.setNumThreads(1)
    cv2.ocl.setUseOpenCL(False)

    print("| Set | Photographs | CPU s | Wall s | Output megapixels | Speed-up, CPU |")
    print("|---|---|---|---|---|---|")
    for name, photographs in sets.items():
        rounds = [
            [measure(stitch, photographs) for stitch in (images.stitch, opencv_stitch)]
            for _ in range(1 + ROUNDS)
        ]
        ours, theirs = np.median(rounds[1:], axis=0)  # the first round loads the kernels
        height, width = photographs[0].shape[:2]
        cells = " | ".join(f"{a:.2f} / {b:.2f}" for a, b in zip(ours, theirs, strict=True))
        size = f"{len(photographs)} of {width} × {height}"
        print(f"| {name} | {size} | {cells} | {theirs[0] / ours[0]:.1f}x |")


if __name__ == "__main__":
    main()
