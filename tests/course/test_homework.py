"""Tests of the tests: each homework is marked in this process, with its sample answers."""

from functools import cache
from pathlib import Path

import nbformat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbgrader import utils

import robustlib as rl
from coursekit.homework.answers import sample_answers
from coursekit.homework.notebook import master_notebook
from coursekit.homework.source import homework_sources, read_cells
from coursekit.roles import grade_id
from coursekit.workspace import notebook_path

ROOT = Path(__file__).parents[2]
SOURCES = homework_sources(ROOT)
TASKS = [
    pytest.param(source, cell.label, id=f"{source.stem}-{cell.label}")
    for source in SOURCES
    for cell in read_cells(source)
    if cell.role == "task"
]
MISTAKES = [
    pytest.param(source, task, mistake, id=f"{source.stem}-{task}-{mistake.name}")
    for source in SOURCES
    for task, answers in sample_answers(source).items()
    for mistake in answers.wrong
]
master = cache(master_notebook)


def released(source):
    return nbformat.read(notebook_path(ROOT, "assignments", source.stem), 4)


def code_of(notebook, task):
    return next(cell.source for cell in notebook.cells if grade_id(cell) == task)


def with_answer(source, code):
    """Return the variables of a notebook that holds the given cells and one answer alone."""
    variables = {"__name__": "__main__"}
    for cell in master(source).cells:
        if utils.is_locked(cell) and not utils.is_grade(cell):
            exec(cell.source, variables)
    exec(code, variables)
    return variables


def solved(source, task):
    """Return the variables of a notebook that holds one task's model solution."""
    return with_answer(source, code_of(master(source), task))


def mark(source, task, code):
    """Return the message of each of a task's tests, which is None for a pass."""
    variables, messages = with_answer(source, code), []
    for cell in master(source).cells:
        if grade_id(cell).startswith(f"{task}-"):
            try:
                exec(cell.source, variables)
                messages.append(None)
            except Exception as error:
                messages.append(str(error))
    return messages


def samples(source, task):
    answers = sample_answers(source)
    assert task in answers, f"Add [{task}] to solutions/{source.stem}.answers.toml."
    return answers[task]


@pytest.mark.parametrize(("source", "task"), TASKS)
def test_right_answers_get_full_marks(source, task):
    for code in code_of(master(source), task), samples(source, task).right:
        assert set(mark(source, task, code)) == {None}


@pytest.mark.parametrize(("source", "task"), TASKS)
def test_no_answer_gets_no_marks(source, task):
    assert set(mark(source, task, code_of(released(source), task))) == {"This task has no answer."}
    assert all(mark(source, task, f"def {task}(*arguments): pass"))


@pytest.mark.parametrize(("source", "task"), TASKS)
def test_each_task_has_three_mistakes_and_a_ready_made_answer(source, task):
    worthless = [mistake.worthless for mistake in samples(source, task).wrong]
    assert worthless.count(False) >= 3 and any(worthless)


@pytest.mark.parametrize(("source", "task", "mistake"), MISTAKES)
def test_a_wrong_answer_loses_marks_and_is_told_why(source, task, mistake):
    told = [mistake.message in (message or "") for message in mark(source, task, mistake.code)]
    assert all(told) if mistake.worthless else any(told)


def lines_of(*texts):
    """Return the lines that are long enough to tell something."""
    return {line.strip() for text in texts for line in text.splitlines() if len(line.strip()) > 20}


def secret_lines(source, open_book=True):
    """Return the telling lines of each answer and hidden test, less those that are given anyway.

    A solution may nest a helper that students also get, as a given cell or as a task's docstring.
    """
    public, secrets = [], {}
    for cell, built in zip(read_cells(source), master(source).cells, strict=True):
        if cell.role == "task":
            head, _, solution = built.source.partition("# BEGIN SOLUTION")
            public.append(head)
            if open_book or not cell.open_book:
                secrets[grade_id(built)] = solution
        elif cell.role == "written" or cell.label == "hidden":
            secrets[grade_id(built)] = cell.text
        else:
            public.append(cell.text)
    given = "\n".join(public)
    return {
        name: {line for line in lines_of(text) if line not in given}
        for name, text in secrets.items()
    }


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_the_assignment_holds_no_secret(source):
    handed_out = "\n".join(cell.source for cell in released(source).cells)
    lines = set().union(*secret_lines(source).values())
    assert len(lines) > 50
    assert not [line for line in lines if line in handed_out]


@given(seed=st.integers(0, 10**6), degrees=st.floats(0, 180))
def test_the_mirror_task_agrees_with_the_library_on_a_plain_class(seed, degrees):
    from scipy.optimize import least_squares

    source = ROOT / "solutions" / "hw06_ransac.py"
    homework = with_answer(source, code_of(master(source), "find_mirror"))

    class Mirror:
        """Fitted by a general optimiser, so that it owes nothing to the task's formula."""

        sample_size = 1

        def __init__(self, angle, offset):
            self.line = np.array([np.cos(angle), np.sin(angle)]), offset

        @classmethod
        def fit(cls, src, dst, weights=None):
            root = np.ones(len(src)) if weights is None else np.sqrt(weights)
            step, middle = (dst - src)[root.argmax()], (dst + src)[root.argmax()] / 2
            start = np.arctan2(step[1], step[0]), -step @ middle / np.hypot(*step)
            if len(src) == 1:
                return cls(*start)
            best = least_squares(lambda x: (root * cls(*x).errors(src, dst).T).ravel(), start)
            return cls(*best.x)

        def errors(self, src, dst):
            return homework["reflect"](src, *self.line) - dst

        def residuals(self, src, dst):
            return np.linalg.norm(self.errors(src, dst), axis=1)

    rng = np.random.default_rng(seed)
    src, dst, _ = homework["mirror_matches"](degrees, 30, 30, 0.1, rng)
    normal, offset, inliers = homework["find_mirror"](src, dst, 3.0, 100, rng)
    fit = rl.ransac(Mirror, src, dst, threshold=3.0, rng=rng)
    assert np.array_equal(inliers, fit.inliers)
    ours, theirs = (homework["reflect"](src, *line) for line in [(normal, offset), fit.model.line])
    np.testing.assert_allclose(ours, theirs, atol=0.01)
