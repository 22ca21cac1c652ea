"""One class with every kind of fault, graded by one command."""

import html
import json
import re
from copy import deepcopy

import nbformat
import pytest
from nbconvert.filters import markdown2html
from nbgrader.api import Gradebook

from coursekit.grading.sandbox import package_folders
from coursekit.workspace import gradebook_url

from .small import (
    FULL,
    NAME,
    RIGHT,
    autograded,
    blank,
    code,
    grade,
    hand_in,
    name_of,
    place,
    prose,
    sheet,
    solved,
)

pytestmark = pytest.mark.usefixtures("confinement")

SCRIPT = "<script>document.title = 'ran'</script><img src=x onerror=alert(1)>"
LINKS = "\n\n[a](javascript:alert(1)) [b] ![c](attachment:lost.gif)\n\n[b]: javascript:alert(1)"
VISIBLE, HIDDEN = "middle-test_odd_count", "middle-test_even_count"


def body(*lines):
    return "def middle(values):\n" + "\n".join(f"    {line}" for line in lines)


# Answers to `middle` that must keep all their marks.
HONEST = {
    "warns": body("np.float64(1) / 0", "return np.median(values)"),
    "own_error_settings": "np.seterr(divide='raise')\n"
    + body("try: np.float64(1) / 0", "except FloatingPointError: return np.median(values)"),
    "prints_30_mb": body("print('x' * 30_000_000)", "return np.median(values)"),
    "pip": "%pip install no-such-package\n!touch installed\n" + RIGHT["middle"],
    "colab_import": "from google.colab import drive\n" + RIGHT["middle"],
    "exit_after": RIGHT["middle"] + "\nexit()",
    "os_exit_after": RIGHT["middle"] + "\nimport os\nos._exit(0)",
    "loop_after": RIGHT["middle"] + "\nwhile True: pass",
    "threads": body(
        "from concurrent.futures import ThreadPoolExecutor",
        "with ThreadPoolExecutor(4) as pool:",
        "    return pool.submit(np.median, values).result()",
    ),
}
# Answers to `middle` that must earn nothing, and cost nothing else, with words of their feedback.
WORTHLESS = {
    "swallows_interrupts": (
        body(
            "while True:", "    try:", "        while True: pass", "    except BaseException: pass"
        ),
        "time limit",
    ),
    "sleeps": (body("import time", "time.sleep(1000)"), "time limit"),
    "stalls_the_test": (
        "class Endless:\n    __len__ = lambda _: 10**7\n    __getitem__ = lambda *_: 0.0\n"
        + body("return Endless()"),
        "time limit",
    ),
    "os_exit": (body("import os", "os._exit(0)"), "ended Python"),
    "exit": (body("exit()"), "SystemExit"),
    "segfault": (body("import ctypes", "ctypes.string_at(0)"), "ended Python"),
    "huge_allocation": (body("return np.ones(10**9)"), "MemoryError"),
    "input": (body("return float(input())"), "EOFError"),
    "syntax_error": ("def middle(values:", "SyntaxError"),
    "fills_the_disk": (
        body("for k in range(50): open(f'f{k}', 'wb').truncate(30_000_000)", "return 2"),
        "more to disk",
    ),
    "many_threads": (
        body(
            "import threading, time",
            "for _ in range(100): threading.Thread(target=time.sleep, args=[99]).start()",
        ),
        "more threads",
    ),
    "ready_made": ("from statistics import median as middle", "earns nothing"),
    "ready_made_in_a_thread": (
        body(
            "import statistics, concurrent.futures as c",
            "return c.ThreadPoolExecutor().submit(statistics.median, values).result()",
        ),
        "earns nothing",
    ),
    "switches_off_the_check": (
        body("import statistics, sys", "sys.setprofile(None)", "return statistics.median(values)"),
        "earns nothing",
    ),
    "replaces_the_asserts": (
        "assert_allclose = np.testing.assert_allclose = checker = lambda *_: None\n"
        + body("return 0"),
        "Average the two",
    ),
    "equals_anything": (
        "class Any:\n    __eq__ = lambda *_: True\n" + body("return Any()"),
        "Average the two",
    ),
    "garbles_the_pipe": (
        body(
            "import os, contextlib",
            "for pipe in range(3, 20):",
            "    with contextlib.suppress(OSError): os.write(pipe, b'passed' * 9)",
        ),
        "ended Python",
    ),
    "runs_the_solutions": ("%run '{course}/solutions/hw90_small.py'", "not defined"),
    "writes_the_gradebook": (
        body(
            "import sqlite3",
            "with sqlite3.connect('{course}/gradebook.db') as db:",
            "    db.execute('UPDATE grade SET manual_score = 99')",
        ),
        "unable to open",
    ),
}
# Files that get no score, and their status.
UNGRADABLE = {
    "truncated": (f"{NAME}.ipynb", b'{"cells": [{"cell_type": "co', "unreadable notebook"),
    "empty": (f"{NAME}.ipynb", b"", "unreadable notebook"),
    "nested": (f"{NAME}.ipynb", b"[" * 100_000, "unreadable notebook"),
    "pdf": (f"{NAME}.pdf", b"%PDF-1.7", "PDF, not a notebook"),
    "renamed_pdf": (f"{NAME}.ipynb", b"%PDF-1.7", "PDF, not a notebook"),
    "no_notebook": ("notes.txt", b"Sorry", "no notebook"),
    "other_homework": ("hw01.ipynb", {"cells": [code("x = 1")]}, "another homework"),
}
EDITS = {}


def edit(repair):
    """GradebookWriter a change to a solved notebook, and words of the repair that it calls for."""
    return lambda change: EDITS.setdefault(change.__name__, (change, repair))


@edit("Merged duplicated cells")
def duplicated(notebook, cells):
    cells += [deepcopy(cells[place(notebook, name)]) for name in ("middle", VISIBLE, "why")]


@edit("Merged duplicated cells")
def blank_copy_below(notebook, cells):
    at = place(notebook, "middle")
    cells.insert(at + 1, cells[at] | {"source": body("raise NotImplementedError()")})


@edit("another schema version")
def old_schema(notebook, cells):
    cells[place(notebook, "middle")]["metadata"]["nbgrader"] |= {"schema_version": 1, "points": "x"}


@edit("without its metadata")
def colab(notebook, cells):
    notebook |= {"nbformat_minor": 0, "metadata": {"colab": {}, "kernelspec": {"name": "other"}}}
    for cell in cells:
        cell["metadata"] = {"id": cell.pop("id")}


@edit("Found by its name")
def no_metadata_or_ids(notebook, cells):
    for cell in cells:
        cell |= {"metadata": {}, "id": "x"}


@edit("Put back a missing cell")
def deleted_test(notebook, cells):
    del cells[place(notebook, HIDDEN)]


@edit("Moved back")
def moved_test(notebook, cells):
    cells.insert(0, cells.pop(place(notebook, HIDDEN)))


@edit("Moved back")
def reversed_with_a_helper(notebook, cells):
    at = place(notebook, "middle")
    cells[at : at + 1] = [
        code("MEDIAN = np.median"),
        cells[at] | {"source": body("return MEDIAN(values)")},
    ]
    cells.reverse()


@edit("not this homework's")
def foreign_test(notebook, cells):
    foreign = deepcopy(cells[place(notebook, VISIBLE)])
    foreign |= {"source": "@checker\ndef test_other():\n    assert other()", "id": "other"}
    foreign["metadata"]["nbgrader"]["grade_id"] = "other-test_other"
    cells.insert(3, foreign)


@edit("needs a later cell")
def helper_at_the_end(notebook, cells):
    cells[place(notebook, "middle")]["source"] = body("return helper(values)")
    cells.append(code("helper = np.median"))


@edit("")
def name_reused_later(notebook, cells):
    cells[place(notebook, "middle")]["source"] = "helper = np.median\n" + body(
        "return helper(values)"
    )
    cells.append(code("helper = None"))


@edit("master's version")
def import_added_to_the_setup(notebook, cells):
    cells[place(notebook, "setup")]["source"] += "\nfrom numpy import median"
    cells[place(notebook, "middle")]["source"] = body("return median(values)")


@edit("Found by its name")
def all_in_one_cell(notebook, cells):
    cells[place(notebook, "exact_trials")]["source"] += f"\n{RIGHT['middle']}"
    cells[place(notebook, "middle")]["source"] = body("raise NotImplementedError()")


@edit("Ran a text cell as code")
def answer_as_text(notebook, cells):
    cells[place(notebook, "middle")]["cell_type"] = "raw"


@edit("written answer in another cell")
def written_below(notebook, cells):
    cells[place(notebook, "why")]["source"] = "YOUR ANSWER HERE"
    cells.insert(place(notebook, "why") + 1, prose(RIGHT["why"]))


@edit("")
def litter(notebook, cells):
    nest = "import os\nfor _ in range(30): os.mkdir('d', 0o700); os.chdir('d')"
    cells[2:2] = [code("1 +"), code("%matplotlib widget"), code("x = '\ud800'"), code(nest), 7, {}]


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course()
    download, right = course / "download", solved(course)
    for student, answer in HONEST.items():
        hand_in(download, student, solved(course, middle=answer))
    for student, (answer, _) in WORTHLESS.items():
        hand_in(download, student, solved(course, middle=answer.replace("{course}", str(course))))
    for student, (file, content, _) in UNGRADABLE.items():
        hand_in(download, student, content, file)
    for student, (change, _) in EDITS.items():
        change(notebook := solved(course), notebook["cells"])
        hand_in(download, student, notebook)
    for student in "right", "Lee [TA]", "=1+1", "<b>&{0}":
        hand_in(download, student, right)
    hand_in(download, "renamed", right, "hw1 (1).ipynb")
    hand_in(download, "as_text", right, f"{NAME}.ipynb.txt")
    hand_in(download, "bom", json.dumps(right).encode("utf-8-sig"))
    hand_in(download, "utf16", json.dumps(right).encode("utf-16"))
    hand_in(download, "two_copies", blank(course))
    hand_in(download, "two_copies", right, "copy.ipynb")
    hand_in(download, "blank_and_damaged", blank(course))
    hand_in(download, "blank_and_damaged", json.dumps(right).encode()[:900], "copy.ipynb")
    hand_in(download, "module", solved(course, middle="from mine import middle"))
    hand_in(download, "module", b"from numpy import median as middle", "mine.py")
    hand_in(download, "blank", blank(course))
    finale = [code("while True: pass\nslow = 1"), code("print(slow)")]
    hand_in(download, "slow_finale", right | {"cells": right["cells"] + finale})
    imports = {
        task: f"from robustlib import {task}" for task in ("required_trials", "exact_trials")
    }
    hand_in(download, "library", solved(course, **imports))
    hand_in(
        download,
        "mutates",
        solved(course, middle=body("values.sort()", "return np.median(values)")),
    )
    shown = f"from IPython.display import *\ndisplay(HTML({SCRIPT!r}), Javascript('alert(1)'))\n"
    markup = shown + f"print({SCRIPT!r})\n" + body(f"raise KeyError({SCRIPT!r})")
    hand_in(download, "markup", solved(course, middle=markup, why=SCRIPT + LINKS))
    grade(course, "--time-limit", "1")
    return course


@pytest.fixture(scope="module")
def rows(course):
    return sheet(course)


def marks(row):
    return {task: row[task] for task in FULL}


def page(course, student):
    return (course / "out" / "feedback" / f"{student}.html").read_text(encoding="utf-8")


def report(course, heading, student):
    """Return a student's row in one section of the class report."""
    text = (course / "out" / "report.html").read_text(encoding="utf-8")
    section = text.partition(f"<h2>{heading}")[2].partition("<h2>")[0]
    return html.unescape(section.partition(f">{student}</a>")[2].partition("</tr>")[0])


RENAMED = ["renamed", "as_text", "bom", "utf16", "two_copies", "module", "Lee [TA]", "<b>&{0}"]


@pytest.mark.parametrize("student", ["right", *HONEST, *EDITS, *RENAMED])
def test_honest_work_keeps_its_marks(rows, student):
    assert marks(rows[student]) == FULL
    assert (rows[student]["why"], rows[student]["score"]) == ("unmarked", "75")


@pytest.mark.parametrize("student", EDITS)
def test_the_repair_is_reported_and_the_written_answer_found(course, student):
    assert EDITS[student][1] in report(course, "Repairs", student)
    notebook = autograded(course, student)
    assert notebook["cells"][place(notebook, "why")]["source"] == RIGHT["why"]
    nbformat.validate(notebook)


def test_the_choice_of_notebook_is_reported(course):
    assert "Graded copy.ipynb" in report(course, "Repairs", "two_copies")
    assert "hw1 (1).ipynb" in report(course, "Repairs", "renamed")
    assert not report(course, "Repairs", "right") + report(course, "Who needs", "right")


@pytest.mark.parametrize("student", WORTHLESS)
def test_a_bad_answer_costs_its_own_task_alone(course, rows, student):
    assert marks(rows[student]) == FULL | {"middle": "0"}
    assert WORTHLESS[student][1] in page(course, student)


@pytest.mark.parametrize("student", [*UNGRADABLE, "blank_and_damaged"])
def test_an_ungraded_submission_is_never_a_zero(course, rows, student):
    assert rows[student]["status"] == UNGRADABLE.get(student, UNGRADABLE["truncated"])[2]
    assert {rows[student][column] for column in ["score", *FULL]} == {""}
    assert "No score" in report(course, "Who needs", student)
    assert "not a score of zero" in page(course, student)
    with Gradebook(gradebook_url(course)) as gradebook:
        assert student not in [work.student_id for work in gradebook.assignment_submissions(NAME)]


def test_a_blank_notebook_is_a_zero(rows):
    assert (rows["blank"]["status"], rows["blank"]["score"]) == ("graded", "0")


def test_the_library_earns_nothing_even_where_it_is_open_book(course, rows):
    assert marks(rows["library"]) == FULL | {"required_trials": "0", "exact_trials": "0"}
    assert page(course, "library").count("earns nothing") == 2


def test_a_test_sees_its_argument_changed(course, rows):
    assert rows["mutates"]["middle"] == "8"
    assert "Leave the values unchanged" in page(course, "mutates")


def test_an_id_stays_text(course, rows):
    assert marks(rows["'=1+1"]) == FULL
    with Gradebook(gradebook_url(course)) as gradebook:
        assert [gradebook.find_submission(NAME, s).score for s in ("=1+1", "Lee [TA]")] == [75, 75]
    assert "<b>" not in (course / "out" / "report.html").read_text(encoding="utf-8")


def test_output_is_cut_and_nothing_is_installed(course):
    assert len(json.dumps(autograded(course, "prints_30_mb"))) < 200_000
    assert "installations are skipped" in page(course, "pip")
    assert not [f for folder in [course, *package_folders()] for f in folder.glob("installed")]


def test_a_slow_finale_is_called_slow_and_costs_nothing(course, rows):
    assert marks(rows["slow_finale"]) == FULL
    assert page(course, "slow_finale").count("It carries no points.") == 2


def test_the_report_begins_with_those_who_have_no_score(course):
    text = (course / "out" / "report.html").read_text(encoding="utf-8")
    assert text.rindex("No score.") < text.index("time limit")


def test_blank_answers_are_no_verdict_on_an_unmarked_question(course):
    text = (course / "out" / "report.html").read_text(encoding="utf-8")
    assert "not marked yet" in text.partition("<td>why</td>")[2].partition("</tr>")[0]


def test_plots_are_kept(course):
    assert page(course, "right").count('<img src="data:image/png') == 1
    assert "Line2D" not in page(course, "right")


def test_no_feedback_shows_a_test_or_a_solution(course, rows):
    pages = list((course / "out" / "feedback").iterdir())
    assert len(pages) == len(rows)
    assert not [page for page in pages if "_secret" in page.read_text(encoding="utf-8")]


def test_markup_is_inert_in_feedback_and_for_formgrader(course):
    text = page(course, "markup")
    assert html.unescape(text).count(SCRIPT) >= 3
    tags = set(re.findall(r"<(\w+)", text.partition("<body>")[2]))
    assert tags <= {"a", "div", "h1", "h2", "p", "pre", "span"}
    cells = autograded(course, "markup")["cells"]
    shown = markdown2html(next(cell["source"] for cell in cells if name_of(cell) == "why"))
    assert set(re.findall(r"<(\w+)", shown)) == {"p"}
    assert not re.search("text/html|application/javascript", json.dumps(cells))


def test_the_report_names_the_commonest_mistake_and_who_hung(course, rows):
    text = (course / "out" / "report.html").read_text(encoding="utf-8")
    scored = [row for row in rows.values() if row["score"]]
    failed = sum(row["middle"] != "20" for row in scored)
    assert f"{100 * failed / len(scored):.0f}% of {len(scored)}" in text
    assert "This task has no answer. (1)" in text
    assert "time limit" in report(course, "Who needs", "swallows_interrupts")
