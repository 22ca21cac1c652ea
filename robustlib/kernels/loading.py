"""Putting off the import of a module, and so of numba, until one of its kernels is needed."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType


def on_first_use(package: str) -> Callable[[str], ModuleType]:
    """Return a `__getattr__` for a package, which imports the module of that name."""

    def module(name: str) -> ModuleType:
        if find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return module
