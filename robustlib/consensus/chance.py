"""Could luck alone have produced this consensus?

Among thousands of hypotheses, some gather a few inliers even from noise. So we scatter data with
no structure over the same region, see how often such a row lands near the model, and bound the
number of equally good consensuses that noise would offer (Moisan and Stival, 2004).
"""

import math

import numpy as np

from robustlib.arrays import Floats
from robustlib.consensus.sampling import are_points
from robustlib.model import Model

FALSE_ALARMS = 0.02  # the expected number of lucky consensuses that we tolerate
SAFETY = 1.5  # real clutter is never quite as even as simulated clutter
SIMULATED_ROWS = (256, 8192)  # a rough look settles all but the close cases


def beats_chance(
    model: Model,
    data: tuple[Floats, ...],
    distances: Floats,
    count: int,
    sample_size: int,
    rng: np.random.Generator,
) -> bool:
    """Tell whether inliers at these distances, among `count` distinct rows, are more than luck."""
    inlier_count = len(distances)
    if inlier_count <= sample_size:  # any sample agrees with itself
        return False
    if inlier_count == count:  # no outliers, so there was no choice to be lucky in
        return True
    radius = float(distances.max())
    for rows in SIMULATED_ROWS:
        chance = SAFETY * hit_chance(model, structureless(data, rows, rng), radius)
        if inlier_count > count / 2:  # a majority shapes the region, which then flatters chance
            chance = min(chance, 0.25)
        luck = log_binomial_tail(inlier_count - sample_size, count - sample_size, chance)
        if log_comb(count, sample_size) + luck < math.log(FALSE_ALARMS):
            return True
    return False


def structureless(data: tuple[Floats, ...], rows: int, rng: np.random.Generator) -> list[Floats]:
    """Return rows that cover the region of the data, which must be shuffled, and fit no model."""
    count = len(data[0])
    if len(data) > 1 and are_points(data):  # matches: give each point another one's partner
        index = np.arange(rows)
        partner = index + 1 + index // count % (count - 1)
        return [array.take(index % count, axis=0) for array in data[:-1]] + [
            data[-1].take(partner % count, axis=0)
        ]
    scattered = []
    for array in data:  # otherwise fill a box, measured so that wild rows do not inflate it
        ordered = np.sort(array[:512], axis=0)
        low, high = ordered[len(ordered) // 10], ordered[-1 - len(ordered) // 10]
        margin = (high - low) / 8
        low, high = np.maximum(low - margin, ordered[0]), np.minimum(high + margin, ordered[-1])
        scattered.append(low + (high - low) * rng.random((rows, *array.shape[1:])))
    return scattered


def hit_chance(model: Model, noise: list[Floats], radius: float) -> float:
    """Estimate the chance that a row of noise lies within `radius` of the model.

    If too few do for a count to be reliable, count in a wider band and scale down in proportion.
    """
    distances = np.abs(model.residuals(*noise))
    band = max(radius, float(np.partition(distances, 15)[15]))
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
