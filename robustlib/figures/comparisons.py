"""Whole figures that several lectures and homeworks use, to set a few results side by side."""

from collections.abc import Mapping
from itertools import cycle
from typing import Literal

from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from robustlib.figures.canvas import chart, legend, photographs, plane
from robustlib.figures.drawing import draw_curve
from robustlib.figures.palette import SERIES


def pictures(images: Mapping[str, ArrayLike], levels: tuple[float, float]) -> Figure:
    """Show titled grey images, all with black and white at the same two `levels`.

    >>> len(pictures({"dark": [[0, 0]], "light": [[1, 1]]}, (0, 1)).axes)
    2
    """
    figure, row = photographs(list(images.values()), height=2.9)
    for axes, title in zip(row, images, strict=True):
        axes.images[0].set_clim(*levels)
        axes.set_title(title, fontsize=11)
        axes.label_outer()
    return figure


def curves(
    x: ArrayLike,
    ys: Mapping[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    *,
    scale: Literal["linear", "log", "equal"] = "linear",
) -> Figure:
    """Show named curves over the same (n,) values of x. `scale` is that of both axes.

    >>> curves([1, 10], {"square": [1, 100]}, "x", "y", scale="log").axes[0].get_yscale()
    'log'
    """
    figure, (axes,) = (plane if scale == "equal" else chart)(xlabel, ylabel, height=3.4)
    for (name, y), look in zip(ys.items(), cycle(SERIES)):
        draw_curve(axes, x, y, look, label=name)
    if scale == "log":
        axes.set(xscale="log", yscale="log")
    axes.grid(alpha=0.3)
    legend(figure)
    return figure
