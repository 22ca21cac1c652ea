"""The figures of the rotations lecture. Each function returns a `Figure` for `figures.show`.

Solids are dense (n, 3) points in centimetres, near the origin, seen from the positive z axis.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LightSource
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage import color, transform

from robustlib import figures
from robustlib.arrays import Floats
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, SAMPLE, TRUTH, Look
from robustlib.rotations import Quaternion, complex_rotate

REACH, PIXEL = 12.0, 0.12  # centimetres: half the width of a solid's panel, and its grain
FLAG = np.array([[1, 0], [1, 2], [2.2, 1.5], [1, 1]])  # a 2D shape unlike its mirror image


def solids(views: Mapping[str, Floats], landmarks: ArrayLike | None = None) -> Figure:
    """Show each solid under its title. `landmarks` holds (k, 3) points to mark on each.

    >>> len(solids({"before": np.eye(3), "after": -np.eye(3)}).axes)
    2
    """
    height = min(4, 1.2 + 6 / len(views)) + 0.3 * (landmarks is not None)
    figure, row = figures.plane("x (cm)", "y (cm)", panels=len(views), height=height)
    for axes, (title, points) in zip(row, views.items(), strict=True):
        _draw_solid(axes, points)
        axes.set_title(title, fontsize=11)
        axes.label_outer()
    if landmarks is not None:
        for axes, marks in zip(row, np.asarray(landmarks), strict=True):
            figures.draw_points(axes, marks[:, :2], SAMPLE, markersize=6, label="landmarks")
        figures.legend(figure)
    return figure


def complex_turn(turn: complex) -> Figure:
    """Show a unit complex number, and what multiplying by it does to a flag.

    >>> figure = complex_turn(1j)
    """
    figure, (number, shape) = figures.plane("real part", "imaginary part", panels=2)
    angle, around = np.angle(turn), np.linspace(0, 2 * np.pi, 200)
    figures.draw_curve(number, np.cos(around), np.sin(around), DATA, linewidth=0.8, label="")
    _draw_arrow(number, [0, 0], [1, 0], DATA, "1")
    _draw_arrow(number, [0, 0], [turn.real, turn.imag], ESTIMATE, "z")
    number.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), title=f"z, at {np.degrees(angle):.0f}°")
    for corner in FLAG @ [1, 1j]:
        arc = corner * np.exp(1j * np.linspace(0, angle))
        figures.draw_curve(shape, arc.real, arc.imag, DATA, linewidth=0.8, linestyle=":", label="")
    _draw_outline(shape, FLAG, INLIER, label="p")
    _draw_outline(shape, complex_rotate(turn, FLAG), ESTIMATE, linestyle="--", label="z p")
    figures.draw_points(shape, [[0, 0]], TRUTH, markersize=10, label="origin")
    shape.set_title("Every point, multiplied by z")
    figures.legend(figure)
    return figure


def axis_and_angle() -> Figure:
    """Show a vector that turns about an axis, from the side and from the tip of the axis.

    >>> figure = axis_and_angle()
    """
    figure, (side, top) = figures.plane("", "", panels=2, height=3.2)
    angle, around = np.radians(65), np.linspace(0, 2 * np.pi, 200)
    cos, sin = np.cos(angle), np.sin(angle)
    for axes, lift, squash in (side, 1.2, 0.35), (top, 0, 1):
        x, y = np.cos(around), lift + squash * np.sin(around)
        figures.draw_curve(axes, x, y, DATA, linewidth=0.8, linestyle=":")
        axes.set_axis_off()
    _draw_arrow(side, [0, 0], [0, 1.8], TRUTH, "$u$")
    _draw_arrow(side, [0, 0], [0, 1.2], INLIER, "")
    side.text(-0.22, 0.5, r"$v_\parallel$", color=INLIER.color, fontsize=13)
    _draw_arrow(side, [0, 1.2], [1, 1.2], INLIER, r"$v_\perp$")
    _draw_arrow(side, [0, 0], [1, 1.2], DATA, "")
    side.text(0.6, 0.5, "$v$", color=DATA.color, fontsize=13)
    _draw_arrow(side, [0, 0], [cos, 1.2 + 0.35 * sin], ESTIMATE, "$Rv$")
    side.set(xlim=(-1.2, 1.4), ylim=(-0.1, 2.1), title="From the side")
    _draw_arrow(top, [0, 0], [1, 0], INLIER, r"$v_\perp$")
    _draw_arrow(top, [0, 0], [0, 1], BASELINE, r"$u \times v$")
    _draw_arrow(top, [0, 0], [cos, sin], ESTIMATE, r"$Rv_\perp$")
    arc = np.linspace(0, angle)
    figures.draw_curve(top, 0.3 * np.cos(arc), 0.3 * np.sin(arc), DATA, linewidth=1)
    top.text(0.32, 0.18, r"$\alpha$", fontsize=13)
    top.set(xlim=(-1.2, 1.4), ylim=(-1.1, 1.4), title="Looking down the axis")
    return figure


def half_angle(solid: Floats, axis: ArrayLike, degrees: float) -> Figure:
    """Show a solid turned about a (3,) axis, beside the quaternion that turns it.

    >>> figure = half_angle(np.eye(3), [0, 1, 0], 90)
    """
    figure, (view, circle) = figures.plane("x (cm)", "y (cm)", panels=2)
    _draw_solid(view, Quaternion.from_axis_angle(axis, np.radians(degrees)).rotate(solid))
    view.set_title(f"Turned by {degrees:g}°")
    around, path = np.linspace(0, 2 * np.pi, 200), np.linspace(0, np.radians(degrees) / 2, 100)
    figures.draw_curve(circle, np.cos(around), np.sin(around), DATA, linewidth=0.8)
    figures.draw_curve(circle, np.cos(path), np.sin(path), ESTIMATE, linewidth=3)
    _draw_arrow(circle, [0, 0], [np.cos(path[-1]), np.sin(path[-1])], ESTIMATE, "$q$")
    circle.set(xlim=(-1.3, 1.3), ylim=(-1.3, 1.3), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
    circle.set(xlabel="scalar part", ylabel="vector part, along the axis", title="Its quaternion")
    return figure


def stages(src_by_stage: Mapping[str, Floats], dst_by_stage: ArrayLike) -> Figure:
    """Show two outlines of (n, 2) matched points, one panel for each titled stage of a fit.

    >>> figure = stages({"As given": FLAG}, [FLAG + 1])
    """
    figure, row = figures.plane(panels=len(src_by_stage), height=2.8)
    targets = np.asarray(dst_by_stage)
    extent = np.vstack([*src_by_stage.values(), *targets])
    low, high = extent.min() - 0.5, extent.max() + 0.5
    for axes, (title, src), dst in zip(row, src_by_stage.items(), targets, strict=True):
        _draw_outline(axes, src, INLIER, label="source")
        _draw_outline(axes, dst, DATA, linewidth=5, alpha=0.35, label="destination")
        figures.draw_points(axes, [[0, 0]], TRUTH, markersize=9, label="origin")
        axes.set(xlim=(low, high), ylim=(low, high))
        axes.set_title(title, fontsize=11)
        axes.label_outer()
    figures.legend(figure)
    return figure


def mirror_rates(reliefs: ArrayLike, shares: ArrayLike) -> Figure:
    """Show how often the uncorrected fit is a reflection, against the landmarks' relief.

    >>> figure = mirror_rates([0.1, 10], [0.5, 0])
    """
    label = "distance of the landmarks from a plane, in standard deviations of the noise"
    figure, (axes,) = figures.chart(label, "fits that are reflections (%)", height=3)
    figures.draw_curve(axes, reliefs, 100 * np.asarray(shares), BASELINE, marker="o")
    axes.set(xscale="log", ylim=(-2, 60), title="Without the determinant correction")
    return figure


def pair(first: ArrayLike, second: ArrayLike, src: Floats, dst: Floats) -> Figure:
    """Show two photographs, with the (n, 2) points that were matched between them.

    >>> figure = pair(np.eye(4), np.eye(4), FLAG, FLAG)
    """
    figure, row = figures.photographs([first, second], height=3.1)
    for axes, points in zip(row, (src, dst), strict=True):
        figures.draw_points(axes, points, SAMPLE, markersize=2.5, label="matched points")
    figures.legend(figure)
    return figure


def overlays(first: ArrayLike, second: ArrayLike, maps: Mapping[str, Floats]) -> Figure:
    """Lay the first RGB photograph over the second, by each titled (3, 3) map between their pixels.

    Where the two agree the picture is grey; elsewhere it has green and magenta fringes.

    >>> figure = overlays(np.ones((4, 4, 3)), np.ones((4, 4, 3)), {"unmoved": np.eye(3)})
    """
    moving, still = color.rgb2gray(first), color.rgb2gray(second)
    warps = [
        transform.warp(moving, np.linalg.inv(matrix), output_shape=still.shape, cval=np.nan)
        for matrix in maps.values()
    ]
    blends = [np.dstack([still, np.where(np.isnan(warp), still, warp), still]) for warp in warps]
    figure, row = figures.photographs([blend.clip(0, 1) for blend in blends], height=4)
    for axes, title in zip(row, maps, strict=True):
        axes.set_title(title)
    return figure


def _draw_solid(axes: Axes, points: Floats) -> None:
    """Keep the nearest point at each pixel, and shade the surface that those points make."""
    size = round(2 * REACH / PIXEL)
    seen = points[(np.abs(points[:, :2]) < REACH - PIXEL).all(axis=1)]
    columns, rows = ((seen[:, :2] * (1, -1) + REACH) / PIXEL).astype(int).T
    far = points[:, 2].min() - 1
    depth = np.full((size, size), far)
    np.maximum.at(depth, (rows, columns), seen[:, 2])
    depth = ndimage.grey_dilation(depth, size=3)  # closes the gaps between points
    shade = LightSource(315, 55).hillshade(ndimage.gaussian_filter(depth, 1), dx=PIXEL, dy=PIXEL)
    picture = np.where(depth > far, 0.15 + 0.72 * shade, 1)
    axes.imshow(picture, cmap="gray", vmin=0, vmax=1, extent=(-REACH, REACH, -REACH, REACH))
    axes.set(xticks=[-10, 0, 10], yticks=[-10, 0, 10], autoscale_on=False)


def _draw_outline(axes: Axes, corners: Floats, look: Look, **style: Any) -> None:
    figures.draw_curve(axes, corners[:, 0], corners[:, 1], look, **style)


def _draw_arrow(axes: Axes, tail: ArrayLike, tip: ArrayLike, look: Look, name: str) -> None:
    """Draw an arrow, with its name just beyond the tip."""
    tail, tip = np.asarray(tail), np.asarray(tip)
    style = {"arrowstyle": "-|>", "color": look.color, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tuple(tip), tuple(tail), arrowprops=style)
    x, y = tip + 0.17 * (tip - tail) / np.linalg.norm(tip - tail)
    axes.text(x, y, name, color=look.color, fontsize=13, ha="center", va="center")
