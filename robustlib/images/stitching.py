"""From a pile of photographs to a panorama (after Brown and Lowe, 2007)."""

import os
import warnings
import zlib
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from robustlib.arrays import Seed
from robustlib.errors import NoConsensusError
from robustlib.images.adjusting import adjust
from robustlib.images.blending import blend
from robustlib.images.canvas import lay_out
from robustlib.images.chaining import Warps, central, chain, consistent
from robustlib.images.geometry import pixel_count
from robustlib.images.linking import find_links
from robustlib.images.reading import ImageLike, Picture, read

MAX_PICTURES = 200
MAX_INPUT_MEGAPIXELS = 1000


class LeftOutWarning(UserWarning):
    """Some pictures do not overlap the panorama, and are not part of it.

    >>> with warnings.catch_warnings(action="error", category=LeftOutWarning):  # to stop instead
    ...     panorama = stitch([np.zeros((4, 6), np.uint8)])
    """


def stitch(images: Iterable[ImageLike], *, rng: Seed = 0) -> NDArray[np.uint8]:
    """Join overlapping photographs, given in any order, into a flat panorama.

    They must show a flat or distant scene, or be taken from one spot.

    Args:
        images: Paths, or arrays of shape (height, width) or (height, width, 3 or 4) that hold
            uint8, uint16, or floats from 0 to 1. Transparent pixels are not used.
        rng: The seed or generator for `ransac`.

    Returns:
        The panorama as the central picture's camera would see it, black where no picture reaches.
        Its shape is (height, width, 3), or (height, width) if no image has colour channels.

    Raises:
        NoConsensusError: No two of the pictures overlap.
        ValueError: The sweep is too wide for a plane, or the panorama would be too large.

    Warns:
        LeftOutWarning: Only the largest connected group was used. The others are named.

    >>> from robustlib.datasets import photograph
    >>> scene = photograph("flowers1.png")
    >>> panorama = stitch([scene[:, 400:], scene[:, :260], scene[:, 160:500]])
    >>> round(panorama.shape[1] / scene.shape[1], 2)
    1.0
    """
    names, pictures, in_colour = read_all(images)
    # Sorting by content makes the result the same for every order of the same pictures.
    order = sorted(range(len(pictures)), key=lambda i: zlib.crc32(pictures[i][::7].tobytes()))
    warps = {order[i]: warp for i, warp in align([pictures[i] for i in order], rng).items()}
    used = [pictures[i] for i in warps]
    canvas = lay_out(used, list(warps.values()))
    if left_out := [name for i, name in enumerate(names) if i not in warps]:
        message = f"left out {', '.join(left_out)}: no overlap with the panorama was found"
        warnings.warn(message, LeftOutWarning, stacklevel=2)
    panorama = blend(used, canvas)
    return panorama if any(in_colour[i] for i in warps) else panorama[..., 0].copy()


def align(pictures: Sequence[Picture], rng: Seed) -> Warps:
    """Map the largest connected group of pictures into the frame of its central one."""
    links, groups = find_links(pictures, np.random.default_rng(rng))
    if len(pictures) > 1 and not links:
        raise NoConsensusError(
            f"no two of the {len(pictures)} pictures were found to overlap. Neighbours should "
            f"share about a third of their view, with some detail in it, and be taken from one spot"
        )
    reference = central(pictures, chain(links, groups[0][0]))
    warps = chain(links, reference)
    return adjust(warps, consistent(links, warps), reference)


def read_all(images: Iterable[ImageLike]) -> tuple[list[str], list[Picture], list[bool]]:
    """Return the name and the picture of each image, and whether it has colour channels."""
    if isinstance(images, str | os.PathLike) or (
        isinstance(images, np.ndarray) and images.ndim < 4
    ):
        raise TypeError("images must be a list of arrays or paths, not a single one")
    images = list(images)
    if not 1 <= len(images) <= MAX_PICTURES:
        raise ValueError(f"images must hold from 1 to {MAX_PICTURES} pictures, not {len(images)}")
    names, pictures, in_colour = [], [], []
    for index, image in enumerate(images):
        path = f" ({image})" if isinstance(image, str | os.PathLike) else ""
        names.append(f"images[{index}]{path}")
        picture, has_colour = read(image, names[-1])
        pictures.append(picture)
        in_colour.append(has_colour)
        if sum(map(pixel_count, pictures)) > MAX_INPUT_MEGAPIXELS * 1e6:
            raise ValueError(f"images exceed the limit of {MAX_INPUT_MEGAPIXELS} megapixels in all")
    return names, pictures, in_colour
