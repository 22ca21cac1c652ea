"""The kernels of ICP: a k-d tree, tangent planes, and the step between them."""

from typing import TYPE_CHECKING

from robustlib.kernels.loading import on_first_use

if TYPE_CHECKING:
    from robustlib.kernels.registration import kdtree as kdtree
    from robustlib.kernels.registration import neighbours as neighbours
    from robustlib.kernels.registration import pairing as pairing
    from robustlib.kernels.registration import sliding as sliding
    from robustlib.kernels.registration import tangents as tangents

__getattr__ = on_first_use(__name__)
