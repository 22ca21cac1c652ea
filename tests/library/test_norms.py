import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import robustlib as rl


@given(
    st.lists(st.integers(-99, 99), min_size=1, max_size=8),
    st.sampled_from([0, 0.1, 0.5, 1, 2, 2.1, 50, np.inf]),
    st.sampled_from([1, -1e-280, 1e280]),
)
def test_agrees_with_numpy_in_any_units(x, p, unit):
    expected = np.linalg.norm(x, p) * (abs(unit) if p else 1)
    assert rl.norm(np.multiply(x, float(unit)), p) == pytest.approx(expected, rel=1e-11, abs=0)


def test_worked_numbers():
    assert rl.norm([-1, 2], 2.1) == pytest.approx(2.20998, abs=1e-5)
    assert [rl.norm([0, 2, 0, 0, -1, 0], p) for p in (1, 2)] == pytest.approx([3, 2.236068])


def test_extreme_exponents():
    assert rl.norm([3, -4], 1e300) == rl.norm([0, -4], 1e-300) == 4
    assert rl.norm([1, 1], 1e-4) == np.inf
    assert rl.norm([], 3) == 0


@pytest.mark.parametrize(
    ("x", "p", "name"), [([1], -1, "p"), ([1], np.nan, "p"), ([np.nan], 1, "x"), ([[1]], 1, "x")]
)
def test_bad_input_is_named(x, p, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        rl.norm(x, p)


@given(st.lists(st.integers(-(10**6), 10**6), max_size=20))
def test_whole_numbers_lose_nothing_to_rounding(x):
    assert rl.norm(x, 1) == sum(map(abs, x))
    assert [rl.norm(sides) for sides in ([2, 3, 6], [20, 21], [1, 4, 8])] == [7, 29, 9]
