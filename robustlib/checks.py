"""Input checks, kept here so that the algorithms read like their pseudocode.

Each check names the offending argument. Those for arrays return float64, and none changes
its input.
"""

import inspect
import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.model import Model, ModelFamily, family_name

REAL, INTEGRAL = (float, int, Real), (int, Integral)  # the concrete types are quicker to test
Widths = dict[str, tuple[int, ...]]  # for each array, the widths that it may have; () for any


def positive(name: str, value: float) -> None:
    """Require a finite number above zero."""
    if not (isinstance(value, REAL) and 0 < value < math.inf):
        raise ValueError(f"{name} must be a finite number above 0, not {value!r}")


def finite(name: str, value: float) -> float:
    """Require one finite number."""
    is_plain = isinstance(value, float) and math.isfinite(value)
    return float(value if is_plain else shaped(name, [value], 1)[0])


def probability(name: str, value: float, *, allow_one: bool = False) -> None:
    """Require a number between 0 and 1."""
    if not (isinstance(value, REAL) and (0 < value < 1 or (allow_one and value == 1))):
        top = "at most 1" if allow_one else "below 1"
        raise ValueError(f"{name} must be above 0 and {top}, not {value!r}")


def count(name: str, value: int, *, least: int = 1) -> None:
    """Require a whole number."""
    if not (isinstance(value, INTEGRAL) and value >= least):
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}")


def limit(name: str, value: float) -> int:
    """Require a whole number from 1 up, which may be written as a float, such as 1e4."""
    number: Any = int(value) if isinstance(value, REAL) and float(value).is_integer() else value
    count(name, number)
    return int(number)


def numbers(name: str, values: ArrayLike) -> Floats:
    """Require an array of finite real numbers, with at least one axis."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; remove those rows first")
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise TypeError("it is complex")
        if array.dtype.kind in "mM":  # a missing date would otherwise become -9e18
            array = np.where(np.isnat(array), np.nan, array.astype(np.float64))
        array = array.astype(np.float64, order="C", copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if array.ndim == 0:
        raise ValueError(f"{name} must be an array, not {values!r}")
    # One dot product clears nearly every array. It may also overflow, so a failure needs a look.
    if not math.isfinite(np.vdot(array, array)) and not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0, 0]
        raise ValueError(f"{name} must be finite, but row {row} is {array[row]}")
    return array


def shaped(name: str, values: ArrayLike, *shape: int) -> Floats:
    """Require an array of one exact shape."""
    array = numbers(name, values)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array


def vector(name: str, values: ArrayLike) -> Floats:
    """Require an array with one axis."""
    array = numbers(name, values)
    if array.ndim != 1:
        raise ValueError(f"{name} must have shape (n,), not {array.shape}")
    return array


def rows(name: str, values: ArrayLike, *widths: int) -> Floats:
    """Require rows of data, of shape (n, width) for one of the widths, if any is given."""
    array = numbers(name, values)
    if array.ndim == 3 and array.shape[1] == 1:  # OpenCV keeps points as (n, 1, d)
        array = array[:, 0]
    if widths and (array.ndim != 2 or array.shape[1] not in widths):
        if array.shape == (0,):
            return array.reshape(0, widths[0])
        shapes = " or ".join(f"(n, {width})" for width in widths)
        raise ValueError(f"{name} must have shape {shapes}, not {array.shape}")
    return array


def table(widths: Widths, arrays: Sequence[ArrayLike]) -> tuple[Floats, ...]:
    """Require arrays of one length. Those that have a choice of widths must choose alike."""
    checked: list[Floats] = []
    chosen: tuple[int, ...] = ()
    for (name, options), values in zip(widths.items(), arrays, strict=True):
        array = rows(name, values, *(chosen or options))
        if checked and len(array) != len(checked[0]):
            lengths = f"{len(checked[0])} and {len(array)}"
            raise ValueError(f"{next(iter(widths))} and {name} must be equally long, not {lengths}")
        checked.append(array)
        chosen = array.shape[1:] if len(options) > 1 else ()
    return tuple(checked)


def data(family: ModelFamily[Any], arrays: Sequence[ArrayLike]) -> tuple[Floats, ...]:
    """Require the arrays that a family of models is fitted to."""
    widths = getattr(family, "data_widths", None) or _describe_data(family, len(arrays))
    if len(arrays) != len(widths):
        raise TypeError(
            f"{family_name(family)} takes {len(widths)} data array(s) ({', '.join(widths)}), "
            f"not {len(arrays)}"
        )
    return table(widths, arrays)


def _describe_data(family: ModelFamily[Any], array_count: int) -> Widths:
    """Name the arrays of a user's model after the parameters of its `fit`."""
    for member in ("fit", "sample_size"):
        if not hasattr(family, member):
            raise TypeError(
                f"the first argument must be a model class, such as robustlib.Line, "
                f"but {family_name(family)} has no `{member}`"
            )
    parameters = inspect.signature(family.fit).parameters.values()
    names = [
        parameter.name
        for parameter in parameters
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD and parameter.name != "weights"
    ]
    names += [f"data[{index}]" for index in range(len(names), max(array_count, 1))]
    return dict.fromkeys(names[: max(array_count, 1)], ())


def sample_size(family: ModelFamily[Any], arrays: Sequence[Floats]) -> int:
    """Return how many rows determine a model, and require that there are so many."""
    size = family.sample_size  # type: ignore[attr-defined]
    size = size(*arrays) if callable(size) else size
    count("sample_size", size)
    if len(arrays[0]) < size:
        raise DegenerateError(
            f"{family_name(family)} needs at least {size} rows of data, not {len(arrays[0])}"
        )
    return int(size)


def residuals(model: Model, arrays: Sequence[Floats]) -> Floats:
    """Return a model's residuals, and require one for each row."""
    distances = np.asarray(model.residuals(*arrays), dtype=np.float64)
    if distances.shape != arrays[0].shape[:1]:
        raise ValueError(
            f"{type(model).__name__}.residuals must return one distance a row, "
            f"of shape {arrays[0].shape[:1]}, not {distances.shape}"
        )
    return distances


def loss(value: object) -> None:
    """Require a loss, as opposed to its class or its name."""
    if isinstance(value, type) or not hasattr(value, "weights"):
        raise TypeError(f"loss must be an object with `weights`, such as Tukey(), not {value!r}")


def row_weights(weights: ArrayLike | None, length: int, name: str = "weights") -> Floats:
    """Require a weight of at least 0 for each row. By default they are all 1."""
    if weights is None:
        return np.ones(length)
    weights = shaped(name, weights, length)
    if weights[row := weights.argmin()] < 0:
        raise ValueError(f"{name} must not be negative, but row {row} is {weights[row]}")
    return weights


def weighted_data(
    family: ModelFamily[Any], arrays: Sequence[ArrayLike], weights: ArrayLike | None
) -> tuple[Floats, ...]:
    """Check the input of a `fit`. Return the rows of positive weight, then their weights."""
    checked = data(family, arrays)
    sample_size(family, checked)
    if weights is None:
        return *checked, np.ones(len(checked[0]))
    weights = row_weights(weights, len(checked[0]))
    used = weights > 0
    kept = [array[used] for array in checked]
    try:
        sample_size(family, kept)
    except DegenerateError as error:
        raise DegenerateError(f"too many weights are 0: {error}") from None
    return *kept, weights[used] / weights.max()
