"""The kernels of linear regression, plain, sparse and robust."""

from typing import TYPE_CHECKING

from robustlib.kernels.loading import on_first_use

if TYPE_CHECKING:
    from robustlib.kernels.regression import active_set as active_set
    from robustlib.kernels.regression import reweighting as reweighting
    from robustlib.kernels.regression import triangular as triangular
    from robustlib.kernels.regression import turning as turning

__getattr__ = on_first_use(__name__)
