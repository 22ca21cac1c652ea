"""Drawing for the lectures. A lecture's own figures are in a module, such as `figures.ransac`.

A figure is a plain Matplotlib `Figure`, made without pyplot. It appears when given to `show`.

>>> from robustlib import Line, figures
>>> figure, (axes,) = figures.plane()
>>> figures.draw_points(axes, [[0, 0], [1, 2], [2, 1]], figures.DATA)
>>> figures.draw_line(axes, Line([1, -1], 0), figures.ESTIMATE)
>>> figures.legend(figure)
>>> figures.show(figure, alt="Three points and a diagonal line.")
Picture: Three points and a diagonal line.
"""

from robustlib.figures.canvas import chart, legend, photographs, plane
from robustlib.figures.comparisons import curves, pictures
from robustlib.figures.drawing import (
    draw_band,
    draw_circle,
    draw_consensus,
    draw_curve,
    draw_line,
    draw_points,
)
from robustlib.figures.palette import (
    BASELINE,
    DATA,
    ESTIMATE,
    INLIER,
    OUTLIER,
    SAMPLE,
    SERIES,
    TRUTH,
    Look,
)
from robustlib.figures.showing import show, show_source
from robustlib.figures.sliders import explore, slider

__all__ = [
    "BASELINE",
    "DATA",
    "ESTIMATE",
    "INLIER",
    "OUTLIER",
    "SAMPLE",
    "SERIES",
    "TRUTH",
    "Look",
    "chart",
    "curves",
    "draw_band",
    "draw_circle",
    "draw_consensus",
    "draw_curve",
    "draw_line",
    "draw_points",
    "explore",
    "legend",
    "photographs",
    "pictures",
    "plane",
    "show",
    "show_source",
    "slider",
]
