"""Empty figures, each a row of panels, and their legend. Sizes are in inches."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from numpy.typing import ArrayLike

WIDTH = 7.5  # fills the text column of a notebook


def chart(
    xlabel: str, ylabel: str, *, panels: int = 1, height: float = 3.6
) -> tuple[Figure, list[Axes]]:
    """Return a figure and its labelled panels, for quantities with different units.

    >>> figure, (axes,) = chart("trials", "chance of success")
    >>> axes.get_xlabel()
    'trials'
    """
    # "Compressed" closes the gaps that panels with equal axes would leave.
    layout = ConstrainedLayoutEngine(compress=True, h_pad=0.08, w_pad=0.08)
    figure = Figure(figsize=(WIDTH, height), layout=layout)
    row = list(figure.subplots(1, panels, squeeze=False)[0])
    for axes in row:
        axes.set_xlabel(xlabel)
        axes.spines[["top", "right"]].set_visible(False)
    row[0].set_ylabel(ylabel)
    return figure, row


def plane(
    xlabel: str = "x", ylabel: str = "y", *, panels: int = 1, height: float = 3.6
) -> tuple[Figure, list[Axes]]:
    """Return a `chart` with equal axes, in which distances and angles look as they are.

    >>> figure, (left, right) = plane(panels=2)
    >>> float(left.get_aspect())
    1.0
    """
    figure, row = chart(xlabel, ylabel, panels=panels, height=height)
    for axes in row:
        axes.set_aspect("equal")
    return figure, row


def photographs(images: Sequence[ArrayLike], *, height: float = 3.6) -> tuple[Figure, list[Axes]]:
    """Return a `plane` with one (h, w) or (h, w, 3) image in each panel: pixels, with y down.

    >>> figure, (axes,) = photographs([[[0, 255], [255, 0]]])
    >>> bool(axes.yaxis_inverted())
    True
    """
    figure, row = plane("x (pixels)", "y (pixels)", panels=len(images), height=height)
    for axes, image in zip(row, images, strict=True):
        axes.imshow(image, cmap="gray")
        axes.set_autoscale_on(False)
    return figure, row


def legend(figure: Figure, *, columns: int = 5) -> None:
    """Add one legend for all the panels, below them, where it covers nothing.

    >>> figure, row = chart("x", "y", panels=2)
    >>> curves = [axes.plot([0, 1], label="in both panels") for axes in row]
    >>> legend(figure)
    >>> [text.get_text() for text in figure.legends[0].get_texts()]
    ['in both panels']
    """
    handles = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    figure.legend(
        handles.values(), handles.keys(), loc="outside lower center", ncols=columns, frameon=False
    )
