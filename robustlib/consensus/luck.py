"""How rare a consensus would be if the rows agreed with a model by luck alone."""

import math
from typing import NamedTuple

from robustlib import kernels
from robustlib.arrays import Floats, Indices

FALSE_ALARMS = 0.02  # the expected number of lucky consensuses that we tolerate
FALSE_ALARMS_FOR_MATCHES = 0.001  # fewer, since wrong matches on a texture are not independent
CLEAR_MAJORITY, FALSE_ALARMS_FOR_A_MAJORITY = 2 / 3, 0.5
NEARBY = 16.0  # thresholds
MOST = 0.6  # of the rows nearby
CHANCE_WHEN_NEARBY = 0.25  # that such a row is an inlier, at most


@kernels.portable
class Odds(NamedTuple):
    """The test against luck, for one data set. Each group of repeated rows counts once."""

    groups: Indices  # that of each row
    group_count: int
    sample_size: int
    are_matches: bool

    def agreeing(self, errors: Floats, limit: float) -> int:
        """Count the groups with a squared error within the limit."""
        return kernels.scoring.groups_within(errors, self.groups, limit)

    def is_rare(self, agreed: int, attempts: int, chance: float) -> bool:
        """Tell whether so many of the attempts, each with this chance, are too many for luck."""
        size = self.sample_size
        luck = log_binomial_tail(agreed - size, attempts - size, chance)
        alarms = FALSE_ALARMS_FOR_MATCHES if self.are_matches else FALSE_ALARMS
        # The bound counts a lucky consensus once for each sample in it, which is harsh on toy data.
        if agreed >= CLEAR_MAJORITY * self.group_count and agreed >= size + 2:
            alarms = FALSE_ALARMS_FOR_A_MAJORITY
        return log_comb(self.group_count, size) + luck < math.log(alarms)

    def is_obvious(self, errors: Floats) -> bool:
        """Tell whether a model with these squared errors beats luck, without simulating."""
        agreed = self.agreeing(errors, 1.0)
        if agreed <= self.sample_size:  # any sample agrees with itself
            return False
        if agreed == self.group_count:  # no outliers, so there was no choice to be lucky in
            return True
        # It may hold most of the rows near it. A simulation would not even be fair if there are
        # few other rows: the region is then a thin shell, in which noise hits the model.
        nearby = min(kernels.scoring.count_within(errors, NEARBY**2), self.group_count)
        return agreed > MOST * nearby and self.is_rare(agreed, nearby, CHANCE_WHEN_NEARBY)


@kernels.portable
def log_comb(n: int, k: int) -> float:
    """Return the logarithm of n choose k."""
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


@kernels.portable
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
