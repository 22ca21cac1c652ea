"""The figures of the lecture on panoramas. Matches and maps go from `right` to `left`."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from robustlib import datasets, figures, images
from robustlib.arrays import Floats, Mask
from robustlib.images.geometry import corners, covered, shift, shrink, warped
from robustlib.images.reading import Picture, read
from robustlib.models.homography import Homography

LINES_DRAWN = 120
VIEW = (-0.03, 1.52), (1.08, -0.22)  # of an overlay, in widths and heights of the left picture


def gallery(pictures: Mapping[str, Picture], height: float = 3.0) -> Figure:
    """Show pictures side by side, under their titles.

    >>> len(gallery({"night": np.zeros((4, 6, 3)), "day": np.ones((4, 6, 3))}).axes)
    2
    """
    figure, row = figures.photographs(list(pictures.values()), height=height)
    for axes, title in zip(row, pictures, strict=True):
        axes.set_title(title)
    return figure


def warped_grid(warp: Homography) -> Figure:
    """Draw a grid on a 640 × 420 picture, and the grid's image under a map.

    >>> len(warped_grid(shift(200, 0)).axes)
    1
    """
    figure, (axes,) = figures.plane("x (pixels)", "y (pixels)", height=3.8)
    grid = np.stack(np.meshgrid(np.linspace(0, 640, 9), np.linspace(0, 420, 7)), axis=-1)
    for line in (*grid, *grid.swapaxes(0, 1)):
        x, y = warp(line).T
        figures.draw_curve(axes, x, y, figures.ESTIMATE, label="turned view", linewidth=1.2)
    frame = grid[[0, 0, -1, -1, 0], [0, -1, -1, 0, 0]]
    figures.draw_curve(axes, frame[:, 0], frame[:, 1], figures.TRUTH, label="first view")
    axes.set(xlim=(-100, 1900), ylim=(690, -270))
    figures.legend(figure)
    return figure


def match_lines(
    left: Picture, right: Picture, matches: images.Matches, inliers: Mask | None = None
) -> Figure:
    """Join the ends of a random handful of the matches, coloured by a mask if one is given.

    >>> blank = np.zeros((40, 60, 3), np.uint8)
    >>> one = images.Matches(np.array([[5, 5]]), np.array([[30, 9]]), np.array([0.5]))
    >>> len(match_lines(blank, blank, one).axes[0].collections)
    1
    """
    figure, (axes,) = figures.photographs([np.hstack([left, right]) // 2 + 127], height=3.2)
    lines = np.stack([matches.dst, shift(left.shape[1], 0)(matches.src)], axis=1)
    drawn = np.random.default_rng(0).permutation(len(matches)) < LINES_DRAWN
    groups = (
        [(drawn, "matches", "black", "-")]
        if inliers is None
        else [
            (drawn & inliers, "inliers", figures.INLIER.color, "-"),
            (drawn & ~inliers, "outliers", figures.OUTLIER.color, "--"),
        ]
    )
    for rows, label, color, dashes in groups:
        width = 0.6 if dashes == "-" else 1.6
        axes.add_collection(
            LineCollection(
                list(lines[rows]), label=label, color=color, linestyle=dashes, linewidth=width
            )
        )
    figures.legend(figure)
    return figure


def averaged(left: Picture, right: Picture, warp: Homography) -> tuple[Picture, Floats]:
    """Average `left` with the warped `right`, on white. Return that and its extent for `imshow`.

    >>> dark = np.zeros((40, 60, 3), np.uint8)
    >>> averaged(dark, dark + 100, shift(30, 0))[0][30, 45].tolist()
    [50, 50, 50]
    """
    (x0, x1), (y1, y0) = np.round(np.multiply(VIEW, [[left.shape[1]], [left.shape[0]]]))
    shape, place = (int(y1 - y0), int(x1 - x0)), shift(-x0, -y0)
    a = warped(read(left, "left")[0], place, shape)
    b = warped(read(right, "right")[0], place @ warp, shape)
    mean = cv2.blendLinear(a, b, *(covered(layer).astype(np.float32) for layer in (a, b)))
    mean[~covered(mean)] = 255
    return mean[..., :3], np.array([x0, x1, y1, y0])


def overlays(
    left: Picture, right: Picture, warps: Mapping[str, Homography], height: float = 4.4
) -> Figure:
    """For each titled map, average the two pictures, so that whatever is out of line is doubled.

    >>> blank = np.zeros((40, 60, 3), np.uint8)
    >>> overlays(blank, blank, {"shifted": shift(30, 0)}).axes[0].get_title()
    'shifted'
    """
    figure, row = figures.plane("x (pixels)", "y (pixels)", panels=len(warps), height=height)
    for axes, (title, warp) in zip(row, warps.items(), strict=True):
        mean, extent = averaged(left, right, warp)
        small, _ = shrink(mean, 1 / len(warps))  # so that a slider redraws quickly
        axes.imshow(small, extent=tuple(extent))
        axes.set_title(title)
    return figure


def conditioning(offsets: Sequence[float], raw: Floats, normalised: Floats) -> Figure:
    """Plot the error of both forms of the DLT against the shift of the origin, all in pixels.

    >>> conditioning([1, 10], np.array([1, 5]), np.ones(2)).axes[0].get_xscale()
    'log'
    """
    figure, (axes,) = figures.chart("origin moved by (pixels)", "median error (pixels)", height=3)
    figures.draw_curve(axes, offsets, raw, figures.BASELINE, label="raw pixels", marker="^")
    figures.draw_curve(axes, offsets, normalised, figures.ESTIMATE, label="normalised", marker="s")
    axes.set(xscale="log", ylim=(0, None))
    figures.legend(figure)
    return figure


def costs() -> Figure:
    """Plot what one match costs under least squares, plain RANSAC and MSAC.

    >>> len(costs().axes[0].lines)
    3
    """
    figure, (axes,) = figures.chart("residual r / τ", "cost / τ²", height=2.8)
    r = np.linspace(0, 2, 801)
    figures.draw_curve(axes, r, r**2, figures.BASELINE)
    figures.draw_curve(axes, r, r > 1, figures.SERIES[3], label="counting outliers")
    figures.draw_curve(
        axes, r, np.minimum(r**2, 1), figures.ESTIMATE, label="MSAC", zorder=1, linewidth=3
    )
    axes.set_ylim(-0.1, 2)
    figures.legend(figure)
    return figure


def refitting(shares: Floats) -> Figure:
    """Plot the share of the inliers that each clean sample finds, of shape (samples, rounds).

    >>> len(refitting(np.array([[0.2, 0.9], [0.5, 1.0]])).axes[0].lines)
    3
    """
    figure, (axes,) = figures.chart("refits", "share of the inliers found", height=3)
    rounds = np.arange(shares.shape[1])
    for share in shares:
        figures.draw_curve(
            axes, rounds, share, figures.DATA, label="one sample", linewidth=0.6, alpha=0.4
        )
    figures.draw_curve(axes, rounds, np.median(shares, axis=0), figures.ESTIMATE, label="median")
    axes.set_xticks(rounds)
    figures.legend(figure)
    return figure


def ranking(scores: Floats, inliers: Mask) -> Figure:
    """Plot the share of inliers among the best-scored matches, as more of them are let in.

    >>> ranking(np.array([0.9, 0.1]), np.array([False, True])).axes[0].lines[0].get_ydata()
    array([1. , 0.5])
    """
    figure, (axes,) = figures.chart("size of the pool", "share of inliers in the pool", height=3)
    sizes = np.arange(1, len(scores) + 1)
    shares = np.cumsum(inliers[scores.argsort()]) / sizes
    figures.draw_curve(axes, sizes, shares, figures.INLIER, label="best scores first")
    overall = np.full(len(sizes), inliers.mean())
    figures.draw_curve(axes, sizes, overall, figures.TRUTH, label="all the matches")
    axes.set_ylim(0, 1.05)
    figures.legend(figure)
    return figure


def parallax(
    left: Picture, right: Picture, matches: images.Matches, warp: Homography, inliers: Mask
) -> Figure:
    """Show where a map's inliers lie in `left`, beside the same view averaged with `right`.

    >>> blank = np.zeros((40, 60, 3), np.uint8)
    >>> one = images.Matches(np.array([[5, 5]]), np.array([[30, 9]]), np.array([0.5]))
    >>> len(parallax(blank, blank, one, shift(25, 4), np.array([True])).axes)
    2
    """
    figure = gallery({"who agrees": left // 2 + 127, "the two views, averaged": left}, height=3.6)
    figures.draw_consensus(figure.axes[0], matches.dst, inliers, markersize=3)
    mean, extent = averaged(left, right, warp)
    figure.axes[1].imshow(mean, extent=tuple(extent))
    figures.legend(figure)
    return figure


def cover() -> Figure:
    """Return the README's picture: one pair of photographs, by least squares and by RANSAC.

    >>> [axes.get_title() for axes in cover().axes]
    ['Least squares', 'RANSAC, then blended']
    """
    left = datasets.photograph("campus/holdout/P1070502.png")
    right = datasets.photograph("campus/P1070503.png")
    matches = images.match(right, left, ratio=0.85)
    ruined, extent = averaged(left, right, Homography.fit(matches.src, matches.dst))
    stitched = images.stitch([left, right])

    figure = Figure(figsize=(16, 4.2), layout="constrained")
    before, after = figure.subplots(1, 2, width_ratios=(1.5, 2.2))
    before.imshow(ruined, extent=tuple(extent))
    (x0, y0), _, (x1, y1), _ = corners(left)
    before.set(xlim=(x0, x1), ylim=(y1, y0))
    after.imshow(stitched[75:-12, :-40])  # without the ragged rim
    for axes, title in ((before, "Least squares"), (after, "RANSAC, then blended")):
        axes.set_title(title, fontsize=20)
        axes.set_axis_off()
    return figure
