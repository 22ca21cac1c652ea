"""Aligning two pictures, and deciding whether they truly overlap."""

from typing import NamedTuple

import cv2
import numpy as np

from robustlib.arrays import Floats, Mask, Seed
from robustlib.consensus.search import ransac
from robustlib.errors import FitError
from robustlib.images.geometry import covered, depths, grey, pixel_count, shrink, shrink_to, warped
from robustlib.images.matching import Features, match_features
from robustlib.images.reading import Picture
from robustlib.models.homography import Homography

THRESHOLD = 2.0  # in the pixels that the detector saw
MIN_INLIERS = 10
ATTEMPTS = 2  # a date stamp or a poster may gather the largest consensus; the scene is then next
# Waves and crowds lower the agreement of a true overlap, so more inliers excuse less of it.
INLIER_COUNTS, AGREEMENTS_NEEDED = (MIN_INLIERS, 100), (0.7, 0.45)
THUMBNAIL_PIXELS = 15_000


class Alignment(NamedTuple):
    """A homography between two pictures, and the evidence for it."""

    warp: Homography
    src: Floats  # the inliers
    dst: Floats
    threshold: float
    agreement: float


def align_pair(
    a: Picture, b: Picture, features: tuple[Features, Features], rng: Seed
) -> Alignment | None:
    """Return the map from `a` to `b`, or None if they do not overlap."""
    matches = match_features(*features)
    src, dst, scores = matches.src, matches.dst, matches.scores
    threshold = THRESHOLD * features[1].pixel
    for _ in range(ATTEMPTS):
        if len(src) < MIN_INLIERS:
            break
        try:
            fit = ransac(Homography, src, dst, scores=scores, threshold=threshold, rng=rng)
        except FitError:
            break
        inliers = fit.inliers
        if inliers.sum() >= MIN_INLIERS and np.all(depths(fit.model, src[inliers]) > 0):
            share = agreement(a, b, fit.model, src[inliers])
            if share >= np.interp(inliers.sum(), INLIER_COUNTS, AGREEMENTS_NEEDED):
                return Alignment(fit.model, src[inliers], dst[inliers], threshold, share)
        src, dst, scores = src[~inliers], dst[~inliers], scores[~inliers]
    return None


def agreement(a: Picture, b: Picture, warp: Homography, inliers: Floats) -> float:
    """Return the share of the overlap's texture that looks the same in both pictures.

    A consensus proves that the pictures have something in common, which may be just a logo. If
    they show one scene, then the rest of the overlap agrees too.
    """
    growth = float(np.median(depths(warp, inliers))) ** -1.5
    if pixel_count(a) * growth**2 < pixel_count(b):
        a, b, warp, growth = b, a, warp.inverse(), 1 / growth  # look through the narrower view
    target, enlarge_b = shrink_to(b, THUMBNAIL_PIXELS)
    source, enlarge_a = shrink(a, 1.5 * growth / enlarge_b.matrix[0, 0])
    moved = warped(source, enlarge_b.inverse() @ warp @ enlarge_a, target.shape)
    overlap = covered(moved) & covered(target)

    p, q = texture(moved, overlap), texture(target, overlap)
    pp, qq, pq = (local_mean(product, overlap, 3) for product in (p * p, q * q, p * q))
    textured = overlap & (np.minimum(pp, qq) > 1)  # blank sky is evidence of nothing
    alike = pq > 0.5 * np.sqrt(pp * qq)
    return float(alike[textured].mean()) if textured.any() else 0.0


def texture(picture: Picture, region: Mask) -> Floats:
    """Return the brightness without its finest detail and its slow changes."""
    brightness = grey(picture).astype(np.float32)
    return local_mean(brightness, region, 0.8) - local_mean(brightness, region, 3)


def local_mean(values: Floats, region: Mask, sigma: float) -> Floats:
    """Blur the values, leaving out those beyond the region."""
    weights = region.astype(np.float32)
    total = cv2.GaussianBlur(weights, (0, 0), sigma)
    return np.asarray(cv2.GaussianBlur(values * weights, (0, 0), sigma) / (total + 1e-6))
