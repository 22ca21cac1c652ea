"""Fit models to data with outliers: choose a model, then an estimator.

>>> import robustlib as rl
>>> points = [[k, 2.0] for k in range(10)] + [[3, 40], [8, -25]]
>>> rl.ransac(rl.Line, points, threshold=0.5, rng=0).inliers.nonzero()[0]
array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9])

The sub-modules `images`, `datasets` and `figures` need extra packages, and load at first use.
"""

from importlib import import_module
from types import ModuleType

from robustlib.consensus.many import ransac_many
from robustlib.consensus.planning import exact_trials, noise_threshold, required_trials
from robustlib.consensus.result import Consensus, Trial
from robustlib.consensus.search import ransac
from robustlib.consensus.textbook import textbook_ransac
from robustlib.errors import DegenerateError, FitError, NoConsensusError
from robustlib.model import Model, ModelFamily
from robustlib.models.circle import Circle
from robustlib.models.ellipse import Ellipse
from robustlib.models.homography import Homography
from robustlib.models.hyperplanes import Line, Plane
from robustlib.models.maps import Affine, Rigid, Similarity, Translation

__all__ = [
    "Affine",
    "Circle",
    "Consensus",
    "DegenerateError",
    "Ellipse",
    "FitError",
    "Homography",
    "Line",
    "Model",
    "ModelFamily",
    "NoConsensusError",
    "Plane",
    "Rigid",
    "Similarity",
    "Translation",
    "Trial",
    "exact_trials",
    "noise_threshold",
    "ransac",
    "ransac_many",
    "required_trials",
    "textbook_ransac",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("datasets", "figures", "images"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
