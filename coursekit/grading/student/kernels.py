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
    """List the module, name and argument types of each kernel that was not in the cache."""
    modules = [name for name in sys.modules if name.startswith(LIBRARY)]
    uses_kernels = any(name.startswith(f"{KERNELS}.") for name in modules)
    return [
        [modules, name, [_describe(kind) for kind in signature]]
        for name, kernel in (_kernels().items() if uses_kernels else ())
        for signature in kernel.stats.cache_misses
    ]


def compile_all(wanted: list[Any]) -> None:
    """Compile what `compiled_here` listed, skipping whatever is not the library's."""
    for module in {module for modules, _, _ in wanted for module in modules}:
        package, _, geometry = module.rpartition(".")
        with suppress(Exception):
            if package == f"{KERNELS}.geometries":
                import_module(KERNELS).load(geometry)
            elif package in (KERNELS, f"{LIBRARY}consensus"):
                import_module(module)
    with suppress(Exception):  # a loss's formula becomes a kernel only when it is first used
        for loss in import_module(f"{LIBRARY}robust.losses").Tuned.__subclasses__():
            sys.modules[f"{KERNELS}.reweighting"].compiled(loss.weight_formula, loss.__name__)
    kernels = _kernels()
    for _, name, signature in wanted:
        with suppress(Exception):
            kernels[name].compile(tuple(map(_rebuild, signature)))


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
    if isinstance(kind, types.BaseTuple):
        return ["tuple", *map(_describe, cast(Any, kind))]
    return str(kind)


def _rebuild(description: Any) -> Any:
    match description:
        case ["array", element, dimensions, layout, is_readonly]:
            return types.Array(NAMED_TYPES[element], dimensions, layout, readonly=is_readonly)
        case ["tuple", *items]:
            return types.BaseTuple.from_types([_rebuild(item) for item in items])
    return NAMED_TYPES[description]
