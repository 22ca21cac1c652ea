"""Make the stored pictures of lecture 00, in `robustlib/figures/previews/`.

Every week's handout holds that lecture, and a handout's library lacks the functions that students
have yet to write. So the lecture shows these pictures rather than computing them. To renew them:

    python notebooks/source/make_previews.py && course build 00
"""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse

import robustlib as rl
from robustlib import datasets, figures
from robustlib.datasets.scans import bunny, two_views
from robustlib.datasets.shapes import coffee_edges, longest_chains
from robustlib.figures import BASELINE, DATA, ESTIMATE, INLIER, registration
from robustlib.figures.showing import DOTS_PER_INCH, JPEG
from robustlib.figures.start_here import PREVIEWS


def panorama() -> Figure:
    """Two photographs, above the panorama that they make."""
    views = [datasets.photograph(f"campus/{n}.png") for n in ("holdout/P1070502", "P1070503")]
    pictures = {"First photograph": views[0], "Second photograph": views[1]}
    pictures["Joined"] = rl.images.stitch(views)
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    layout = [[title, "Joined"] for title in list(pictures)[:2]]
    for title, axes in figure.subplot_mosaic(layout, width_ratios=[1, 2.4]).items():
        axes.imshow(pictures[title])
        axes.set_title(title)
        axes.set_axis_off()
    return figure


def segments() -> Figure:
    """A church, and its straight edges."""
    church = datasets.photograph("church.png")
    figure, (left, right) = figures.photographs([church, church], height=3)
    right.images[0].set_visible(False)
    for ends in rl.images.segments(church):
        figures.draw_curve(right, *ends.T, INLIER, linewidth=1)
    left.set_title("A photograph")
    right.set_title("Its line segments")
    return figure


def shapes() -> Figure:
    """A circle on a coin, and an ellipse on a cup."""
    (coin, rim), (cup, edges) = datasets.coin_edges(), coffee_edges()
    figure, (left, right) = figures.photographs([coin, cup[:280, 150:430]], height=3.6)
    circle = rl.ransac(rl.Circle, rim, threshold=1.5, rng=0).model
    figures.draw_circle(left, circle, ESTIMATE, linewidth=3)
    chain = longest_chains(edges[:200, 150:430], 1)[0]
    oval = rl.ransac(rl.Ellipse, chain, threshold=1.5, rng=0).model
    outline = Ellipse(oval.center, *2 * oval.semi_axes, angle=np.degrees(oval.angle))
    right.add_patch(outline).set(fill=False, color=ESTIMATE.color, linewidth=3)
    left.set_title("A circle: 3 parameters")
    right.set_title("An ellipse: 5 parameters")
    return figure


def scans() -> Figure:
    """Two pieces of the Stanford bunny, before and after ICP."""
    src, dst, _ = two_views(100 * bunny(), degrees=20, noise=0.01, rng=0)
    motion = rl.icp(src, dst, max_distance=2).model
    return registration.scans({"Before": src, "After": motion(src)}, dst)


def remedies() -> Figure:
    """One line among clutter, found in three ways."""
    points = datasets.line_scene(100, outlier_share=0.35, rng=3).points
    figure = Figure(figsize=(7.5, 5.4), layout="constrained")
    plain, weigh, sample, vote = figure.subplots(2, 2).flat
    for axes, title in (plain, "The trouble"), (weigh, "1. Weigh"), (sample, "2. Sample"):
        axes.set(xlim=(0, 100), ylim=(0, 60), aspect="equal", xlabel="x", ylabel="y", title=title)

    figures.draw_points(plain, points, DATA, markersize=3.5, label="")
    figures.draw_line(plain, rl.Line.fit(points), BASELINE)

    weighted = rl.irls(rl.Line, points, loss=rl.Tukey())
    weigh.scatter(*points.T, s=1 + 22 * weighted.weights, color=DATA.color, linewidths=0.5)
    figures.draw_line(weigh, weighted.model, ESTIMATE, label="robust fit")

    agreed = rl.ransac(rl.Line, points, threshold=2.5, rng=0)
    figures.draw_consensus(sample, points, agreed.inliers, markersize=3.5)
    figures.draw_line(sample, agreed.model, ESTIMATE, label="robust fit")

    slopes, intercepts = np.linspace(-0.5, 1, 61), np.arange(-20, 61, 2)
    votes = [np.histogram(points @ (-slope, 1), intercepts)[0] for slope in slopes]
    vote.imshow(votes, cmap="Greys", origin="lower", extent=(-20, 60, -0.5, 1), aspect=32)
    vote.set(xlabel="intercept", ylabel="slope", title="3. Vote")
    figures.legend(figure)
    return figure


if __name__ == "__main__":
    for draw in panorama, segments, shapes, scans, remedies:
        draw().savefig(PREVIEWS / f"{draw.__name__}.jpg", dpi=DOTS_PER_INCH, pil_kwargs=dict(JPEG))
