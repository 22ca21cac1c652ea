import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import robustlib as rl


def test_the_classic_table():
    assert [rl.required_trials(0.5, size, 0.99) for size in (2, 3, 4, 8)] == [17, 35, 72, 1177]
    assert [rl.required_trials(ratio, 4, 0.99) for ratio in (0.99, 0.7, 0.6)] == [2, 17, 34]
    assert rl.exact_trials(10, 50, 4, 0.99) == 5049


@given(st.floats(0.1, 0.99), st.integers(1, 6), st.floats(0.5, 0.9999))
def test_the_count_is_the_least_that_reaches_the_confidence(ratio, size, confidence):
    trials = rl.required_trials(ratio, size, confidence)
    miss = 1 - ratio**size
    assert 1 - miss**trials >= confidence - 1e-9
    assert 1 - miss ** (trials - 1) < confidence + 1e-9


def test_extreme_ratios():
    assert rl.required_trials(0.002, 12, 0.99) == pytest.approx(np.log(100) / 0.002**12)
    assert rl.required_trials(1, 4, 0.99) == 1
    with pytest.raises(ValueError, match="inlier_ratio"):
        rl.required_trials(0, 4, 0.99)


@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_the_threshold_keeps_the_promised_share(dimensions):
    errors = np.random.default_rng(0).normal(0, 2.5, (100_000, dimensions))
    kept = np.linalg.norm(errors, axis=1) <= rl.noise_threshold(2.5, dimensions, 0.9)
    assert kept.mean() == pytest.approx(0.9, abs=0.005)
