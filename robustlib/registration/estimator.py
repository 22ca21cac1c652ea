"""`icp`: run the loop on a small sample of the scan, then on as many points as the noise needs."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats
from robustlib.errors import DegenerateError, FitError
from robustlib.interrupts import interruptible
from robustlib.models.conditioning import centroid_and_spread
from robustlib.models.maps import Rigid
from robustlib.registration.evidence import SLIDES, standard_error
from robustlib.registration.iteration import iterate
from robustlib.registration.pairs import Metric
from robustlib.registration.result import Iteration, Registration
from robustlib.registration.sampling import distinct, sample
from robustlib.registration.surface import Matcher, Surface, checked_scan, require_overlap
from robustlib.robust.losses import Cauchy, Loss

FIRST_SAMPLE, LEAST_FINAL_SAMPLE, LARGEST_SAMPLE = 300, 2000, 50_000
PRECISION = 5e-4  # the standard error that the final sample is sized for: 0.03°
PATIENCE = 150  # steps after which a sample that still wanders gives way to a larger one
SLACK = 0.6  # see `Matcher`: a neighbour of the nearest point has nearly the same plane
DEFAULT_LOSS = Cauchy()


@interruptible
def icp(
    src: ArrayLike,
    dst: ArrayLike,
    *,
    max_distance: float,
    start: Rigid | ArrayLike | None = None,
    metric: Metric | None = None,
    loss: Loss = DEFAULT_LOSS,
    max_iterations: int = 1000,
    trace: bool = False,
) -> Registration:
    """Find the rigid motion that lays one scan on another, starting from a rough guess.

    Args:
        src, dst: Points of shapes (n, d) and (m, d), in 2D or 3D, in any order. The scans may
            overlap only in part.
        max_distance: Points further apart, in the data's units, are never paired.
        start: A `Rigid` or its matrix. By default the scans are taken as they lie.
        metric: "plane" measures to the tangent planes of `dst`, and "point" to its points. The
            default is "plane", unless `dst` has under 100 points, too few to show a surface.
        loss: Weighs the pairs, at a scale that is estimated from their residuals.
        max_iterations: The limit on the steps, over all samples.
        trace: Whether to record every step.

    Raises:
        NoConsensusError: If the scans do not come within `max_distance` of each other.
        DegenerateError: If `src` could slide or turn on `dst` and fit as well, or if `dst` fills
            space and `src` was not laid on the same points.

    >>> x = np.linspace(0, 6, 300)
    >>> wave = np.column_stack([x, np.sin(x)])
    >>> fit = icp(wave[:200] - [0.2, 0.1], wave[50:], max_distance=0.5)
    >>> fit.model.translation.round(6), fit.converged
    (array([0.2, 0.1]), True)
    """
    src = checked_scan("src", src, 2, 3)
    dst = checked_scan("dst", dst, src.shape[1])
    start = _checked_start(start, src.shape[1])
    checks.positive("max_distance", max_distance)
    max_iterations = checks.limit("max_iterations", max_iterations)
    if metric not in (None, "plane", "point"):
        raise ValueError(f'metric must be "plane" or "point", not {metric!r}')
    checks.loss(loss)

    metric = metric or ("plane" if len(dst) >= 100 else "point")
    surface, steps, iterations = Surface(dst), [], 0
    schedule = _coarse_to_fine(src, surface, max_distance, metric, loss, start)
    for last in islice(schedule, max_iterations):
        steps += [last] if trace else []
        iterations += 1
    converged = next(schedule, None) is None

    probe = Matcher(sample(src, LEAST_FINAL_SAMPLE), surface, max_distance)
    distances = probe.distances(last.after.matrix)
    near = distances[distances < np.inf]
    require_overlap(len(near) > 0, max_distance)
    rmse, overlap = math.sqrt(near @ near / len(near)), len(near) / len(distances)
    return Registration(last.after, rmse, overlap, converged, iterations, tuple(steps))


def _coarse_to_fine(
    src: Floats, surface: Surface, max_distance: float, metric: Metric, loss: Loss, start: Rigid
) -> Iterator[Iteration]:
    """Yield the steps on ever larger samples until one pins the pose, then on a final one."""
    size, largest, reach = FIRST_SAMPLE, min(len(src), LARGEST_SAMPLE), max_distance
    while True:
        try:
            match = Matcher(distinct(sample(src, size)), surface, reach, metric)
            doubt = min(0.3 * reach, 0.05 * centroid_and_spread(match.points)[1])
            patience = PATIENCE if size < largest else None
            for last in islice(iterate(match, start, loss, doubt), patience):
                yield last
            if not last.settled:
                raise DegenerateError(SLIDES)
            wobble = standard_error(match, last, last_chance=size >= largest)
            break
        except FitError as error:  # perhaps the sample missed what matters
            if size >= largest:
                raise
            size = min(4 * size, largest)
            if isinstance(error, DegenerateError):  # or the start was out of reach
                reach = 4 * max_distance
    if size < largest or reach > max_distance:
        needed = size * (wobble / PRECISION) ** 2
        size = int(min(max(needed, 6 * size, LEAST_FINAL_SAMPLE), largest))
        slack = SLACK if metric == "plane" else 0.0
        match = Matcher(distinct(sample(src, size)), surface, max_distance, metric, slack)
        yield from iterate(match, last.after, loss, doubt=0)


def _checked_start(start: Rigid | ArrayLike | None, dimension: int) -> Rigid:
    """Require a rigid motion of the scans' dimension."""
    matrix = np.eye(dimension + 1) if start is None else getattr(start, "matrix", start)
    matrix = checks.shaped("start", np.asarray(matrix), dimension + 1, dimension + 1)
    try:
        rough = Rigid(matrix)
    except ValueError as error:
        raise ValueError(f"start must be a rigid motion, but its {error}") from None
    u, _, vt = np.linalg.svd(rough.rotation)  # or a float32 start's distortion would stay for good
    return Rigid._from_parts(u @ vt, rough.translation)
