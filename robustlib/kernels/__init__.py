"""The inner loops, compiled by numba at first use and cached on disk.

A *geometry* (`line`, `homography` and so on) is a module that gives a model's formulas for one
sample or one row, and `loops` runs any geometry over the data. The kernels see the data as
*columns*, one contiguous array for each coordinate, so that the processor can work on several
rows at once. Importing this package does not import numba: a module such as `kernels.edgels`
loads when it is first used.
"""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

import numpy as np

from robustlib.arrays import Floats

if TYPE_CHECKING:
    from robustlib.kernels import active_set as active_set
    from robustlib.kernels import bitmaps as bitmaps
    from robustlib.kernels import edgels as edgels
    from robustlib.kernels import hough_centers as hough_centers
    from robustlib.kernels import hough_strips as hough_strips
    from robustlib.kernels import hough_votes as hough_votes
    from robustlib.kernels import kdtree as kdtree
    from robustlib.kernels import medians as medians
    from robustlib.kernels import outlines as outlines
    from robustlib.kernels import patches as patches
    from robustlib.kernels import reweighting as reweighting
    from robustlib.kernels import sampling as sampling
    from robustlib.kernels import scoring as scoring
    from robustlib.kernels import segments as segments
    from robustlib.kernels import triangular as triangular
    from robustlib.kernels import turning as turning
    from robustlib.kernels.loops import Loops


def __getattr__(name: str) -> ModuleType:
    if find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


@cache
def load(geometry: str) -> "Loops":
    """Return the loops, specialised to the geometry of that name."""
    from robustlib.kernels.loops import specialise

    return specialise(import_module(f"{__name__}.{geometry}"))


def as_columns(data: Sequence[Floats], origin: Floats, unit: float) -> Floats:
    """Lay (n, d) arrays out as one row for each coordinate, measured from `origin` in `unit`s."""
    columns, start = np.empty((len(origin), len(data[0]))), 0
    for points in data:
        part = slice(start, start := start + points.shape[1])
        np.subtract(points.T, origin[part, None], out=columns[part], order="C")
    columns *= 1 / unit
    return columns
