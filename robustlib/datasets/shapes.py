"""Edge maps and simulated points that hold several shapes at once."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from skimage import color, data, feature

from robustlib.arrays import Floats, Mask, Seed
from robustlib.datasets.photographs import photograph
from robustlib.hough.grids import edge_points
from robustlib.models.hyperplanes import Line

SIDE = 100  # of the square that holds `three_lines`, with a corner at the origin
STROKES = np.array([[[5, 90], [95, 45]], [[5, 8], [95, 44]], [[70, 3], [70, 97]]], dtype=float)
TRUE_LINES = tuple(Line.fit(ends) for ends in STROKES)


def half_size_edges(name: str) -> tuple[NDArray[np.uint8], Mask]:
    """Return a `photograph` in grey at half its size, and its Canny edge map of the same shape.

    >>> image, edges = half_size_edges("church.png")
    >>> image.shape, edges.shape
    ((426, 640), (426, 640))
    """
    image = np.array(Image.fromarray(photograph(name)).convert("L").reduce(2))
    return image, feature.canny(image, sigma=1.5)


def coffee_edges() -> tuple[NDArray[np.uint8], Mask]:
    """Return scikit-image's `coffee` (Rachel Michetti, CC0) in RGB, and its Canny edge map.

    >>> image, edges = coffee_edges()
    >>> image.shape, edges.shape
    ((400, 600, 3), (400, 600))
    """
    image = data.coffee()
    return image, feature.canny(color.rgb2gray(image), sigma=2)


def longest_chains(edges: Mask, count: int) -> list[Floats]:
    """Return the largest groups of touching edge pixels, largest first, each as (n, 2) points.

    >>> [len(chain) for chain in longest_chains(np.array([[1, 0, 1, 1, 0, 1, 1, 1]]) > 0, 2)]
    [3, 2]
    """
    labels, _ = ndimage.label(edges, structure=np.ones((3, 3)))
    largest = 1 + np.argsort(-np.bincount(labels.ravel())[1:], kind="stable")[:count]
    return [edge_points(labels == label) for label in largest]


def three_lines(clutter: int, *, sigma: float = 0.4, rng: Seed = None) -> Floats:
    """Return 60, 40 and 30 points of the `TRUE_LINES`, with noise `sigma`, and then the clutter.

    The second line lacks its middle, and the third is vertical. The shape is (130 + clutter, 2).
    With one seed, more clutter only adds points.

    >>> three_lines(20, rng=0).shape
    (150, 2)
    """
    rng = np.random.default_rng(rng)
    places = np.linspace(0, 1, 60), np.r_[0:0.3:20j, 0.7:1:20j], np.linspace(0, 1, 30)
    exact = np.vstack(
        [a + np.outer(place, b - a) for (a, b), place in zip(STROKES, places, strict=True)]
    )
    return np.vstack([rng.normal(exact, sigma), SIDE * rng.random((clutter, 2))])


def arc(degrees: float, *, sigma: float, rng: Seed = None) -> Floats:
    """Return 60 points, of shape (60, 2), along the top of the circle of radius 10 about (0, 0).

    They span `degrees`, and each coordinate has Gaussian noise `sigma`.

    >>> np.linalg.norm(arc(90, sigma=0), axis=1).round(6)[:2]
    array([10., 10.])
    """
    turns = np.radians(degrees) * np.linspace(-0.5, 0.5, 60)
    exact = 10 * np.column_stack([np.sin(turns), np.cos(turns)])
    return np.asarray(np.random.default_rng(rng).normal(exact, sigma))
