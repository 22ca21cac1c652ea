import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import robustlib as rl
from robustlib import images
from robustlib.datasets import photograph
from robustlib.images.blending import blend
from robustlib.images.canvas import lay_out
from robustlib.images.geometry import shift
from robustlib.images.reading import read


def thirds(scene):
    return [scene[:, :280], scene[:, 160:440], scene[:, 320:]]


def blended(left, right, offset):
    pictures = [read(view, "view")[0] for view in (left, right)]
    return blend(pictures, lay_out(pictures, [shift(0, 0), shift(offset, 0)]))


@settings(max_examples=5, derandomize=True, deadline=None)
@given(top=st.integers(400, 900), left=st.integers(400, 1200), order=st.permutations(range(3)))
def test_views_in_any_order_give_back_the_scene(town, error, top, left, order):
    scene = town[top : top + 240, left : left + 600]
    panorama = images.stitch(thirds(scene)[i] for i in order)
    assert panorama.dtype == np.uint8
    assert error(panorama, scene).mean() < 2
    assert np.array_equal(panorama, images.stitch(thirds(scene)))


def test_the_same_picture_twice(scene):
    assert np.array_equal(images.stitch([scene, scene]), scene)


def test_grey_stays_grey_and_colour_stays_colour(scene, error):
    grey = cv2.cvtColor(scene, cv2.COLOR_RGB2GRAY)
    assert error(images.stitch(thirds(grey)), grey).mean() < 2
    mixed = images.stitch([grey[:, :400], scene[:, 200:]])
    assert np.ptp(mixed[:, :100], axis=2).max() <= 1
    assert np.allclose(mixed[9:-9, -100:-9].mean((0, 1)), scene[9:-9, -100:-9].mean((0, 1)), atol=2)


def test_a_small_picture_does_not_shrink_a_large_one(scene):
    small = cv2.resize(scene[:, 50:], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    assert np.allclose(images.stitch([small, scene[:, :400]]).shape, scene.shape, atol=4)


def test_transparent_pixels_are_filled_from_another_picture(scene):
    left = np.dstack([scene[:, :400], np.full((240, 400), 255, np.uint8)])
    left[100:140, 220:260] = left[50, 205] = (255, 0, 255, 0)
    assert np.abs(blended(left, scene[:, 200:], 200).astype(int) - scene).max() <= 2


def test_exposure_and_white_balance_are_evened_out(scene):
    panorama = blended(scene[:, :400], scene[:, 200:] / 255 * [0.6, 0.7, 0.8], 200)
    gains = [
        panorama[:, part].mean((0, 1)) / scene[:, part].mean((0, 1))
        for part in (np.s_[:100], np.s_[-100:])
    ]
    assert np.allclose(*gains, rtol=0.01)


def test_darkened_corners_leave_no_step_in_a_blank_sky():
    x, y = np.meshgrid(np.linspace(-1, 1, 400), np.linspace(-1, 1, 300))
    sky = (0.8 - 0.15 * (x**2 + y**2)) * (1 + 0.1 * y)
    panorama = blended(sky, sky[::-1], 280).astype(int)
    assert np.abs(panorama[:, 4:] - panorama[:, :-4]).max() <= 5  # pasting leaves steps over 40


@pytest.mark.parametrize("column", range(210, 360, 10))
def test_a_passer_by_is_whole_or_absent(scene, column):
    left, spot = scene[:, :400].copy(), np.s_[80:160, column : column + 40]
    left[spot] = (255, 0, 0)
    shown = blended(left, scene[:, 200:], 200)[spot].astype(int)
    assert min(np.abs(shown - left[spot]).max(), np.abs(shown - scene[spot]).max()) <= 3


def test_strangers_are_left_out_by_name(scene, tmp_path, error):
    flowers = photograph("flowers1.png")
    Image.fromarray(flowers[:200, :300]).save(tmp_path / "tulips.png")
    pile = [tmp_path / "tulips.png", *thirds(scene), flowers[:200, 100:400], scene * 0]
    names = r"images\[0\] \(.*tulips\.png\), images\[4\], images\[5\]:"
    with pytest.warns(images.LeftOutWarning, match=names):
        panorama = images.stitch(pile)
    assert error(panorama, scene).mean() < 2


def test_nothing_overlaps(scene):
    for pile in ([scene[:, :280], scene[:, 320:]], [scene * 0, scene * 0], [scene, scene[:1, :1]]):
        with pytest.raises(rl.NoConsensusError, match="no two of the 2 pictures"):
            images.stitch(pile)


@pytest.mark.parametrize(
    ("names", "widths"),
    [
        ([f"building2-{n}.png" for n in (3, 1, 2)], (1500, 1800)),
        (["campus/holdout/P1070502.png", "campus/P1070503.png"], (900, 1000)),
        ([f"mosaic/aerial2-{n:03}.png" for n in (4, 9, 1, 7, 2, 10, 5, 3, 8, 6)], (2000, 2500)),
    ],
)
def test_real_photographs_are_all_used(names, widths):
    assert widths[0] < images.stitch(map(photograph, names)).shape[1] < widths[1]
