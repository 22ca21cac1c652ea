"""The inner loops, compiled by numba at first use and cached on disk.

`loops` runs any of the `geometries` over the data, and `linking` compiles RANSAC's search around
them. The kernels see the data as *columns*, one contiguous array for each coordinate, so that the
processor can work on several rows at once. Importing this package does not import numba: a module
such as `kernels.scoring` loads when it is first used.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from robustlib.kernels import active_set as active_set
    from robustlib.kernels import bitmaps as bitmaps
    from robustlib.kernels import edgels as edgels
    from robustlib.kernels import ellipses as ellipses
    from robustlib.kernels import evidence as evidence
    from robustlib.kernels import hough_centers as hough_centers
    from robustlib.kernels import hough_strips as hough_strips
    from robustlib.kernels import hough_summits as hough_summits
    from robustlib.kernels import hough_votes as hough_votes
    from robustlib.kernels import kdtree as kdtree
    from robustlib.kernels import layout as layout
    from robustlib.kernels import median_search as median_search
    from robustlib.kernels import medians as medians
    from robustlib.kernels import moments as moments
    from robustlib.kernels import neighbours as neighbours
    from robustlib.kernels import outlines as outlines
    from robustlib.kernels import pairing as pairing
    from robustlib.kernels import patches as patches
    from robustlib.kernels import reweighting as reweighting
    from robustlib.kernels import sampling as sampling
    from robustlib.kernels import scoring as scoring
    from robustlib.kernels import segments as segments
    from robustlib.kernels import sliding as sliding
    from robustlib.kernels import tangents as tangents
    from robustlib.kernels import triangular as triangular
    from robustlib.kernels import turning as turning
    from robustlib.kernels.loops import Loops

Definition = TypeVar("Definition")
PORTABLE: list[Any] = []


def portable(definition: Definition) -> Definition:
    """Mark a function, or a named tuple with methods, as Python that `linking` can compile too."""
    PORTABLE.append(definition)
    return definition


def __getattr__(name: str) -> ModuleType:
    if find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


@cache
def load(geometry: str) -> "Loops":
    """Return the loops, specialised to the geometry of that name."""
    from robustlib.kernels.loops import specialise

    return specialise(import_module(f"{__name__}.geometries.{geometry}"))
