"""Compiling each of the library's kernels once for a class, though no student shares a cache.

A student's process says, in plain data, which kernels it had to compile for which types. A process
that runs no student's code then compiles the same, and later students get copies of its cache.
Whoever comes first is not charged for the wait.
"""

import gc
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from numba import types
from numba.core import event
from numba.core.dispatcher import Dispatcher

LIBRARY, KERNELS = "robustlib.", "robustlib.kernels"
NAMED_TYPES = {str(kind): kind for kind in vars(types).values() if isinstance(kind, types.Type)}
NAMED_TYPES["NumPyRandomGeneratorType"] = types.NumPyRandomGeneratorType("NumPyRandomGeneratorType")


class CompilingSign(event.Listener):
    """Keeps an empty folder at `path` while numba is at work, for the watchdog to see."""

    def __init__(self, path: str) -> None:
        self.path, self.depth = Path(path), 0
        event.register("numba:compiler_lock", self)

    def on_start(self, event: object) -> None:
        self.depth += 1
        if self.depth == 1:
            with suppress(OSError):
                self.path.mkdir()  # unlike a file, it is never made through a link

    def on_end(self, event: object) -> None:
        self.depth -= 1
        if self.depth == 0:
            with suppress(OSError):
                self.path.rmdir()


def compiled_here() -> list[Any]:
    """List the modules in use, then the name and types of each kernel that the cache lacked.

    If it lacked none, the list is empty.
    """
    modules = [name for name in sys.modules if name.startswith(LIBRARY)]
    uses_kernels = any(name.startswith(f"{KERNELS}.") for name in modules)
    missed = [
        [name, [_describe(kind) for kind in signature]]
        for name, kernel in (_kernels().items() if uses_kernels else ())
        for signature in kernel.stats.cache_misses
    ]
    return [modules, *missed] if missed else []


def compile_all(wanted: list[Any]) -> None:
    """Compile what `compiled_here` listed, skipping whatever is not the library's."""
    modules, *missed = wanted
    _define_kernels(modules)
    kernels = _kernels()
    for name, signature in missed:
        with suppress(Exception):
            kernels[name].compile(tuple(map(_rebuild, signature)))


def _define_kernels(modules: list[str]) -> None:
    """Import the modules that have kernels, and make those that are made on demand."""
    geometries = [name.rpartition(".")[2] for name in modules if f"{KERNELS}.geometries." in name]
    for module in modules:
        if module.startswith((KERNELS, f"{LIBRARY}consensus.")):
            with suppress(Exception):
                if load := vars(import_module(module)).get("load"):
                    for geometry in geometries:
                        load(geometry)
    with suppress(Exception):
        for loss in import_module(f"{LIBRARY}robust.losses").Tuned.__subclasses__():
            reweighting = sys.modules[f"{KERNELS}.regression.reweighting"]
            reweighting.compiled(loss.weight_formula, loss.__name__)


def _kernels() -> dict[str, Any]:
    return {
        f"{found.py_func.__module__}.{found.py_func.__qualname__}": found
        for found in gc.get_objects()
        if issubclass(type(found), Dispatcher)
        and found.py_func.__module__.startswith(LIBRARY)
        and found.stats.cache_path
    }


def _describe(kind: Any) -> Any:
    if isinstance(kind, types.Array):
        return ["array", str(kind.dtype), kind.ndim, kind.layout, not kind.mutable]
    if isinstance(kind, types.BaseNamedTuple):
        owner = cast(Any, kind).instance_class
        return ["named", owner.__module__, owner.__name__, *map(_describe, cast(Any, kind))]
    if isinstance(kind, types.BaseTuple):
        return ["tuple", *map(_describe, cast(Any, kind))]
    return str(kind)


def _rebuild(description: Any) -> Any:
    match description:
        case ["array", element, dimensions, layout, is_readonly]:
            return types.Array(NAMED_TYPES[element], dimensions, layout, readonly=is_readonly)
        case ["named", module, name, *items] if module.startswith(LIBRARY):
            owner = vars(sys.modules[module])[name]
            return types.BaseTuple.from_types([_rebuild(item) for item in items], owner)
        case ["tuple", *items]:
            return types.BaseTuple.from_types([_rebuild(item) for item in items])
    return NAMED_TYPES[description]
