"""Moving the pose by one step, which is a homogeneous matrix, and telling when it has arrived."""

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError
from robustlib.models.maps import Rigid, procrustes
from robustlib.registration.pairs import Pairs

SETTLED = 2  # the loop ends when the way left is under so many standard errors
SLOWEST_RATE = 0.98


def linearise(pairs: Pairs, weights: Floats) -> tuple[Floats, tuple[float, float, float], float]:
    """Return [JᵀWJ | JᵀWr] from point to plane, and the centre and unit of its turns and shifts."""
    system, centre, spread = kernels.registration.sliding.linearise(
        pairs.table, _checked(weights, pairs)
    )
    if not spread > pairs.rounding:
        raise DegenerateError("the loss gives weight to one point at most")
    return system, centre, spread


def best_step(pairs: Pairs, weights: Floats) -> Floats:
    """Return the step that `procrustes` or `point_to_plane` gives, as the metric has it."""
    if pairs.metric == "point":
        motion = procrustes(pairs.points, pairs.targets, _checked(weights, pairs))
        return Rigid._from_parts(*motion).matrix.copy()
    system, centre, spread = linearise(pairs, weights)
    return kernels.registration.sliding.motion(
        kernels.registration.sliding.solve(system), centre, spread, pairs.dimension
    )


def followed_by(model: Rigid, step: Floats) -> Rigid:
    """Compose two motions, without the checks of `@`, which would take as long as the step."""
    matrix = step @ model.matrix
    return Rigid._from_parts(matrix[:-1, :-1], matrix[:-1, -1])


class Progress:
    """How far the pose may still be off, and whether it has come to rest.

    ICP often creeps, so a short step alone does not mean that it has arrived. The way left is
    what the steps would add up to, if they kept shrinking at their last rate.
    """

    def __init__(self, doubt: float) -> None:
        self.doubt, self.settled = doubt, False
        self._earlier: Floats | None = None

    def record(self, step: Floats, pairs: Pairs, weights: Floats, noise: float) -> None:
        """Take in one more step."""
        earlier = np.eye(len(step)) if self._earlier is None else self._earlier
        length, change, rate = kernels.registration.sliding.compare(
            pairs.table, _checked(weights, pairs), pairs.metric == "plane", step, earlier
        )
        steps_left = 1 / (1 - min(max(rate, 0), SLOWEST_RATE))
        enough = min(SETTLED, pairs.count / 50) * noise  # a few pairs cannot tell noise from misfit
        arrived = steps_left * change < enough or steps_left * length < pairs.rounding
        self.settled = self.doubt <= noise and arrived
        self.doubt, self._earlier = min(0.9 * self.doubt, steps_left * length), step


def _checked(weights: Floats, pairs: Pairs) -> Floats:
    """Require a weight for each pair, since the loss may be anybody's."""
    weights = np.ascontiguousarray(weights, float)
    if weights.shape != (pairs.count,):
        raise ValueError(f"loss.weights must return shape ({pairs.count},), not {weights.shape}")
    return weights
