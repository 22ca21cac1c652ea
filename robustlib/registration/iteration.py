"""Iterative closest point (Besl and McKay, 1992): match, weigh, move, and repeat."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from robustlib.arrays import Floats
from robustlib.models.maps import Rigid, procrustes
from robustlib.registration.result import Iteration
from robustlib.registration.steps import point_to_plane
from robustlib.registration.surface import Metric, match, within_reach
from robustlib.robust.losses import Loss
from robustlib.robust.scale import mad_scale

if TYPE_CHECKING:
    from robustlib.kernels.kdtree import Tree

SETTLED = 2  # the loop ends when the way left is under so many standard errors


class Problem(NamedTuple):
    """The scan to register to, and the rules."""

    tree: "Tree"
    max_distance: float
    metric: Metric
    loss: Loss


def iterate(src: Floats, problem: Problem, model: Rigid, doubt: float) -> Iterator[Iteration]:
    """Yield ICP's steps for (n, d) points, from a pose that may be off by about `doubt`.

    While the pose is in doubt, a large residual is no sign of an outlier. So the loss's scale
    comes down to the noise only as the steps shorten.
    """
    tree, max_distance, metric, loss = problem
    previous, settled = Rigid(np.eye(src.shape[1] + 1)), False
    while not settled:
        pairs = match(model(src), tree, max_distance)
        residuals = pairs.residuals(metric)
        usable = within_reach(residuals, max_distance, least=src.shape[1])
        pairs, residuals = pairs.keep(usable), residuals[usable]
        rounding = 16 * np.spacing(np.abs(pairs.points).max() + np.abs(model.translation).max())
        noise = max(mad_scale(residuals), float(rounding))
        weights = loss.weights(residuals / max(noise, doubt))

        if metric == "point":
            rotation, shift = procrustes(pairs.points, pairs.targets, weights)
        else:
            rotation, shift = point_to_plane(pairs.points, pairs.targets, pairs.normals, weights)
        step = Rigid._from_parts(rotation, shift)
        moves = step(pairs.points) - pairs.points
        moves *= _steps_to_go(moves, previous(pairs.points) - pairs.points)
        change = np.sqrt(weights @ pairs.lengths(moves, metric) ** 2)
        enough = min(SETTLED, len(moves) / 50) * noise  # a few pairs cannot tell noise from misfit
        settled = bool(doubt <= noise and (change < enough or np.abs(moves).max() < rounding))

        before, model, previous = model, step @ model, step
        yield Iteration(before, model, pairs, weights, noise, settled)
        doubt = min(0.9 * doubt, float(np.linalg.norm(moves)) / len(moves) ** 0.5)


def _steps_to_go(moves: Floats, earlier_moves: Floats) -> float:
    """Return the whole way left over this step, if the steps keep shrinking at their last rate.

    ICP often creeps, so a short step alone does not mean that it has arrived.
    """
    rate = np.sum(moves * earlier_moves) / (np.sum(earlier_moves**2) or 1)
    return float(1 / (1 - np.clip(rate, 0, 0.98)))
