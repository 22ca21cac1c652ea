"""The kernels that find lines, circles and segments among edge pixels."""

from typing import TYPE_CHECKING

from robustlib.kernels.loading import on_first_use

if TYPE_CHECKING:
    from robustlib.kernels.hough import bitmaps as bitmaps
    from robustlib.kernels.hough import centers as centers
    from robustlib.kernels.hough import edgels as edgels
    from robustlib.kernels.hough import outlines as outlines
    from robustlib.kernels.hough import patches as patches
    from robustlib.kernels.hough import segments as segments
    from robustlib.kernels.hough import strips as strips
    from robustlib.kernels.hough import summits as summits
    from robustlib.kernels.hough import votes as votes

__getattr__ = on_first_use(__name__)
