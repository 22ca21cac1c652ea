"""The allow-list: nothing reaches students but what this module writes."""

import json
import re
import shutil
import tomllib
from pathlib import Path
from string import Template

import nbformat
from nbformat import NotebookNode

from coursekit.errors import CourseError
from coursekit.handout.library import Week
from coursekit.handout.units import UNITS, is_homework, listed_units, source_of
from coursekit.homework.build import notebook_path, notebook_texts, write_file
from coursekit.lectures import read_lecture

COPIED = (
    *("coursekit/__init__.py", "coursekit/checker.py"),
    *("LICENSE", "constraints.txt", "environment.yml"),
)
TEMPLATES = Path(__file__).with_name("templates")
# Of the extra `course`, these packages serve only to build, test and grade.
TEACHERS_TOOLS = re.compile(
    r"(robustlib|jupytext|markdown-it-py|mdit-py-plugins|myst-nb|nbgrader|nbval|pytest|rich"
    r"|sphinx[\w-]*|sqlalchemy|typer)(?![\w-])"
)


def write_handout(root: Path, homework: str, into: Path) -> list[str]:
    """Write what students get with a homework to a folder, and return its units."""
    week = Week(root, homework)
    _check_units(week)
    week.refuse_conflicts()
    week.write_library(into)
    lectures = [_built_lecture(root, unit) for unit in week.units if not is_homework(unit)]
    for name in *COPIED, *lectures:
        (into / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(root / name, into / name)
    # Stripped afresh, since a teacher may have tried out answers in the notebooks of assignments/.
    sources = [source_of(root, unit) for unit in week.units if is_homework(unit)]
    for source, (_, stripped) in zip(sources, notebook_texts(sources), strict=True):
        write_file(notebook_path(into, "assignments", source.stem), stripped)
    shutil.copyfile(TEMPLATES / "Makefile", into / "Makefile")
    (into / "pyproject.toml").write_text(_pyproject(root), encoding="utf-8")
    (into / "README.md").write_text(_guide(week), encoding="utf-8")
    return week.units


def _check_units(week: Week) -> None:
    if week.homework not in listed_units(week.root):
        raise CourseError(f"{UNITS} does not list {week.homework}; add it after its lectures")
    for unit in week.units:
        if not (source := source_of(week.root, unit)).is_file():
            raise CourseError(
                f"{UNITS} lists {unit}, but there is no {source.relative_to(week.root)}"
            )


def _built_lecture(root: Path, unit: str) -> str:
    """Return the name of a lecture's notebook, which must hold just what its source does."""
    name = f"notebooks/{unit}.ipynb"
    wanted = _texts(read_lecture(source_of(root, unit)))
    if not (root / name).is_file() or _texts(nbformat.read(root / name, 4)) != wanted:
        raise CourseError(f"{name} does not match its source; run `course build {unit}`")
    return name


def _texts(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.source]


def _pyproject(root: Path) -> str:
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    course = [
        name for name in extras["images"] + extras["course"] if not TEACHERS_TOOLS.match(name)
    ]
    return Template((TEMPLATES / "pyproject.toml.in").read_text(encoding="utf-8")).substitute(
        version=project["version"],
        python=project["requires-python"],
        dependencies=json.dumps(project["dependencies"]),
        course=json.dumps(course, indent=4),
    )


def _guide(week: Week) -> str:
    """Return docs/student.md, with what is new this week under its title."""
    new: list[str] = []
    for unit in week.units[:-1]:
        new = [] if is_homework(unit) else [*new, f"[{unit}](notebooks/{unit}.ipynb)"]
    reading = f"read {', '.join(new)}, then " if new else ""
    task = f"[{week.homework}](assignments/{week.homework}/{week.homework}.ipynb)"
    title, _, rest = (week.root / "docs/student.md").read_text(encoding="utf-8").partition("\n")
    return f"{title}\n\n**This week:** {reading}solve {task}.\n{rest}"
