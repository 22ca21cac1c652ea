"""Whole runs: beside stock nbgrader, again after changes, after a kill, and on a cluster."""

import ast
import json
import os
import shutil
import signal
import subprocess
import sys
from collections import Counter
from contextlib import closing, contextmanager
from copy import deepcopy
from functools import partial
from unittest.mock import patch

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat import NotebookNode, from_dict, v4
from nbgrader.api import Gradebook

from coursekit.errors import CourseError
from coursekit.gradebook.writing import GradebookWriter
from coursekit.grading.batch import grade_class
from coursekit.grading.exam import load_exam
from coursekit.grading.output.names import file_names
from coursekit.grading.output.results import TaskSummary
from coursekit.grading.running.pool import Pool
from coursekit.grading.running.watchdog import SIGN
from coursekit.grading.settings import Settings
from coursekit.grading.submission.paper import Paper, prepare
from coursekit.roles import role
from coursekit.stock import nbgrader, scratch_course
from coursekit.workspace import gradebook_url, notebook_path

from .small import (
    NAME,
    RIGHT,
    autograded,
    blank,
    command,
    hand_in,
    is_running,
    place,
    sheet,
    solved,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("confinement")

SLIP = "def middle(values):\n    return sorted(values)[len(values) // 2]"


def scores(course):
    return {student: row["score"] for student, row in sheet(course).items()}


def cell_marks(course):
    with Gradebook(gradebook_url(course)) as gradebook:
        notebooks = gradebook.notebook_submissions(NAME, NAME)
        grades = [
            (n.student.id, g.name, g.auto_score, g.needs_manual_grade)
            for n in notebooks
            for g in n.grades
        ]
        comments = [(n.student.id, c.name, c.comment) for n in notebooks for c in n.comments]
        return set(grades + comments)


def regrade(course):
    """Grade in this process, and return the results and how many papers had to be run."""
    exam, places = load_exam(course, NAME, Settings()), (course / "download", course / "out")
    with patch.object(Pool, "run", autospec=True, side_effect=Pool.run) as run:
        results = grade_class(course, exam, *places, lambda *_: None, jobs=1)
    return results, max(run.call_count - 1, 0)  # the first is the model solution


def mark_by_hand(course, student):
    with Gradebook(gradebook_url(course)) as gradebook:
        written = gradebook.find_grade("why", NAME, NAME, student)
        written.manual_score, written.needs_manual_grade = 20, False
        gradebook.find_comment("why", NAME, NAME, student).manual_comment = "Well argued."
        gradebook.db.commit()


@pytest.fixture(scope="module")
def graded(new_course):
    course = new_course()
    hand_in(course / "download", "ann", solved(course))
    hand_in(course / "download", "bob", solved(course, middle=SLIP, best_draw=None, why=None))
    regrade(course)
    return course


@pytest.fixture
def course(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def test_the_marks_are_stock_nbgraders_cell_for_cell(graded):
    with scratch_course(graded) as stock:
        shutil.copytree(graded / "solutions" / NAME, stock / "solutions" / NAME)
        for student in "ann", "bob":
            shutil.copytree(graded / "download" / student, stock / "submitted" / student / NAME)
        nbgrader(stock, "generate_assignment", NAME)
        nbgrader(stock, "autograde", NAME)
        assert cell_marks(graded) == cell_marks(stock)
        pictures = [json.dumps(autograded(c, "ann")).count("image/png") for c in (graded, stock)]
        assert pictures == [1, 1]
    assert scores(graded) == {"ann": "75", "bob": "33"}


def test_a_second_run_takes_in_manual_marks_and_runs_nothing(course):
    mark_by_hand(course, "ann")
    assert regrade(course)[1] == 0
    assert (sheet(course)["ann"]["status"], scores(course)["ann"]) == ("graded", "95")
    assert "Well argued." in (course / "out" / "feedback" / "ann.html").read_text(encoding="utf-8")


def test_a_repair_that_the_whole_class_needs_is_reported_once(course):
    outdated = solved(course, **{"middle-test_odd_count": "# an earlier edition"})
    for student in "cy", "di", "ed", "flo", "gus":
        hand_in(course / "download", student, outdated)
    hand_in(course / "download", "hal", outdated, "renamed.ipynb")
    results, _ = regrade(course)
    assert results.repairs == {"hal": [f"Graded renamed.ipynb as {NAME}.ipynb."]}
    report = (course / "out" / "report.html").read_text(encoding="utf-8")
    assert report.count("middle-test_odd_count") == report.count("For 6 students: Used the") == 1


def change_master(course, source):
    """Move two points from a hidden test to a new one, and rename the visible one."""
    path = notebook_path(course, "solutions", NAME)
    master = json.loads(path.read_bytes())
    hidden = master["cells"][at := place(master, "middle-test_even_count")]
    hidden["metadata"]["nbgrader"]["points"] = 10
    master["cells"][at - 1]["metadata"]["nbgrader"]["grade_id"] = "middle-test_renamed"
    settings = hidden["metadata"]["nbgrader"] | {"grade_id": "middle-test_new", "points": 2}
    master["cells"].insert(at, hidden | {"source": source, "metadata": {"nbgrader": settings}})
    path.write_text(json.dumps(master))


def test_a_new_test_regrades_and_keeps_manual_marks(course):
    mark_by_hand(course, "ann")
    change_master(course, "assert middle(np.array([5.0])) == 5")
    results, papers = regrade(course)
    assert (papers, scores(course)) == (2, {"ann": "95", "bob": "35"})
    assert not results.concerns
    marks = cell_marks(course)
    assert {("ann", "why", "Well argued."), ("bob", "middle-test_new", 2, False)} <= marks
    assert not [mark for mark in marks if mark[1] == "middle-test_odd_count"]


def test_a_test_that_the_solution_fails_changes_nothing(course):
    before = cell_marks(course), sheet(course)
    change_master(course, "assert middle(np.array([5.0])) == 6, 'A typing slip.'")
    with pytest.raises(CourseError, match=r"model solution fails middle-test_new.*A typing slip"):
        regrade(course)
    assert (cell_marks(course), sheet(course)) == before


def test_a_source_that_is_ahead_of_its_notebook_is_refused(course):
    source = course / "solutions" / f"{NAME}.py"
    source.write_text(source.read_text().replace("== 17", "== 18"))
    with pytest.raises(CourseError, match="course build"):
        regrade(course)


def test_a_damaged_resubmission_has_no_score_and_loses_no_manual_mark(course):
    mark_by_hand(course, "ann")
    hand_in(course / "download", "ann", b"{")
    shutil.rmtree(course / "download" / "bob")
    regrade(course)
    assert scores(course) == {"ann": ""}
    assert {mark[0] for mark in cell_marks(course)} == {"bob"}
    assert [page.name for page in (course / "out" / "feedback").iterdir()] == ["ann.html"]
    assert "not regraded: bob" in (course / "out" / "report.html").read_text(encoding="utf-8")

    hand_in(course / "download", "ann", solved(course, why="Another answer."))
    results, _ = regrade(course)
    assert scores(course) == {"ann": "95"}
    assert results.concerns == {"ann": ["why has changed since it was marked by hand."]}
    assert {("ann", "why", None, True), ("ann", "why", "Well argued.")} <= cell_marks(course)


def test_a_killed_run_leaves_nothing_stale_or_running_and_resumes(course):
    hand_in(course / "download", "abe", blank(course))
    slow = f"import time\ntime.sleep(2)\n{RIGHT['middle']}"
    hand_in(course / "download", "bob", solved(course, middle=slow))
    with subprocess.Popen(command("--jobs", "1"), cwd=course, stderr=subprocess.DEVNULL) as run:
        wait_until(notebook_path(course / "autograded", "abe", NAME).exists)
        descendants = psutil.Process(run.pid).children(recursive=True)
        run.kill()
    wait_until(lambda: not any(is_running(process.pid) for process in descendants))
    assert len(descendants) >= 2 and not (course / "out" / "grades.csv").exists()
    assert {mark[2] for mark in cell_marks(course) if mark[0] == "bob" and len(mark) == 4} == {None}
    assert regrade(course)[1] == 1
    assert scores(course) == {"abe": "0", "ann": "75", "bob": "75"}


def test_ctrl_c_says_so_and_loses_no_mark(course):
    slow = f"import time\ntime.sleep(1)\n{RIGHT['middle']}"
    hand_in(course / "download", "bob", solved(course, middle=slow))
    mark_by_hand(course, "bob")
    regrade(course)
    before, first = cell_marks(course), course / "out" / "feedback" / "ann.html"
    first.unlink()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it off
    streams = dict(stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    again = command("--force", "--jobs", "1")
    with subprocess.Popen(again, cwd=course, start_new_session=True, **streams) as run:
        wait_until(first.exists)
        descendants = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, signal.SIGINT)
        (said,) = run.communicate()[0].splitlines()
    assert run.returncode == 130
    assert said.startswith("course: interrupted") and "run the same command" in said
    wait_until(lambda: not any(is_running(process.pid) for process in descendants))
    assert cell_marks(course) == before
    assert (regrade(course)[1], scores(course)) == (0, {"ann": "75", "bob": "95"})


def test_the_tests_use_the_library_and_checker_of_the_course(course):
    with (course / "coursekit" / "checker.py").open("a") as checker:
        checker.write("EVEN = np.array([7.0, 1, 5, 3])\n")
    library = course / "robustlib" / "__init__.py"
    original = library.read_text(encoding="utf-8")
    test = "from coursekit.checker import EVEN\nassert abs(middle(EVEN) - 4) <= rl.TOLERANCE"
    change_master(course, test)
    for tolerance, score in (0, "33"), (1, "35"):
        library.write_text(f"{original}TOLERANCE = {tolerance}\n", encoding="utf-8")
        regrade(course)
        assert scores(course) == {"ann": "75", "bob": score}


def test_an_edit_to_a_withheld_function_regrades(course):
    before = load_exam(course, NAME, Settings())
    module = course / "robustlib" / "consensus" / "planning.py"
    lines = module.read_text(encoding="utf-8").splitlines()
    functions = (node for node in ast.parse("\n".join(lines)).body if hasattr(node, "name"))
    lines[next(f.end_lineno for f in functions if f.name == "exact_trials") - 1] += " + 1"
    module.write_text("\n".join([*lines, ""]), encoding="utf-8")
    after = load_exam(course, NAME, Settings())
    assert after.students_files == before.students_files and after.digest != before.digest


def test_a_damaged_gradebook_is_named_and_left_alone(course):
    (course / "gradebook.db").write_text("These are not marks.")
    with pytest.raises(CourseError, match=r"gradebook.db: file is not a database"):
        regrade(course)
    assert (course / "gradebook.db").read_text() == "These are not marks."
    assert scores(course) == {"ann": "75", "bob": "33"}


def test_a_students_share_of_the_gradebook_does_not_grow_with_the_class(course):
    notebook, work = from_dict(autograded(course, "ann")), []
    with closing(GradebookWriter(course, NAME)) as gradebook:
        exam = load_exam(course, NAME, Settings())
        gradebook.record_master(exam.master, exam.blanks)
        database = gradebook.book.db.connection().connection.driver_connection
        for student in map(str, range(100)):
            database.set_progress_handler(partial((steps := []).append, 1), 1)
            gradebook.save(student, notebook)
            gradebook.manual_entries(student)
            gradebook.record(student)
            work.append(len(steps))
    assert 0 < work[-1] < 1.1 * work[1]


def test_nobody_elses_files_are_overwritten(course):
    shutil.rmtree(course / "out" / ".grading")
    with pytest.raises(CourseError, match=r"grades.csv exists already"):
        regrade(course)


def test_waiting_for_a_busy_processor_is_not_charged(course):
    exam = load_exam(course, NAME, Settings(time_limit=0.6))
    work = "import time\nend = time.process_time() + 0.3\nwhile time.process_time() < end: pass"
    cell = v4.new_code_cell(f"import time\nstart = time.time()\n{work}\nprint(time.time() - start)")
    with closing(Pool(exam, [])) as pool:
        pool.run(Paper(NotebookNode(cells=[v4.new_code_cell("")])))
        with sharing_one_core(psutil.Process(pool.examiners[0].process.pid).children(), rivals=4):
            pool.run(Paper(NotebookNode(cells=[cell])))
    assert float(cell.outputs[0].text) > 0.6


SLOW_TO_COMPILE = """import numba.extending, time
def slow(): ...
numba.extending.overload(slow)(lambda: time.sleep(1.5) or (lambda: 42))
print(numba.njit(lambda: slow())())"""


@pytest.mark.parametrize("kind", ["task", "test"])  # which run in different processes
def test_compiling_is_not_charged(course, kind):
    exam = load_exam(course, NAME, Settings(time_limit=1))
    cell = deepcopy(next(cell for cell in exam.master.cells if role(cell) == kind))
    cell.source = SLOW_TO_COMPILE
    endless = v4.new_code_cell("import numba\nnumba.njit(lambda: 1)()\nwhile True: pass")
    with closing(Pool(exam, [])) as pool:
        pool.run(Paper(NotebookNode(cells=[cell, endless])))
    assert cell.outputs[0].get("text") == "42\n"
    assert endless.outputs[0].ename == "Limit"


def test_a_pretence_of_compiling_buys_little_time(course, monkeypatch):
    monkeypatch.setattr("coursekit.grading.running.pool.COMPILE_SECONDS", 0.5)
    cell = v4.new_code_cell(f"import os, time\nos.mkdir({SIGN!r})\ntime.sleep(20)")
    with closing(Pool(load_exam(course, NAME, Settings(time_limit=0.5)), [])) as pool:
        pool.run(Paper(NotebookNode(cells=[cell])))
    assert cell.outputs[0].ename == "Limit"


@contextmanager
def sharing_one_core(processes, rivals):
    spin = [sys.executable, "-S", "-c", "while True: pass"]
    busy = [psutil.Popen(spin, start_new_session=True) for _ in range(rivals)]
    try:
        for process in processes + busy:
            process.cpu_affinity([min(os.sched_getaffinity(0))])
        yield
    finally:
        for process in busy:
            process.kill()
            process.wait()


def test_without_fork_or_confinement_the_marks_are_the_same(course):
    exam = load_exam(course, NAME, Settings(confined=False, forks=False))
    crash = "def best_draw(*_):\n    __import__('os')._exit(0)"
    hand_in(course / "download", "ann", solved(course, best_draw=crash))
    with closing(Pool(exam, [])) as pool:
        paper = pool.run(prepare(list((course / "download" / "ann").iterdir()), exam))
    text = json.dumps(paper.notebook)
    assert (text.count("Passed: "), text.count('"ename": "Crash"'), text.count("image/png")) == (
        4,
        1,
        1,
    )


def test_a_cluster_gives_the_same_marks_though_a_worker_is_killed(course):
    distributed = pytest.importorskip("distributed")
    before = cell_marks(course)
    slow = f"import time\nopen('started', 'w').close()\ntime.sleep(1.5)\n{RIGHT['middle']}"
    hand_in(course / "download", "ann", solved(course, middle=slow))
    options = dict(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1")
    scratch = course.parent / "dask"
    with distributed.LocalCluster(**options, local_directory=scratch) as cluster:
        grading = command("--force", "--scheduler", cluster.scheduler_address)
        with subprocess.Popen(grading, cwd=course) as run:
            marker = "**/work/started"
            wait_until(lambda: any(scratch.glob(marker)) or run.poll() is not None)
            (started,) = scratch.glob(marker)
            (busy,) = [w for w in cluster.workers.values() if started.is_relative_to(w.worker_dir)]
            os.kill(busy.pid, signal.SIGKILL)
    assert run.returncode == 0
    assert cell_marks(course) == before


def test_file_names_are_safe_and_distinct():
    students = ["a/b", "a_b", "..", "", "ann", "ANN", "NUL", "é", "e\u0301", "x" * 300, "x" * 301]
    names = list(file_names(students).values())
    assert len({name.casefold() for name in names}) == len(students)
    assert all("/" not in name and name[0] != "." and len(name) < 200 for name in names)


@given(st.permutations("aabbc"))
def test_the_commonest_mistake_does_not_depend_on_the_order_of_grading(messages):
    assert TaskSummary(mistakes=Counter(messages)).commonest_mistake() == [("a", 2)]
