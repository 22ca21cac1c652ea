"""Fit models to data with outliers: choose a model, then an estimator.

>>> import robustlib as rl
>>> points = [[k, 2.0] for k in range(10)] + [[3, 40], [8, -25]]
>>> rl.ransac(rl.Line, points, threshold=0.5, rng=0).inliers.nonzero()[0]
array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9])

For a first look, read these modules, which follow the order of the course:

    model                       what an estimator asks of a model
    regression.least_squares    the normal equations, and a stable solver
    models                      lines, planes, circles, ellipses, and maps between points
    regression.ridge, .lasso    penalties; `.subsets` has the sparse fits
    rotations                   complex numbers and quaternions
    norms, regression.lad       the lp norms, and the L1 fit
    robust                      losses, reweighting, and least median of squares
    consensus                   RANSAC
    hough                       voting for lines and circles
    registration                iterative closest point

Each package says where to begin. `kernels` holds compiled loops, which a reader can skip.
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
from robustlib.hough.circles import hough_circles
from robustlib.hough.lines import hough_lines
from robustlib.hough.peak import Peak
from robustlib.model import Model, ModelFamily
from robustlib.models.circle import Circle
from robustlib.models.ellipse import Ellipse
from robustlib.models.homography import Homography
from robustlib.models.hyperplanes import Line, Plane
from robustlib.models.linear import Linear, Polynomial
from robustlib.models.maps import Affine, Rigid, Similarity, Translation
from robustlib.norms import norm
from robustlib.registration import Registration, icp
from robustlib.regression.lad import lad
from robustlib.regression.lasso import lasso
from robustlib.regression.least_squares import lstsq
from robustlib.regression.ridge import ridge
from robustlib.regression.subsets import best_subset, omp
from robustlib.robust.least_median import lmeds
from robustlib.robust.losses import Absolute, Cauchy, GemanMcClure, Huber, Loss, Lp, Squared, Tukey
from robustlib.robust.m_estimation import irls
from robustlib.robust.result import MedianFit, ReweightedFit
from robustlib.robust.scale import mad_scale
from robustlib.rotations import Quaternion

__all__ = [
    "Absolute",
    "Affine",
    "Cauchy",
    "Circle",
    "Consensus",
    "DegenerateError",
    "Ellipse",
    "FitError",
    "GemanMcClure",
    "Homography",
    "Huber",
    "Line",
    "Linear",
    "Loss",
    "Lp",
    "MedianFit",
    "Model",
    "ModelFamily",
    "NoConsensusError",
    "Peak",
    "Plane",
    "Polynomial",
    "Quaternion",
    "Registration",
    "ReweightedFit",
    "Rigid",
    "Similarity",
    "Squared",
    "Translation",
    "Trial",
    "Tukey",
    "best_subset",
    "exact_trials",
    "hough_circles",
    "hough_lines",
    "icp",
    "irls",
    "lad",
    "lasso",
    "lmeds",
    "lstsq",
    "mad_scale",
    "noise_threshold",
    "norm",
    "omp",
    "ransac",
    "ransac_many",
    "required_trials",
    "ridge",
    "textbook_ransac",
]


def __getattr__(name: str) -> ModuleType:
    if name in ("datasets", "figures", "images"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
