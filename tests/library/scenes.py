"""Data with a known truth, for every built-in model, and a model as a student would write it."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

import robustlib as rl

FAMILIES = [rl.Line, rl.Circle, rl.Homography]
seeds = st.integers(0, 2**32 - 1)


class Scene(NamedTuple):
    data: tuple  # the inliers come first
    exact: tuple  # the inliers, without their noise

    def error(self, model):
        return np.abs(model.residuals(*self.exact)).max()


def scene(family, seed, inliers=100, outliers=0, noise=0.0):
    """Scatter rows of a random model of the family, and outliers, over about 640 by 640 units."""
    rng = np.random.default_rng(seed)
    if issubclass(family, rl.Line):
        angle = rng.uniform(0, np.pi)
        exact = [320 + rng.uniform(-300, 300, (inliers, 1)) * [np.cos(angle), np.sin(angle)]]
    elif issubclass(family, rl.Circle):
        angles = rng.uniform(0, 2 * np.pi, inliers)
        exact = [320 + rng.uniform(100, 300) * np.column_stack([np.cos(angles), np.sin(angles)])]
    else:
        wobble = rng.uniform(-1, 1, (3, 3)) * [[0.2, 0.2, 50], [0.2, 0.2, 50], [3e-4, 3e-4, 0]]
        src = rng.uniform(0, 640, (inliers, 2))
        mapped = np.column_stack([src, np.ones(inliers)]) @ (np.eye(3) + wobble).T
        exact = [src, mapped[:, :2] / mapped[:, 2:]]
    noisy = [*exact[:-1], exact[-1] + rng.normal(0, noise, (inliers, 2))]
    data = [np.vstack([array, rng.uniform(0, 640, (outliers, 2))]) for array in noisy]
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
