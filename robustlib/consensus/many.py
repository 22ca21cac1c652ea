"""Several models in one data set."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from robustlib import checks
from robustlib.arrays import Floats, Indices, Seed
from robustlib.consensus.result import Consensus
from robustlib.consensus.search import ransac
from robustlib.errors import FitError
from robustlib.model import ModelFamily, ModelT

HALO = 6  # median residuals; the stragglers of a model would otherwise pass for another one
MAX_ROUNDS = 10


def ransac_many(
    family: ModelFamily[ModelT],
    /,
    *data: ArrayLike,
    threshold: float,
    max_models: int | None = None,
    confidence: float = 0.999,
    max_trials: int = 10_000,
    min_inliers: int | None = None,
    scores: ArrayLike | None = None,
    rng: Seed = None,
) -> list[Consensus[ModelT]]:
    """Find every model in the data, the one with the most inliers first.

    It runs `ransac` on the rows that no model explains yet, until that fails or `max_models` are
    found. The other arguments are those of `ransac`, and so are the errors if there is no model
    at all. A row is an inlier of one model at most: the nearest within the threshold.

    >>> from robustlib import Line
    >>> cross = [[k, 0.5] for k in range(-9, 10)] + [[0.5, k] for k in range(-6, 7)]
    >>> [int(fit.inliers.sum()) for fit in ransac_many(Line, cross, threshold=0.1, rng=0)]
    [19, 13]
    """
    arrays = checks.data(family, data)
    if max_models is not None:
        max_models = checks.limit("max_models", max_models)
    if scores is not None:
        scores = checks.shaped("scores", scores, len(arrays[0]))
    rng = np.random.default_rng(rng)
    free = np.ones(len(arrays[0]), dtype=bool)

    def search_free_rows() -> Consensus[ModelT]:
        rest, ranks = [array[free] for array in arrays], None if scores is None else scores[free]
        return ransac(
            family,
            *rest,
            threshold=threshold,
            confidence=confidence,
            max_trials=max_trials,
            min_inliers=min_inliers,
            scores=ranks,
            rng=rng,
        )

    fits = [search_free_rows()]
    with suppress(FitError):
        while len(fits) != max_models:
            distances = np.abs(fits[-1].model.residuals(*arrays))
            noise = np.median(distances[free][fits[-1].inliers])
            free[distances <= np.clip(HALO * noise, threshold / 2, 2 * threshold)] = False
            fits.append(search_free_rows())
    fits = settle(family, fits, arrays, threshold)
    fits = [fit for fit in fits if fit.inliers.sum() >= (min_inliers or 1)] or fits[:1]
    return sorted(fits, key=lambda fit: -fit.inliers.sum())


def owners_of(fits: list[Consensus[ModelT]], data: tuple[Floats, ...], threshold: float) -> Indices:
    """Return the index of each row's nearest model, or -1 if none is within the threshold."""
    owners, least = np.full(len(data[0]), -1), np.full(len(data[0]), np.inf)
    for index, fit in enumerate(fits):
        distances = np.abs(fit.model.residuals(*data))
        nearer = distances < least
        owners[nearer], least[nearer] = index, distances[nearer]
    return np.where(least <= threshold, owners, -1)


def settle(
    family: ModelFamily[ModelT],
    fits: list[Consensus[ModelT]],
    data: tuple[Floats, ...],
    threshold: float,
) -> list[Consensus[ModelT]]:
    """Let the models trade rows and refit, since the first ones found took rows of later ones."""
    owners = owners_of(fits, data, threshold)
    for _ in range(MAX_ROUNDS):
        for index, fit in enumerate(fits):
            with suppress(FitError):
                model = family.fit(*(array[owners == index] for array in data))
                fits[index] = replace(fit, model=model)
        previous, owners = owners, owners_of(fits, data, threshold)
        if np.array_equal(owners, previous):
            break
    return [replace(fit, inliers=owners == index) for index, fit in enumerate(fits)]
