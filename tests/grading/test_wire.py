"""A call across the wire behaves like a call in one process, and brings back no code."""

import os
import pickle
from contextlib import contextmanager, suppress
from fractions import Fraction
from threading import Thread

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import robustlib as rl
from coursekit.grading.wire.frames import Lost
from coursekit.grading.wire.ledger import Ledger
from coursekit.grading.wire.peer import Peer
from coursekit.grading.wire.unpacking import Unpacker


@contextmanager
def across(answer):
    """Yield a function that calls `answer` at the student's end of a wire."""
    ends = [
        os.fdopen(end, mode)
        for _ in "ab"
        for end, mode in zip(os.pipe(), ["rb", "wb"], strict=True)
    ]
    student = Peer(ends[0], ends[3], {}, is_examiner=False)
    examiner = Peer(ends[2], ends[1], {}, is_examiner=True)
    handle = student.ledger.lend(answer)

    def serve():
        with suppress(Lost), ends[0], ends[3]:
            student.serve()

    (thread := Thread(target=serve)).start()
    with ends[2]:
        with ends[1]:
            yield lambda *arguments: examiner.call(handle, *arguments)
        thread.join()


KEYS = st.none() | st.booleans() | st.integers() | st.text() | st.binary() | st.fractions()
NUMERIC = arrays.boolean_dtypes() | arrays.integer_dtypes() | arrays.floating_dtypes()
LEAVES = KEYS | st.floats() | st.complex_numbers() | st.sets(st.integers(), max_size=1)
LEAVES |= arrays.arrays(NUMERIC, arrays.array_shapes(min_dims=0, min_side=0))
LEAVES |= NUMERIC.flatmap(arrays.from_dtype)
PLAIN = st.recursive(LEAVES, lambda x: st.lists(x) | st.tuples(x, x) | st.dictionaries(KEYS, x))


@given(PLAIN)
def test_plain_data_arrives_unchanged(value):
    with across(repr) as describe, across(lambda: value) as fetch:
        assert describe(value) == repr(fetch()) == repr(value)


def test_unusual_results_arrive():
    values = 10**5000, Fraction(1, 3), range(3), np.linalg.eigh(np.eye(2)), iter("ab")
    with across(lambda: values) as fetch:
        huge, third, three, result, letters = fetch()
        assert (huge, third, three, list(letters)) == (*values[:3], ["a", "b"])
        assert result.eigenvalues.tolist() == [1, 1]


def test_changes_aliases_and_views_are_visible():
    def answer(array, table):
        array *= 2
        table["rows"].append(3)
        return array, array[::-1], array.copy()

    array, table = np.arange(3), {"rows": [1]}
    with across(answer) as call:
        same, view, copy = call(array, table)
    assert (array.tolist(), view.tolist(), table) == ([0, 2, 4], [4, 2, 0], {"rows": [1, 3]})
    assert same is array and np.shares_memory(view, array) and not np.shares_memory(copy, array)


@given(st.integers(0, 2**64))
def test_a_generator_is_shared_with_callbacks(seed):
    def answer(rng, draw):
        return rng.integers(9, dtype="u4"), draw(), rng.random(), rng.spawn(1)[0].random()

    def trial(call):
        rng = np.random.default_rng(seed)
        return (
            call(rng, lambda: rng.integers(9, dtype="u4")),
            rng.random(),
            rng.spawn(1)[0].random(),
        )

    with across(answer) as call:
        assert trial(call) == trial(answer)


def test_models_and_errors_pass_through_callbacks():
    class Local(Exception):
        pass

    def fit(rows):
        raise rl.DegenerateError("no model") if rows else Local()

    def answer(fit, family, measure):
        with pytest.raises(rl.FitError, match="no model"):
            fit([1])
        assert measure(family.fit([[0, 1], [2, 1]])) == pytest.approx(3)
        fit([])

    with across(answer) as call, pytest.raises(Local):
        call(fit, rl.Line, lambda line: abs(line.residuals([[5, 4]])[0]))


def test_a_tests_object_shows_its_public_side_alone():
    model = type("Model", (), {"__module__": "__main__", "size": 2, "_truth": 7})()
    with across(
        lambda value, name: value._request(value._handle, "__getattr__", [name], {})
    ) as get:
        assert get(model, "size") == 2
        for value, name in (
            (model, "_truth"),
            (lambda: 0, "__globals__"),
            ((x for x in "a"), "gi_frame"),
        ):
            with pytest.raises(AttributeError):
                get(value, name)


@pytest.mark.parametrize(
    "form",
    [
        ["pickle", [0, 99], 0],
        ["array", ["|O8", [1], [0, 8]], True, None],
        ["array", ["<f8", [1], [0, 8]], True, [0, 800, [8]]],
        ["model", "subprocess", "Popen", []],
    ],
)
def test_the_examiner_takes_only_plain_data(form):
    with pytest.raises((ValueError, TypeError)):
        Unpacker(Ledger(True, {}, print), [np.zeros(1)], pickle.dumps(print)).unpack(form)
