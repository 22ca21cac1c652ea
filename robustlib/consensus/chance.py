"""Could luck alone have produced this consensus?

Among thousands of hypotheses, some gather a few inliers even from noise. So we scatter data with
no structure over the same region, see how often such a row lands near the model, and bound the
number of equally good consensuses that noise would offer (Moisan and Stival, 2004).
"""

import math

import numpy as np

from robustlib.arrays import Floats, Indices
from robustlib.consensus.attempt import Attempt
from robustlib.model import ModelT
from robustlib.models.transform import Transform

SAFETY = 1.25  # real clutter is never quite as even as simulated clutter
SIMULATED_ROWS = (256, 8192)  # a rough look settles all but the close cases
BANDS = (1, 1 / 2, 1 / 4, 1 / 8)  # true inliers stand out most in the core of a wide threshold


def beats_chance(attempt: Attempt[ModelT], model: ModelT) -> bool:
    """Tell whether an attempt's best model has more inliers than luck would give."""
    if attempt.is_obvious:
        return True
    job, odds, errors = attempt.job, attempt.odds, attempt.errors(model)
    if not attempt.is_precise and odds.is_obvious(errors):
        return True
    if odds.agreeing(errors, 1.0) <= odds.sample_size:
        return False

    data, widest = job.data_of(attempt.rows), float(errors.compress(errors <= 1).max())
    dimensions = 2 if isinstance(model, Transform) else 1  # of an error, at the least
    for rows in SIMULATED_ROWS:
        if odds.are_matches:
            noise = mismatched(data, rows)
        else:
            rng = np.random.default_rng(job.seed + rows)
            outliers = (~(errors[:1024] <= 1)).nonzero()[0]
            noise = [scattered(array, outliers, rows, rng) for array in data]
        distances = np.abs(model.residuals(*noise)) / job.threshold
        for band in BANDS:
            chance = hit_chance(distances, band * math.sqrt(widest), dimensions)
            if odds.is_rare(
                odds.agreeing(errors, band**2 * widest), odds.group_count, SAFETY * chance
            ):
                return True
    return False


def mismatched(data: tuple[Floats, ...], rows: int) -> list[Floats]:
    """Return up to so many wrong matches, by giving shuffled points a later row's partner."""
    count = len(data[0])
    shifts = range(1, min(rows // count + 2, count))
    points = [np.concatenate([array[:-shift][:rows] for shift in shifts]) for array in data[:-1]]
    return [*points, np.concatenate([data[-1][shift:][:rows] for shift in shifts])]


def scattered(array: Floats, outliers: Indices, rows: int, rng: np.random.Generator) -> Floats:
    """Return rows that evenly fill a box around a shuffled array, and around its outliers."""
    corners = np.concatenate([box(part) for part in (array[:1024], array[outliers]) if len(part)])
    low, high = corners.min(axis=0), corners.max(axis=0)
    return np.asarray(low + (high - low) * rng.random((rows, *array.shape[1:])))


def box(array: Floats) -> Floats:
    """Return the corners of a box, inferred from the middle 80% so that wild rows do not count."""
    ordered, tenth = np.sort(array, axis=0), len(array) // 10
    low, high = ordered[tenth], ordered[-1 - tenth]
    margin = (high - low) / 8
    return np.array([low - margin, high + margin]).clip(ordered[0], ordered[-1])


def hit_chance(distances: Floats, radius: float, dimensions: int) -> float:
    """Estimate, on the high side, the share of the noise that lies within `radius` of the model.

    If too little does for a count to be reliable, count in a wider band and scale the share down.
    """
    enough = min(15, len(distances) - 1)
    band = max(radius, float(np.partition(distances, enough)[enough]))
    hits = np.count_nonzero(distances <= band)
    share = (hits + 2 * math.sqrt(hits)) / len(distances)
    return share * (radius / band) ** dimensions if band > radius else share
