"""Iterative closest point (Besl and McKay, 1992): match, weigh, move, and repeat."""

from collections.abc import Iterator

from robustlib.models.maps import Rigid
from robustlib.registration.moving import Progress, best_step, followed_by
from robustlib.registration.result import Iteration
from robustlib.registration.surface import Matcher
from robustlib.robust.losses import Loss


def iterate(match: Matcher, model: Rigid, loss: Loss, doubt: float) -> Iterator[Iteration]:
    """Yield ICP's rounds, from a pose that may be off by about `doubt`."""
    progress = Progress(doubt)
    while not progress.settled:
        # Match: give each point the closest one of the other scan, if that is near enough.
        pairs = match(model)

        # Weigh: while the pose is in doubt, a large residual is no sign of an outlier.
        noise = pairs.noise()
        weights = loss.weights(pairs.residuals / max(noise, progress.doubt))

        # Move: solve the weighted least-squares problem.
        step = best_step(pairs, weights)
        before, model = model, followed_by(model, step)

        progress.record(step, pairs, weights, noise)
        yield Iteration(before, model, pairs, weights, noise, progress.settled)
