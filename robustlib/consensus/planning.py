"""Choosing RANSAC's settings: how many trials, and what threshold."""

import math

from robustlib import checks, kernels


def required_trials(inlier_ratio: float, sample_size: int, confidence: float) -> int:
    """Return how many samples to draw so that one is free of outliers, with that confidence.

    Each point of a sample is taken to be an inlier with probability `inlier_ratio`, whatever
    the others are.

    >>> [required_trials(ratio, 3, 0.99) for ratio in (0.99, 0.7, 0.6)]
    [2, 11, 19]
    """
    checks.probability("inlier_ratio", inlier_ratio, allow_one=True)
    checks.count("sample_size", sample_size)
    return whole_trials(float(inlier_ratio) ** sample_size, confidence)


def exact_trials(inlier_count: int, point_count: int, sample_size: int, confidence: float) -> int:
    """Return `required_trials` for samples that never hold the same point twice.

    >>> exact_trials(10, 20, 4, 0.99), required_trials(10 / 20, 4, 0.99)
    (104, 72)
    """
    checks.count("sample_size", sample_size)
    checks.count("inlier_count", inlier_count, least=sample_size)
    checks.count("point_count", point_count, least=inlier_count)
    clean_chance = math.comb(inlier_count, sample_size) / math.comb(point_count, sample_size)
    return whole_trials(clean_chance, confidence)


def whole_trials(chance: float, confidence: float) -> int:
    """Return the least k with 1 − (1 − chance)ᵏ ≥ confidence."""
    checks.probability("confidence", confidence)
    if chance < 1e-300:
        raise ValueError("a sample free of outliers is so rare that it would take 1e300 trials")
    return math.ceil(trials_until_success(chance, confidence))


@kernels.portable
def trials_until_success(chance: float, confidence: float) -> float:
    """Return the k, of at least 1, at which 1 − (1 − chance)ᵏ reaches the confidence."""
    # log1p(-x) is log(1 - x), and stays accurate when x is too small to change 1.
    return max(math.log1p(-confidence) / math.log1p(-chance), 1.0) if chance < 1 else 1.0


def noise_threshold(sigma: float, dimensions: int, coverage: float) -> float:
    """Return the threshold that keeps a share `coverage` of the inliers, under Gaussian noise.

    A residual is the length of an error with `dimensions` independent components, each of
    standard deviation `sigma`: 1 for the distance to a curve, 2 for a match between images.

    >>> [round(noise_threshold(1.0, dimensions, 0.95), 2) for dimensions in (1, 2)]
    [1.96, 2.45]
    """
    from scipy.stats import chi2  # slow to import, so only when needed

    checks.positive("sigma", sigma)
    checks.count("dimensions", dimensions)
    checks.probability("coverage", coverage)
    return sigma * math.sqrt(chi2.ppf(coverage, dimensions))
