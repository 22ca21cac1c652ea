"""Each week's handout, unpacked away from the course and used as a student would."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from coursekit.handout.week import Week
from coursekit.homework.answers import fill_in, sample_answers
from coursekit.lectures import lecture_sources
from coursekit.roles import grade_id
from coursekit.units import is_homework, listed_units, source_of
from coursekit.workspace import notebook_path
from tests.course.test_homework import ROOT, SOURCES, lines_of, master, secret_lines

UNITS = listed_units(ROOT)
# The course is installed by a .pth file, which -S leaves unread: so only the handout is found.
RUN_CELLS = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
import coursekit, robustlib

assert all(package.__file__.startswith(sys.argv[1]) for package in (coursekit, robustlib))
shell = InteractiveShell.instance()
for name in sys.argv[2:]:
    shell.reset()
    for cell in json.load(open(name, encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            shell.run_cell("".join(cell["source"])).raise_error()
"""


@pytest.fixture(scope="module", params=list(filter(is_homework, UNITS)))
def week(request, tmp_path_factory, python):
    """Return a homework's name, and the folder that its handout unpacks to."""
    folder = tmp_path_factory.mktemp("week").resolve()
    python(ROOT, "-m", "coursekit", "handout", request.param, "--out", folder / "week.zip")
    with ZipFile(folder / "week.zip") as archive:
        archive.extractall(folder / "my course")
    return request.param, folder / "my course"


def so_far(homework):
    return UNITS[: UNITS.index(homework) + 1]


def this_weeks_lectures(homework):
    lectures = []
    for unit in so_far(homework)[:-1]:
        lectures = [] if is_homework(unit) else [*lectures, unit]
    return lectures


def text_of(file):
    if file.suffix != ".ipynb":
        return file.read_text(encoding="utf-8", errors="replace")
    cells = nbformat.read(file, 4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    shown = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
    return "\n".join([cell.source for cell in cells] + shown)


def lend_compiled_kernels(folder):
    """numba trusts its cache while a source keeps its size and date."""
    for source in (ROOT / "robustlib").rglob("*.py"):
        copy = folder / source.relative_to(ROOT)
        if copy.exists() and copy.read_bytes() == source.read_bytes():
            shutil.copystat(source, copy)
    for compiled in (ROOT / "robustlib").rglob("__pycache__/*.nb[ic]"):
        (copy := folder / compiled.relative_to(ROOT)).parent.mkdir(exist_ok=True)
        shutil.copy(compiled, copy)


def test_it_holds_the_units_so_far_and_no_more(week, snapshot):
    homework, folder = week
    names = {name for name in snapshot(folder) if not name.startswith("robustlib/")}
    assert names == {
        *("README.md", "LICENSE", "Makefile", "pyproject.toml", "constraints.txt"),
        *("environment.yml", "coursekit/__init__.py", "coursekit/checker.py"),
        *(
            f"assignments/{u}/{u}.ipynb" if is_homework(u) else f"notebooks/{u}.ipynb"
            for u in so_far(homework)
        ),
    }
    guide = (folder / "README.md").read_text(encoding="utf-8")
    assert all(f"{unit}.ipynb)" in guide for unit in [homework, *this_weeks_lectures(homework)])
    first = [*this_weeks_lectures(homework), homework][0]
    start = (folder / "Makefile").read_text().partition("default_url=/lab/tree/")[2].split()[0]
    assert (folder / start).is_file() and Path(start).stem == first
    project = tomllib.loads((folder / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packages = " ".join(project["optional-dependencies"]["course"])
    assert "opencv" in packages and "jupyterlab" in packages and "nbgrader" not in packages


def test_a_failed_check_does_not_stop_the_cells_below(week):
    homework, folder = week
    for cell in nbformat.read(notebook_path(folder, "assignments", homework), 4).cells:
        assert ("raises-exception" in cell.metadata.get("tags", [])) == ("-test_" in grade_id(cell))


def test_it_holds_no_withheld_solution_and_no_hidden_test(week, snapshot):
    homework, folder = week
    files = {name: lines_of(text_of(folder / name)) for name in snapshot(folder)}
    # Library tasks of past weeks are the only withheld lines that a handout may hold.
    withheld = Week(ROOT, homework).withheld
    past = {t.rpartition(".")[2] for t, owner in withheld.items() if owner in so_far(homework)[:-1]}
    # A line that is also in the course's other code, or in a statement, is no secret by itself.
    elsewhere = [text_of(path) for path in ROOT.glob("assignments/*/*.ipynb")]
    elsewhere += [text_of(path) for path in lecture_sources(ROOT)]
    for path in ROOT.glob("robustlib/**/*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        lines = path.read_text(encoding="utf-8").splitlines()
        for node in ast.parse("\n".join(lines)).body:
            if f"{module}.{getattr(node, 'name', '')}" not in withheld:
                elsewhere += lines[node.lineno - 1 : node.end_lineno]
    public = lines_of(*elsewhere)
    for source in SOURCES:
        secrets, everything = secret_lines(source, open_book=False), secret_lines(source)
        taught = set().union(*(everything[cell] for cell in everything.keys() - secrets.keys()))
        for cell in secrets.keys() - past:
            secret = secrets[cell] - taught
            for name, lines in files.items():
                assert not secret & (lines - public), f"{name} leaks {cell} of {source.stem}"
                assert len(secret & lines) <= len(secret) / 2, f"{cell} can be copied from {name}"


def test_its_lectures_run_and_its_homework_can_be_solved(week, tmp_path):
    homework, handout = week
    folder = Path(shutil.copytree(handout, tmp_path / "course"))
    lend_compiled_kernels(folder)
    source, path = source_of(ROOT, homework), notebook_path(folder, "assignments", homework)
    tests = {grade_id(c): c.source for c in master(source).cells if "-test_" in grade_id(c)}
    answers = {task: answers.right for task, answers in sample_answers(source).items()}
    nbformat.write(fill_in(nbformat.read(path, 4), answers | tests), path)
    lectures = [f"{lecture}.ipynb" for lecture in this_weeks_lectures(homework)]
    packages = [str(folder), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]

    done = subprocess.run(
        [sys.executable, "-S", "-c", RUN_CELLS, folder, *lectures, path],
        cwd=folder / "notebooks",
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join(packages), "IPYTHONDIR": str(tmp_path), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )

    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    assert done.stdout.count("Passed: ") >= len(tests) > 0
