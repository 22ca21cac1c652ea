"""Could luck alone have produced this consensus?

Among thousands of hypotheses, some gather a few inliers even from noise. So we scatter data with
no structure over the same region, see how often such a row lands near the model, and bound the
number of equally good consensuses that noise would offer (Moisan and Stival, 2004).
"""

import math
from typing import Any

import numpy as np

from robustlib import kernels
from robustlib.arrays import Floats, Indices
from robustlib.consensus.attempt import Attempt
from robustlib.consensus.evidence import are_matches
from robustlib.models.transform import Transform

FALSE_ALARMS = 0.02  # the expected number of lucky consensuses that we tolerate
FALSE_ALARMS_FOR_MATCHES = 0.001  # fewer, since wrong matches on a texture are not independent
CLEAR_MAJORITY, FALSE_ALARMS_FOR_A_MAJORITY = 2 / 3, 0.5
SAFETY = 1.25  # real clutter is never quite as even as simulated clutter
NEARBY, MOST, CHANCE_WHEN_NEARBY = (
    16.0,
    0.6,
    0.25,
)  # thresholds; a share; an inlier's chance, at most
SIMULATED_ROWS = (256, 8192)  # a rough look settles all but the close cases
BANDS = (1, 1 / 2, 1 / 4, 1 / 8)  # true inliers stand out most in the core of a wide threshold


def beats_chance(attempt: Attempt[Any]) -> bool:
    """Tell whether the model that was found has more inliers than luck would give."""
    data, errors, model = attempt.data, attempt.errors(), attempt.model
    count, sample_size = len(attempt.groups.starts) - 1, attempt.job.sample_size
    tolerated = FALSE_ALARMS_FOR_MATCHES if are_matches(data) else FALSE_ALARMS

    def agreeing(limit: float) -> int:
        return kernels.scoring.groups_within(errors, attempt.groups.of_row, limit)

    def is_rare(agreed: int, attempts: int, chance: float) -> bool:
        luck = log_binomial_tail(agreed - sample_size, attempts - sample_size, chance)
        # The bound counts a lucky consensus once for each sample in it, which is harsh on toy data.
        is_clear = agreed >= max(CLEAR_MAJORITY * count, sample_size + 2)
        alarms = FALSE_ALARMS_FOR_A_MAJORITY if is_clear else tolerated
        return log_comb(count, sample_size) + luck < math.log(alarms)

    inlier_count = agreeing(1.0)
    if inlier_count <= sample_size:  # any sample agrees with itself
        return False
    if inlier_count == count:  # no outliers, so there was no choice to be lucky in
        return True
    # A model that holds most of the rows near it needs no simulation. Nor would one be fair if
    # there are few other rows: the region is then a thin shell, in which noise hits the model.
    nearby = min(kernels.scoring.count_within(errors, NEARBY**2), count)
    if inlier_count > MOST * nearby and is_rare(inlier_count, nearby, CHANCE_WHEN_NEARBY):
        return True

    widest = float(errors.compress(errors <= 1).max())
    dimensions = 2 if isinstance(model, Transform) else 1  # of an error, at the least
    for rows in SIMULATED_ROWS:
        if are_matches(data):
            noise = mismatched(data, rows)
        else:
            rng = np.random.default_rng(attempt.job.seed + rows)
            outliers = (~(errors[:1024] <= 1)).nonzero()[0]
            noise = [scattered(array, outliers, rows, rng) for array in data]
        distances = np.abs(model.residuals(*noise)) / attempt.job.threshold
        for band in BANDS:
            chance = hit_chance(distances, band * math.sqrt(widest), dimensions)
            if is_rare(agreeing(band**2 * widest), count, SAFETY * chance):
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


def log_comb(n: int, k: int) -> float:
    """Return the logarithm of n choose k."""
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def log_binomial_tail(successes: int, attempts: int, chance: float) -> float:
    """Bound the logarithm of the probability of at least so many successes."""
    if chance * attempts >= successes:
        return 0.0
    if chance == 0:
        return -math.inf
    failures = attempts - successes
    first = log_comb(attempts, successes) + successes * math.log(chance)
    first += failures * math.log1p(-chance)
    # The later terms shrink faster than a geometric series with this ratio.
    ratio = failures / (successes + 1) * chance / (1 - chance)
    return first - math.log1p(-ratio)
