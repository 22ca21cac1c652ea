"""Could luck alone have produced this consensus?

Among thousands of hypotheses, some gather a few inliers even from noise. So we scatter data with
no structure over the same region, see how often such a row lands near the model, and bound the
number of equally good consensuses that noise would offer (Moisan and Stival, 2004).
"""

import math

import numpy as np

from robustlib.arrays import Floats
from robustlib.consensus.sampling import Sampler, are_points
from robustlib.model import Model

FALSE_ALARMS = 0.02  # the expected number of lucky consensuses that we tolerate
SAFETY = 1.5  # real clutter is never quite as even as simulated clutter
CHANCE_OF_JOINING_A_MAJORITY = 0.25  # at most
SIMULATED_ROWS = (256, 8192)  # a rough look settles all but the close cases


def beats_chance(
    model: Model, data: tuple[Floats, ...], errors: Floats, sampler: Sampler, threshold: float
) -> bool:
    """Tell whether a model with these squared errors has more inliers than luck would give."""
    inliers = (errors <= 1).nonzero()[0]
    inlier_count = np.count_nonzero(np.bincount(sampler.groups[inliers]))
    count, sample_size = sampler.group_count, sampler.sample_size
    if inlier_count <= sample_size:  # any sample agrees with itself
        return False
    if inlier_count == count:  # no outliers, so there was no choice to be lucky in
        return True

    def is_rare(chance: float) -> bool:
        luck = log_binomial_tail(inlier_count - sample_size, count - sample_size, chance)
        return log_comb(count, sample_size) + luck < math.log(FALSE_ALARMS)

    # A majority squeezes the region around the model, which makes the model too easy to hit.
    majority = inlier_count > count / 2
    if majority and is_rare(CHANCE_OF_JOINING_A_MAJORITY):
        return True
    radius = threshold * math.sqrt(errors[inliers].max())
    for rows in SIMULATED_ROWS:
        if len(data) > 1 and are_points(data):
            noise = mismatched(data, rows)
        else:
            noise = [scattered(array, rows, 0 if majority else 0.1, sampler.rng) for array in data]
        if is_rare(SAFETY * hit_chance(model, noise, radius)):
            return True
    return False


def mismatched(data: tuple[Floats, ...], rows: int) -> list[Floats]:
    """Return up to so many wrong matches, by giving shuffled points a later row's partner."""
    count = len(data[0])
    shifts = range(1, min(rows // count + 2, count))
    points = [np.concatenate([array[:-shift][:rows] for shift in shifts]) for array in data[:-1]]
    return [*points, np.concatenate([data[-1][shift:][:rows] for shift in shifts])]


def scattered(array: Floats, rows: int, trimmed: float, rng: np.random.Generator) -> Floats:
    """Return rows that evenly fill the box of a shuffled array.

    The box is inferred without the `trimmed` share at each end, so that wild rows do not inflate it.
    """
    ordered = np.sort(array[:512], axis=0)
    skipped = int(trimmed * len(ordered))
    low, high = ordered[skipped], ordered[-1 - skipped]
    margin = (high - low) * trimmed / (1 - 2 * trimmed)
    low, high = np.maximum(low - margin, ordered[0]), np.minimum(high + margin, ordered[-1])
    return np.asarray(low + (high - low) * rng.random((rows, *array.shape[1:])))


def hit_chance(model: Model, noise: list[Floats], radius: float) -> float:
    """Estimate the chance that a row of noise lies within `radius` of the model.

    If too few do for a count to be reliable, count in a wider band and scale down in proportion.
    """
    distances = np.abs(model.residuals(*noise))
    enough = min(15, len(distances) - 1)
    band = max(radius, float(np.partition(distances, enough)[enough]))
    hits = np.count_nonzero(distances <= band)
    share = (hits + 2 * math.sqrt(hits)) / len(distances)
    return share * radius / band if band > radius else share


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
