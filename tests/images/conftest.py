"""Scenes to cut views from, so that the true panorama is known."""

import cv2
import numpy as np
import pytest

from robustlib.datasets import photograph


@pytest.fixture(scope="session")
def town():
    """An aerial photograph of 2520 × 2548 pixels, with detail everywhere but on its rim."""
    pixels = photograph("mosaic/aerialphoto.png")
    pixels.flags.writeable = False
    return pixels


@pytest.fixture(scope="session")
def scene(town):
    return town[600:840, 500:1100]


@pytest.fixture(scope="session")
def error():
    """Return a measure of each pixel's difference from the truth, at the best whole shift."""

    def measure(panorama, truth):
        assert np.allclose(panorama.shape, truth.shape, atol=3)
        core = truth[4:-4, 4:-4]
        *_, (x, y), _ = cv2.minMaxLoc(cv2.matchTemplate(panorama, core, cv2.TM_SQDIFF))
        return cv2.absdiff(panorama[y:, x:][: core.shape[0], : core.shape[1]], core)

    return measure
