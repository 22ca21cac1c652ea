"""The two loops that regression kernels are built from. Neither makes an array."""

from robustlib.arrays import Floats
from robustlib.kernels.compiling import formula


@formula
def dot(a: Floats, b: Floats, count: int) -> float:
    """Return the dot product of the first `count` entries."""
    total = 0.0
    for i in range(count):
        total += a[i] * b[i]
    return total


@formula
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    """Add `factor * source` to `target`, as far as that goes."""
    if factor != 0:
        for i in range(len(target)):
            target[i] += factor * source[i]
