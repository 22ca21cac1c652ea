"""Compiling the search as a whole, which saves a small fit most of its time.

The search is plain Python, marked `kernels.portable`, and runs as such on a user's own model.
numba compiles that same source.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from numba import types
from numba.extending import overload_method, register_jitable

from robustlib.kernels import PORTABLE
from robustlib.kernels.compiling import Function, checksum, kernel

OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def portable_kernel(function: Function) -> Function:
    """Compile a function that calls portable ones, and cache it until their packages are edited."""
    for definition in PORTABLE:
        if inspect.isfunction(definition):
            register_jitable(**OPTIONS)(definition)
            continue
        for name, member in vars(definition).items():
            if inspect.isfunction(member) and not name.startswith("_"):
                add_method(definition, name, member)
    folders = {Path(inspect.getfile(definition)).parent for definition in PORTABLE}
    sources = [source for folder in folders for source in folder.glob("*.py")]
    return kernel(function, variant=f"{checksum(sources):x}")


def add_method(owner: type, name: str, method: Callable[..., Any]) -> None:
    """Let compiled code call a method of a named tuple."""

    @overload_method(types.BaseNamedTuple, name, jit_options=OPTIONS)  # type: ignore[call-arg]
    @wraps(method)
    def choose(self: Any, *_: Any) -> Callable[..., Any] | None:
        return method if self.instance_class is owner else None
