import numpy as np
import pytest

import robustlib as rl
from tests.library.scenes import FAMILIES, scene


@pytest.mark.parametrize("family", FAMILIES)
def test_the_result_is_the_refit_of_the_best_trial(family):
    truth = scene(family, 0, 100, 50, noise=0.5)
    fit = rl.textbook_ransac(family, *truth.data, threshold=3, trials=60, rng=0, trace=True)
    best = max(fit.trace, key=lambda trial: trial.inliers.sum())
    assert [trial.number for trial in fit.trace] == list(range(1, 61))
    assert best.model == family.fit(*(array[best.sample] for array in truth.data))
    assert fit.model == family.fit(*(array[best.inliers] for array in truth.data))
    assert np.array_equal(fit.inliers, np.abs(fit.model.residuals(*truth.data)) <= 3)
    assert truth.error(fit.model) < 1


def test_a_degenerate_sample_costs_a_trial_and_leaves_no_trace():
    points = [(0, 0)] * 5 + [(1, 1), (2, 2)]
    fit = rl.textbook_ransac(rl.Line, points, threshold=0.1, trials=40, rng=0, trace=True)
    assert 0 < len(fit.trace) < fit.trials == 40
    assert fit.inliers.all()
