"""Data with a known truth, for every built-in model, and a model as a student would write it."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

import robustlib as rl

FAMILIES = [rl.Line, rl.Circle, rl.Homography]  # one of each kind: flat, round, a map
MAPS = [rl.Translation, rl.Rigid, rl.Similarity, rl.Affine]
EVERY_MODEL = [(family, 2) for family in [*FAMILIES, rl.Ellipse, *MAPS]]
EVERY_MODEL += [(family, 3) for family in [rl.Plane, *MAPS]]
seeds = st.integers(0, 2**32 - 1)


class Scene(NamedTuple):
    data: tuple  # the inliers come first
    exact: tuple  # the inliers, without their noise

    def error(self, model):
        return np.abs(model.residuals(*self.exact)).max()


def random_rotation(rng, dimension):
    rotation = np.linalg.qr(rng.normal(size=(dimension, dimension))).Q
    rotation[:, 0] *= np.linalg.det(rotation)
    return rotation


def exact_rows(family, rng, count, dimension):
    if issubclass(family, rl.Line):
        angle = rng.uniform(0, np.pi)
        return [320 + rng.uniform(-300, 300, (count, 1)) * [np.cos(angle), np.sin(angle)]]
    if issubclass(family, rl.Plane):
        return [320 + rng.uniform(-300, 300, (count, 2)) @ random_rotation(rng, 3)[:2]]
    if issubclass(family, rl.Circle | rl.Ellipse):
        angles = rng.uniform(0, 2 * np.pi, count)
        ring = rng.uniform(100, 300) * np.column_stack([np.cos(angles), np.sin(angles)])
        squash = [[1], [rng.uniform(0.3, 0.9)]] * random_rotation(rng, 2)
        return [320 + (ring @ squash if family is rl.Ellipse else ring)]
    if issubclass(family, rl.Homography):
        wobble = rng.uniform(-1, 1, (3, 3)) * [[0.2, 0.2, 50], [0.2, 0.2, 50], [3e-4, 3e-4, 0]]
        src = rng.uniform(0, 640, (count, 2))
        mapped = np.column_stack([src, np.ones(count)]) @ (np.eye(3) + wobble).T
        return [src, mapped[:, :2] / mapped[:, 2:]]
    linear = np.eye(dimension) if family is rl.Translation else random_rotation(rng, dimension)
    if issubclass(family, rl.Similarity | rl.Affine):
        linear *= rng.uniform(0.6, 1.4, dimension if issubclass(family, rl.Affine) else 1)
    src = rng.uniform(0, 640, (count, dimension))
    return [src, (src - 320) @ linear + rng.uniform(270, 370, dimension)]


def scene(family, seed, inliers=100, outliers=0, noise=0.0, dimension=2):
    """Scatter rows of a random model of the family, and outliers, over a box 640 units wide."""
    rng = np.random.default_rng(seed)
    exact = exact_rows(family, rng, inliers, dimension)
    noisy = [*exact[:-1], rng.normal(exact[-1], noise)]
    data = [np.vstack([rows, rng.uniform(0, 640, (outliers, rows.shape[1]))]) for rows in noisy]
    return Scene(tuple(data), tuple(exact))


def uncompiled(family):
    """Return the same family in a form that `ransac` treats like a user's class."""
    return type(family.__name__, (family,), {})


BOTH_WAYS = {family.__name__: family for family in FAMILIES} | {
    f"plain {family.__name__}": uncompiled(family) for family in FAMILIES
}


class Slope:
    sample_size = 2

    def __init__(self, coef):
        self.coef = coef

    @classmethod
    def fit(cls, x, y, weights=None):
        root = np.ones(len(x)) if weights is None else np.sqrt(weights)
        design = root[:, None] * np.column_stack([np.ones(len(x)), x])
        return cls(np.linalg.solve(design.T @ design, design.T @ (root * y)))

    def residuals(self, x, y):
        return y - self.coef[0] - self.coef[1] * x
