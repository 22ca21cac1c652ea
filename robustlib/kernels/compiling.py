"""The one place that says how kernels are compiled."""

import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise, but infinity and NaN keep their meaning.
OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "arcp", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}
HELPER_OPTIONS = {**OPTIONS, "no_cpython_wrapper": True, "forceinline": True}
FORMULA_OPTIONS = {**HELPER_OPTIONS, "_nrt": False}
VECTOR, MATRIX = (numba.types.Array(numba.float64, axes, "A", readonly=True) for axes in (1, 2))


def checksum(sources: Iterable[Path]) -> int:
    """Return a number that changes with an edit to any of these files."""
    return zlib.crc32(b"".join(map(Path.read_bytes, sorted(sources))))


# numba notices an edit to a kernel's own file, but not to the helpers compiled into it.
SOURCE_CHECKSUM = checksum(Path(__file__).parent.rglob("*.py"))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, numba.njit(function, **HELPER_OPTIONS))


def formula(function: Function) -> Function:
    """Compile a helper that makes no arrays, and so can skip the counting of references.

    It must not return an array either, not even a view: its caller would free that once too often.
    """
    return cast(Function, numba.njit(function, **FORMULA_OPTIONS))


def strict(function: Function) -> Function:
    """Compile a helper whose arithmetic is not reordered, so that it can recover its rounding."""
    return cast(Function, numba.njit(function, **{**HELPER_OPTIONS, "fastmath": False}))


def kernel(function: Function, variant: str = "") -> Function:
    """Compile a function that Python calls, and cache it under a name that an edit changes."""
    function.__qualname__ = f"{function.__name__}_{variant}_{SOURCE_CHECKSUM:x}"
    compiled = numba.njit(function, nogil=True, **OPTIONS)
    with suppress(RuntimeError):  # no folder can be written to, as in a read-only container
        compiled.enable_caching()
    return cast(Function, compiled)


def compile_once(function: Any, *arguments: object) -> None:
    """Make one compiled version serve contiguous, strided and read-only arrays alike."""
    function.compile(arguments)
    function.disable_compile()
