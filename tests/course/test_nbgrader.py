"""Stock nbgrader with the committed settings, in the order in which an instructor runs it."""

import csv
import html
import re

import nbformat
import pytest
from nbgrader.api import Gradebook

from coursekit.files import write_whole
from coursekit.homework.answers import fill_in, sample_answers
from coursekit.homework.source import read_cells
from coursekit.workspace import gradebook_url, lay_out, notebook_path

NAME = "hw06_ransac"
SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=alert(1)>"
NOISY = """
import logging, os
from IPython.display import HTML, Javascript, display
logging.basicConfig()
display(HTML({script!r}), Javascript("alert(1)"))
quiet = noise_threshold

def noise_threshold(*arguments):
    logging.warning("on stderr")
    os.write(2, b"below Python")
    print("called with", arguments)
    return quiet(*arguments)
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory, python):
    """A course in which one awkward student has been graded, and marked by hand in part."""
    course = tmp_path_factory.mktemp("graded")
    lay_out(course)
    (course / "solutions" / NAME / "key.py").write_text("answers")
    python(course, "-m", "nbgrader", "generate_assignment", NAME)

    samples = sample_answers(course / "solutions" / f"{NAME}.py")
    answers = {task: sample.right for task, sample in samples.items()}
    answers["noise_threshold"] += NOISY.format(script=SCRIPT)
    answers["exact_trials"] = "from robustlib import exact_trials\nexact_trials(1, 2, 3, 4)"
    answers["adaptive_consensus"] = f"def adaptive_consensus(*_): raise KeyError({SCRIPT!r})"
    answers["formula_promise"] = answers["mirror_derivation"] = SCRIPT
    notebook = fill_in(nbformat.read(notebook_path(course, "assignments", NAME), 4), answers)
    write_whole(notebook_path(course / "submitted", "awkward", NAME), nbformat.writes(notebook))
    python(course, "-m", "nbgrader", "autograde", NAME)

    with Gradebook(gradebook_url(course)) as gradebook:
        gradebook.find_grade("formula_promise", NAME, NAME, "awkward").manual_score = 5
        gradebook.find_comment("formula_promise", NAME, NAME, "awkward").manual_comment = "Why?"
        gradebook.db.commit()
    python(course, "-m", "nbgrader", "generate_feedback", NAME)
    return course


@pytest.fixture(scope="module")
def page(graded):
    return (graded / "feedback" / "awkward" / NAME / f"{NAME}.html").read_text(encoding="utf-8")


def test_the_release_is_the_committed_notebook_alone(graded, course, snapshot):
    assert snapshot(graded / "assignments") == snapshot(course / "assignments")


def test_validate_passes_the_solution_and_fails_the_blank(graded, python):
    notebooks = [notebook_path(graded, folder, NAME) for folder in ("solutions", "assignments")]
    report = python(graded, "-m", "nbgrader", "validate", *notebooks).stdout
    assert report.startswith("Success!")
    assert "VALIDATION FAILED ON 8 CELL(S)" in report  # six visible checks, two written answers


def test_noise_keeps_its_marks_and_the_library_earns_none(graded, python):
    python(graded, "-m", "nbgrader", "export")
    (row,) = csv.DictReader((graded / "grades.csv").read_text().splitlines())
    assert (row["student_id"], row["score"]) == ("awkward", f"{8 + 10 + 15 + 22 + 5:.1f}")


def test_feedback_shows_marks_and_messages(page):
    for text in "60 / 100 so far", "not marked yet", "Why?", "earns nothing", "KeyError":
        assert text in page


def test_feedback_shows_no_test_solution_or_traceback(graded, page):
    text = html.unescape(page)
    cells = read_cells(graded / "solutions" / f"{NAME}.py")
    secrets = [cell.text for cell in cells if cell.role in ("test", "written")]
    secrets.append((graded / "robustlib" / "consensus" / "planning.py").read_text("utf-8"))
    lines = [line.strip() for secret in secrets for line in secret.splitlines()]
    assert not [line for line in lines if len(line) > 25 and line in text]
    assert "called with (0.003" not in text  # a hidden test's input


def test_a_students_markup_stays_text(page):
    assert html.unescape(page).count(SCRIPT) >= 2
    body = re.sub(r'<img src="data:[\w/;,+=]+" alt="[\w ]+">', "", page.partition("<body>")[2])
    tags = set(re.findall(r"<(\w+)", body))
    assert tags <= {"a", "div", "h1", "h2", "p", "pre", "span"}
