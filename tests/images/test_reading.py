import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from robustlib import images


def test_one_picture_comes_back_unchanged(scene):
    assert np.array_equal(images.stitch([scene]), scene)


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (3, 2, 3), (900, 2)])
def test_tiny_and_thin_pictures(shape):
    picture = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    assert np.array_equal(images.stitch([picture]), picture)


@pytest.mark.parametrize(
    "convert",
    [
        lambda p: p / 255,
        lambda p: (p / 255).astype(np.float32),
        lambda p: p.astype(np.uint16) * 257,
        lambda p: np.dstack([p, np.full(p.shape[:2], 255, np.uint8)]),
        np.asfortranarray,
    ],
)
def test_every_type_of_array_means_the_same(scene, convert):
    assert np.array_equal(images.stitch([convert(scene)]), scene)


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.full((9, 9), 200.0), "between 0 and 1"),
        (np.full((9, 9), np.nan), "between 0 and 1"),
        (np.zeros((9, 9), np.int64), "int64"),
        (np.zeros((3, 9, 9), np.uint8), "shape"),
        (np.zeros((0, 9), np.uint8), "shape"),
        (np.zeros((2, 40_000), np.uint8), "limit is 32000"),
        (None, "NoneType"),
    ],
)
def test_a_bad_image_is_named(scene, image, cause):
    with pytest.raises((ValueError, TypeError), match=rf"images\[1\].*{cause}"):
        images.stitch([scene, image])


def test_a_bad_list(scene):
    for single in (scene, "photo.jpg"):
        with pytest.raises(TypeError, match="list"):
            images.stitch(single)
    for count in (0, 201):
        with pytest.raises(ValueError, match="from 1 to 200"):
            images.stitch([scene] * count)


def test_too_many_pixels_in_all(scene, monkeypatch):
    monkeypatch.setattr(images.stitching, "MAX_INPUT_MEGAPIXELS", 0.2)
    with pytest.raises(ValueError, match=r"limit of 0\.2 megapixels"):
        images.stitch([scene, scene])


@pytest.mark.parametrize("suffix", ["jpg", "png"])
def test_a_file_is_upright_and_rgb_whatever_its_name(scene, tmp_path, suffix):
    path, exif = tmp_path / f"été 写真.{suffix}", Image.Exif()
    exif[0x0112] = 6  # to be shown turned clockwise
    Image.fromarray(np.rot90(scene)).save(path, exif=exif, quality=100, subsampling=0)
    assert np.abs(images.stitch([path]).astype(int) - scene).mean() < 1


def test_files_keep_their_transparency_and_depth(scene, tmp_path):
    alpha = np.full(scene.shape[:2], 255, np.uint8)
    alpha[:, :50] = 0
    Image.fromarray(np.dstack([scene, alpha])).save(tmp_path / "cut.png")
    assert np.array_equal(images.stitch([tmp_path / "cut.png"]), scene * (alpha[..., None] > 0))
    Image.fromarray(scene[..., 0].astype(np.uint16) * 257).save(tmp_path / "deep.png")
    assert np.array_equal(images.stitch([str(tmp_path / "deep.png")]), scene[..., 0])


def test_bad_files_are_named(scene, tmp_path):
    path = tmp_path / "photo.jpg"
    with pytest.raises(FileNotFoundError, match=r"photo\.jpg"):
        images.stitch([path])
    Image.fromarray(scene).save(path)
    for content in (path.read_bytes()[:5000], b"", b"a shopping list"):
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"photo\.jpg is damaged"):
            images.stitch([path])


def test_without_opencv_the_error_names_the_extra():
    code = "import sys; sys.modules['cv2'] = None; import robustlib.images"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError" in result.stderr
    assert "robustlib[images]" in result.stderr
