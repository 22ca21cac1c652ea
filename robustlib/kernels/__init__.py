"""The inner loops, compiled by numba at first use and cached on disk.

Each subpackage serves the package of its name, and the modules here are shared. `loops` runs any
of the `geometries` over the data. Most kernels see the data as *columns*, one contiguous array for
each coordinate, so that the processor can work on several rows at once. Importing this package
does not import numba: a module such as `kernels.scoring` loads when it is first used.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar

from robustlib.kernels.loading import on_first_use

if TYPE_CHECKING:
    from robustlib.kernels import consensus as consensus
    from robustlib.kernels import ellipses as ellipses
    from robustlib.kernels import hough as hough
    from robustlib.kernels import layout as layout
    from robustlib.kernels import median_search as median_search
    from robustlib.kernels import medians as medians
    from robustlib.kernels import moments as moments
    from robustlib.kernels import registration as registration
    from robustlib.kernels import regression as regression
    from robustlib.kernels import sampling as sampling
    from robustlib.kernels import scoring as scoring
    from robustlib.kernels.loops import Loops

__getattr__ = on_first_use(__name__)

Definition = TypeVar("Definition")
PORTABLE: list[Any] = []


def portable(definition: Definition) -> Definition:
    """Mark a function, or a named tuple with methods, as Python that numba can compile too."""
    PORTABLE.append(definition)
    return definition


@cache
def load(geometry: str) -> "Loops":
    """Return the loops, specialised to the geometry of that name."""
    from robustlib.kernels.loops import specialise

    return specialise(import_module(f"{__name__}.geometries.{geometry}"))
