import statistics
import sys
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.checker import MOST_OUTPUT, Checker, CheckFailed, Excerpt

checker = Checker(rules_out=["statistics.median"])


def test_noise_costs_nothing_and_stays_off_stderr(capsys):
    @checker
    def test_noisy():
        warnings.warn("overflow", RuntimeWarning, stacklevel=1)
        print("x" * 10**6, file=sys.stderr)

    out, err = capsys.readouterr()
    assert not err
    assert out.startswith("Warning: overflow") and out.endswith("left out.]\nPassed: noisy.\n")
    assert len(out) < 2 * MOST_OUTPUT


def test_only_the_calls_that_are_ruled_out_fail_and_only_inside_a_test():
    checker(lambda: statistics.mean([1, 2]))
    with pytest.raises(CheckFailed, match=r"calls statistics\.median, so it earns nothing"):
        checker(lambda: statistics.median([1, 2]))
    assert statistics.median([1, 3]) == 2


def test_an_error_in_the_answer_keeps_its_traceback():
    with pytest.raises(ZeroDivisionError):
        checker(lambda: 1 / 0)


@given(st.lists(st.integers(0, MOST_OUTPUT)))
def test_an_excerpt_is_the_start_of_what_was_written(lengths):
    texts = [str(index % 10) * length for index, length in enumerate(lengths)]
    excerpt = Excerpt()
    assert [excerpt.write(text) for text in texts] == lengths
    assert excerpt.getvalue() == "".join(texts)[:MOST_OUTPUT]
