"""What RANSAC's search needs besides a geometry's loops, and its compiling as a whole."""

from typing import TYPE_CHECKING

from robustlib.kernels.loading import on_first_use

if TYPE_CHECKING:
    from robustlib.kernels.consensus import evidence as evidence

__getattr__ = on_first_use(__name__)
