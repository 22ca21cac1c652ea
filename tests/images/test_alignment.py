import cv2
import numpy as np
import pytest

import robustlib as rl
from robustlib import images
from robustlib.datasets import photograph
from robustlib.images.adjusting import adjust
from robustlib.images.canvas import lay_out
from robustlib.images.chaining import chain, consistent
from robustlib.images.geometry import corners, shift, zoom
from robustlib.images.pairs import Alignment
from robustlib.images.reading import read
from robustlib.images.stitching import align


def aligned(views):
    return align([read(view, "view")[0] for view in views], rng=0)


def turned_view(town, degrees):
    """Look at a cylinder papered with the town, through a lens that takes in 60 degrees."""
    x, y = np.meshgrid(np.linspace(-1, 1, 320) / 3**0.5, np.linspace(-0.36, 0.36, 200))
    radius = 1800 / (2 * np.pi)
    columns = 300 + radius * (np.arctan(x) + np.radians(degrees)) % 1800
    rows = 800 + radius * y / np.hypot(x, 1)
    return cv2.remap(town, columns.astype("f"), rows.astype("f"), cv2.INTER_LINEAR)


def exact_link(warp, agreement=1.0):
    src = np.random.default_rng(0).uniform(0, 300, (40, 2))
    return Alignment(warp, src, warp(src), 2.0, agreement)


def test_a_shuffled_strip_of_ten_does_not_drift(town):
    lefts = 300 + 130 * np.random.default_rng(0).permutation(10)
    rng = np.random.default_rng(1)
    views = [town[600:840, left : left + 320] for left in lefts]
    warps = aligned([np.clip(v / 255 + rng.normal(0, 0.01, v.shape), 0, 1) for v in views])
    reference = next(i for i in warps if warps[i] == rl.Homography(np.eye(3)))
    assert lefts[reference] in np.sort(lefts)[4:6]
    for i, left in enumerate(lefts):
        outline = corners(views[i])
        assert warps[i].residuals(outline, shift(left - lefts[reference], 0)(outline)).max() < 2


def test_adjusting_closes_a_loop():
    truth = [rl.Homography([[1, 0, 90 * i], [0, 1, 7 * i], [1e-4 * i, 0, 1]]) for i in range(3)]
    links = {(i, j): exact_link(truth[j].inverse() @ truth[i]) for i, j in [(0, 1), (1, 2), (0, 2)]}
    drifted = {i: truth[i] @ shift(5 * i, -3 * i) @ zoom(1 + i / 50, 1) for i in range(3)}
    for i, warp in adjust(drifted, links, reference=0).items():
        assert np.allclose(warp.matrix, truth[i].matrix, atol=1e-6)


def test_a_link_that_contradicts_better_ones_is_dropped():
    step = exact_link(shift(100, 0))
    links = {(0, 2): exact_link(shift(-300, 0), agreement=0.7), (0, 1): step, (1, 2): step}
    assert set(consistent(links, chain(links, 0))) == {(0, 1), (1, 2)}


@pytest.mark.parametrize("size", [80, 140])
def test_a_shared_poster_is_no_overlap(town, size):
    a, b = town[600:840, 500:820].copy(), town[1000:1240, 1300:1620].copy()
    a[:size, :size] = b[:size, :size] = photograph("flowers1.png")[:size, :size]
    with pytest.raises(rl.NoConsensusError):
        images.stitch([a, b])


def test_a_stamp_does_not_hide_the_true_overlap(scene):
    a, b = scene[:, :340].copy(), scene[:, 260:].copy()
    a[-120:, 90:240] = b[-120:, 90:240] = photograph("flowers1.png")[:120, :150]
    assert images.stitch([a, b]).shape[1] == pytest.approx(600, abs=4)


def test_look_alike_buildings_are_not_joined():
    with pytest.raises(rl.NoConsensusError):
        images.stitch([photograph(f"campus/P10705{n}.png") for n in ("00", "03", "05")])


def test_a_small_overlap_is_found_by_the_thorough_look(town):
    a, b = town[500:1200, 300:1300], town[500:1200, 1250:2250]
    warps = aligned([a, b])
    assert (warps[0].inverse() @ warps[1]).residuals([[25, 350]], [[975, 350]]) < 0.5


def test_a_turning_camera(town):
    panorama = images.stitch([turned_view(town, degrees) for degrees in (35, -35, 0)])
    focal_length = 160 * 3**0.5
    assert panorama.shape[1] == pytest.approx(2 * focal_length * np.tan(np.radians(65)), rel=0.02)


@pytest.mark.parametrize("count", [5, 7, 12])
def test_a_sweep_too_wide_for_a_plane_is_refused(town, count):
    with pytest.raises(ValueError, match=r"too wide.*limit"):
        images.stitch([turned_view(town, 30 * step) for step in range(count)])


def test_a_huge_canvas_is_refused(scene):
    with pytest.raises(ValueError, match="limit is 300 megapixels"):
        lay_out([scene, scene], [shift(0, 0), shift(50_000, 50_000)])
