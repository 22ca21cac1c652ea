"""Hard inputs, through every pairing of a geometric model with a robust estimator."""

from functools import partial

import numpy as np
import pytest

import robustlib as rl
from robustlib import checks
from tests.library.scenes import EVERY_MODEL, scene

ESTIMATORS = {
    "ransac": lambda family, data, unit: rl.ransac(family, *data, threshold=3 * unit, rng=0),
    "ransac_many": lambda family, data, unit: rl.ransac_many(
        family, *data, threshold=3 * unit, max_models=1, rng=0
    )[0],
    "lmeds": lambda family, data, _: rl.lmeds(family, *data, rng=0),
    "irls": lambda family, data, _: rl.irls(family, *data, loss=rl.Tukey()),
}
pytestmark = pytest.mark.parametrize(("family", "dimension"), EVERY_MODEL)


@pytest.fixture(params=ESTIMATORS)
def estimate(request, family):
    return partial(ESTIMATORS[request.param], family)


@pytest.mark.parametrize(("unit", "shift"), [(1e-8, 0), (1, 5e6)])
def test_tiny_units_and_large_offsets(estimate, family, dimension, unit, shift):
    truth = scene(family, 0, 80, 20, noise=0.3, dimension=dimension)
    model = estimate([unit * array + shift for array in truth.data], unit).model
    assert np.abs(model.residuals(*(unit * a + shift for a in truth.exact))).max() < 0.5 * unit


def test_an_exact_majority_in_opencvs_read_only_layout(estimate, family, dimension):
    truth = scene(family, 1, 30, 3, dimension=dimension)
    data = [np.broadcast_to(array[:, None], (33, 1, dimension)) for array in truth.data]
    assert truth.error(estimate(data, 1e-3).model) < 1e-6


def test_a_repeated_point_does_not_outvote_the_model(estimate, family, dimension):
    truth = scene(family, 2, 40, 100, noise=0.3, dimension=dimension)
    truth.data[-1][40:] = 77
    assert truth.error(estimate(truth.data, 1).model) < 1


def test_a_nan_and_too_few_rows_are_refused(estimate, family, dimension):
    data = scene(family, 0, 20, dimension=dimension).data
    with pytest.raises(rl.DegenerateError, match="at least"):
        estimate([array[: checks.sample_size(family, data) - 1] for array in data], 1)
    data[-1][7, 0] = np.nan
    with pytest.raises(ValueError, match=r"(points|dst) .* row 7"):
        estimate(data, 1)
