"""The figures of the lecture on transforms. Each function returns a `Figure` for `figures.show`."""

from collections.abc import Mapping

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.figures import BASELINE, DATA, ESTIMATE, SAMPLE, SERIES, TRUTH, Look
from robustlib.models.transform import Transform

Grey = NDArray[np.uint8]

# An F has no symmetry, so that every turn and every mirroring shows. It fits in the unit square.
LETTER = (
    np.array([[0, 1, 1, 3, 3, 1, 1, 4, 4, 0, 0], [0, 0, 2, 2, 3, 3, 4, 4, 5, 5, 0]], float).T / 5
)


def matches(first: Grey, second: Grey, src: Floats, dst: Floats) -> Figure:
    """Number the (n, 2) matching points of two pictures.

    >>> image = np.eye(9, dtype=np.uint8)
    >>> figure = matches(image, image, np.eye(2), np.eye(2))
    """
    figure, row = figures.photographs([first, second], height=3.3)
    disc = {"boxstyle": "circle,pad=0.15", "color": SAMPLE.color}
    for axes, points, title in zip(row, (src, dst), ("First view", "Second view"), strict=True):
        axes.set_title(title)
        for number, (x, y) in enumerate(points, start=1):
            axes.text(x, y, str(number), ha="center", va="center", weight="bold", bbox=disc)
    return figure


def families(maps: Mapping[str, Transform]) -> Figure:
    """Show what each named map does to the letter F.

    >>> from robustlib import Affine
    >>> figure = families({"Identity": Affine(np.eye(3))})
    """
    figure, row = figures.plane(panels=len(maps), height=2.8)
    for axes, (name, transform) in zip(row, maps.items(), strict=True):
        _draw_letters(axes, transform(LETTER))
        axes.set(xlim=(-0.2, 2.6), ylim=(-0.2, 2.6), xticks=range(3), yticks=range(3), title=name)
    figures.legend(figure)
    return figure


def columns(A: Floats) -> Figure:
    """Show the letter F under a (2, 2) matrix, with the matrix's columns as arrows.

    >>> figure = columns(np.eye(2))
    """
    figure, (axes,) = figures.plane(height=3.2)
    _draw_letters(axes, LETTER @ A.T)
    for column, name, look in zip(A.T, ("first", "second"), SERIES[1:], strict=False):
        _draw_arrows(axes, np.zeros((1, 2)), column[None], look, f"{name} column")
    title = f"A = [[{A[0, 0]:g}, {A[0, 1]:g}], [{A[1, 0]:g}, {A[1, 1]:g}]]"
    axes.set(xlim=(-2.6, 2.6), ylim=(-0.3, 1.4), title=title)
    figures.legend(figure)
    return figure


def stages(clouds: Mapping[str, Floats], dst: Floats) -> Figure:
    """Join each titled set of (n, 2) moved points to its targets, in pixels with y down.

    >>> figure = stages({"Before": np.eye(2)}, np.ones((2, 2)))
    """
    figure, row = figures.plane("x (pixels)", "y (pixels)", panels=len(clouds), height=3.3)
    everything = np.vstack([dst, *clouds.values()])
    (left, top), (right, bottom) = everything.min(axis=0) - 50, everything.max(axis=0) + 50
    for axes, (title, moved) in zip(row, clouds.items(), strict=True):
        figures.draw_points(axes, moved, ESTIMATE, markersize=6, label="points of the first view")
        figures.draw_points(axes, dst, TRUTH, markersize=11, label="their targets")
        x, y = np.stack([moved.T, dst.T], axis=1)
        figures.draw_curve(axes, x, y, BASELINE, linestyle="-", label="misses", zorder=1)
        axes.set(xlim=(left, right), ylim=(bottom, top), title=title)
    figures.legend(figure)
    return figure


def outlines(src: Floats, truth: Transform, fits: Mapping[str, Transform], title: str) -> Figure:
    """Show where a true map and two fits send the letter F, and the (n, 2) points they rest on.

    >>> from robustlib import Affine
    >>> same = Affine(np.eye(3))
    >>> figure = outlines(np.eye(2), same, {"affine": same}, "No motion")
    """
    figure, (axes,) = figures.plane(height=4)
    figures.draw_points(axes, truth(src), SAMPLE, markersize=6, label="matched points")
    _draw_path(axes, truth(LETTER), TRUTH, TRUTH.label)
    for (name, fit), look in zip(fits.items(), (BASELINE, ESTIMATE), strict=False):
        _draw_path(axes, fit(LETTER), look, name)
    xlim, ylim = truth([[0.4, 0.5]]).T + np.array([[-1.5, 1.5], [-0.9, 0.9]])
    axes.set(xlim=xlim, ylim=ylim, title=title)
    figures.legend(figure)
    return figure


def overlays(first: Grey, second: Grey, maps: Mapping[str, Transform]) -> Figure:
    """Lay the first picture, in magenta, over part of the second, in green, by each named map.

    >>> from robustlib import Affine
    >>> image = np.eye(500, dtype=np.uint8)
    >>> figure = overlays(image, image, {"Identity": Affine(np.eye(3))})
    """
    warps = [_warped(first, fit.matrix, second.shape) for fit in maps.values()]
    figure, row = figures.photographs([np.dstack([warp, second, warp]) for warp in warps], height=3)
    for axes, name in zip(row, maps, strict=True):
        axes.set(xlim=(560, 860), ylim=(420, 120), title=name)
    return figure


def mosaic(first: Grey, second: Grey, transform: Transform) -> Figure:
    """Show the first picture, mapped and outlined, on top of the second.

    >>> from robustlib import Affine
    >>> image = np.eye(9, dtype=np.uint8)
    >>> figure = mosaic(image, image, Affine(np.eye(3)))
    """
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]])
    outline, frame = transform(square * first.shape[::-1]), square * second.shape[::-1]
    both = np.vstack([outline, frame])
    low, high = np.floor(both.min(axis=0)), np.ceil(both.max(axis=0))
    shift = np.eye(3)
    shift[:2, 2] = -low
    canvas = np.full((high - low).astype(int)[::-1], 255, dtype=np.uint8)
    for image, matrix in (second, shift), (first, shift @ transform.matrix):
        covered = _warped(np.ones_like(image), matrix, canvas.shape) > 0
        canvas[covered] = _warped(image, matrix, canvas.shape)[covered]
    figure, (axes,) = figures.photographs([canvas], height=5)
    _draw_path(axes, outline - low, ESTIMATE, "first view, mapped")
    figures.legend(figure)
    return figure


def misses(image: ArrayLike, dst: Floats, mapped: Floats, magnify: float) -> Figure:
    """Draw lengthened arrows on a picture, from (n, 2) targets towards the mapped points.

    >>> figure = misses(np.eye(9), np.eye(2), np.ones((2, 2)), magnify=2)
    """
    figure, (axes,) = figures.photographs([image], height=4.6)
    axes.images[0].set_alpha(0.35)
    figures.draw_points(axes, dst, DATA, markersize=3, label="targets")
    arrows = magnify * (mapped - dst)
    _draw_arrows(axes, dst, arrows, BASELINE, f"misses, × {magnify:g}")
    axes.set_xlim(right=max(axes.get_xlim()[1], (dst + arrows)[:, 0].max()))
    figures.legend(figure)
    return figure


def colours(pictures: Mapping[str, Floats]) -> Figure:
    """Show titled (h, w, 3) pictures, whose values are clipped to lie between 0 and 1.

    >>> figure = colours({"Black": np.zeros((2, 2, 3))})
    """
    figure, row = figures.photographs([p.clip(0, 1) for p in pictures.values()], height=2.3)
    for axes, title in zip(row, pictures, strict=True):
        axes.set_title(title)
    return figure


def _draw_letters(axes: Axes, mapped: Floats) -> None:
    axes.fill(*LETTER.T, color=DATA.color, alpha=0.35, linewidth=0, label="before")
    _draw_path(axes, mapped, ESTIMATE, "after")


def _draw_path(axes: Axes, points: Floats, look: Look, label: str) -> None:
    figures.draw_curve(axes, points[:, 0], points[:, 1], look, label=label)


def _draw_arrows(axes: Axes, tails: Floats, steps: Floats, look: Look, label: str) -> None:
    arrows = axes.quiver(*tails.T, *steps.T, angles="xy", scale_units="xy", scale=1, width=0.005)
    arrows.set(color=look.color, label=label, zorder=SAMPLE.layer)


def _warped(image: Grey, matrix: Floats, shape: tuple[int, ...]) -> Grey:
    warped = cv2.warpAffine(image, matrix[:2], (shape[1], shape[0]), flags=cv2.INTER_NEAREST)
    return np.asarray(warped, dtype=np.uint8)
