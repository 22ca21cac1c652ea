"""What a homework's tests run on, alike on a student's laptop and under the grader."""

import io
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from numbers import Integral
from traceback import walk_stack
from types import FrameType
from typing import Any

import numpy as np

MOST_OUTPUT = 2000  # characters that one test shows of what an answer prints


class CheckFailed(AssertionError):
    """A test's verdict on an answer, written for the student."""

    def _render_traceback_(self) -> list[str]:
        """Have IPython show the message alone."""
        return [f"Not yet: {self}"]


class RuledOut(AssertionError):
    """An answer has called a ready-made function."""


class Checker:
    """A decorator that runs a test at once, and says how it went.

    A test is a function so that its variables cannot replace a student's. An answer's warnings and
    printing cost nothing. A call to a function whose dotted name starts with one of `rules_out`
    fails the test, however that function was imported or wrapped. A rule such as
    "statistics.mean in middle" names one function in full, and holds only inside that task.

    >>> checker = Checker(rules_out=["statistics.median"])
    >>> @checker
    ... def test_sorts_a_list():
    ...     assert sorted([2, 1]) == [1, 2], "The smallest comes first."
    Passed: sorts a list.
    """

    def __init__(self, rules_out: Sequence[str]) -> None:
        self.rules_out = tuple(rules_out)
        self.watch: Callable[[tuple[str, ...]], AbstractContextManager[None]] = refusing_calls

    def __call__(self, test: Callable[[], None]) -> None:
        try:
            with _harmless_output(), self.watch(self.rules_out):
                test()
        except NotImplementedError:
            raise CheckFailed("This task has no answer.") from None
        except AssertionError as error:
            raise CheckFailed(str(error) or "An `assert` in your own code failed.") from None
        print(f"Passed: {title(test.__name__)}.")


def title(test_name: str) -> str:
    """Put the name of a test function into words.

    >>> title("test_rounds_up")
    'rounds up'
    """
    return test_name.removeprefix("test_").replace("_", " ")


def assert_integer(value: object, meaning: str) -> None:
    """Require a Python or NumPy integer."""
    assert isinstance(value, Integral), (
        f"Return {meaning} as an int, not as {type(value).__name__}."
    )


def assert_mask(value: object, length: int) -> None:
    """Require a boolean array of shape (length,)."""
    wanted = f"Return the inliers as a boolean array of shape ({length},)"
    assert isinstance(value, np.ndarray), f"{wanted}, not as {type(value).__name__}."
    assert (value.dtype, value.shape) == (bool, (length,)), (
        f"{wanted}, not as {value.dtype} of shape {value.shape}."
    )


def assert_tuple(value: object, *names: str) -> None:
    """Require one value for each name."""
    assert isinstance(value, tuple | list) and len(value) == len(names), (
        f"Return {len(names)} values: {', '.join(names)}."
    )


class Excerpt(io.StringIO):
    """Keeps the start of what is written to it."""

    def write(self, text: str) -> int:
        super().write(text[: MOST_OUTPUT - self.tell()])
        return len(text)


@contextmanager
def _harmless_output() -> Iterator[None]:
    """Show all output on stdout, since nbgrader fails a cell that writes to stderr."""
    excerpt = Excerpt()
    try:
        with redirect_stdout(excerpt), redirect_stderr(excerpt), warnings.catch_warnings():
            warnings.simplefilter("default")
            warnings.showwarning = lambda message, *_, **__: print(f"Warning: {message}")
            yield
    finally:
        if excerpt.tell():
            cut = "\n[The rest of the output is left out.]" * (excerpt.tell() == MOST_OUTPUT)
            print(excerpt.getvalue().rstrip() + cut)


@contextmanager
def refusing_calls(rules: tuple[str, ...]) -> Iterator[None]:
    """Watch every call, and fail at the first one that is ruled out."""
    prefixes = tuple(rule for rule in rules if " in " not in rule)
    in_task = dict(rule.split(" in ") for rule in rules if " in " in rule)
    compiled = {prefix.rpartition(".")[2] for prefix in prefixes}  # these may not know their module
    refusals = []

    def watch(frame: FrameType, event: str, callee: Any) -> None:
        if event == "call":
            name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
            ruled_out = name.startswith(prefixes) and frame.f_code.co_name != "<module>"
            if name in in_task:
                ruled_out = any(f.f_code.co_name == in_task[name] for f, _ in walk_stack(frame))
        else:
            ruled_out = event == "c_call" and (name := callee.__name__) in compiled
        if ruled_out:
            message = f"Your answer calls {name}, so it earns nothing. Write the steps yourself."
            refusals.append(RuledOut(message))
            raise refusals[0]

    previous, previous_in_threads = sys.getprofile(), threading.getprofile()
    threading.setprofile(watch)
    sys.setprofile(watch)
    try:
        yield
        if sys.getprofile() is not watch:
            refusals.append(RuledOut("Your answer switches this check off, so it earns nothing."))
    finally:
        sys.setprofile(previous)
        threading.setprofile(previous_in_threads)
        if refusals:  # even if the answer caught it
            raise refusals[0]
