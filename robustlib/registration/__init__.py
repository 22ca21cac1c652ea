"""Registration: the rigid motion between two scans, when nobody says which point matches which.

Read `iteration` first: it is ICP itself. `surface` finds its `pairs`, `steps` spells out the step
that `moving` takes, `estimator` runs it on growing samples, and `evidence` judges the answer.
"""

from robustlib.registration.estimator import icp
from robustlib.registration.result import Iteration, Registration
from robustlib.registration.steps import point_to_plane
from robustlib.registration.surface import estimate_normals

__all__ = ["Iteration", "Registration", "estimate_normals", "icp", "point_to_plane"]
