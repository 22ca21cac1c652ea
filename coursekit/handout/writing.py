"""The allow-list: nothing reaches students but what this module writes."""

import json
import re
import shutil
import tomllib
from io import BytesIO
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
from nbformat import NotebookNode

from coursekit.built import out_of_date, read_built
from coursekit.contents import files_under
from coursekit.errors import CourseError
from coursekit.files import read_text, refuse_to_overwrite, write_whole
from coursekit.handout.week import Week
from coursekit.homework.build import notebook_texts
from coursekit.homework.trial import require_solvable
from coursekit.lectures import read_lecture
from coursekit.roles import role
from coursekit.units import UNITS, is_homework, listed_units, require_source, source_of
from coursekit.workspace import notebook_path

COPIED = (
    *("coursekit/__init__.py", "coursekit/checker.py"),
    *("LICENSE", "constraints.txt", "environment.yml"),
)
TEMPLATES = Path(__file__).with_name("templates")
# Of the extra `course`, these packages serve only to build, test and grade.
TEACHERS_TOOLS = re.compile(
    r"(robustlib|hypothesis|jupytext|markdown-it-py|mdit-py-plugins|myst-nb|nbgrader|nbval|pytest"
    r"|alembic|rich|sphinx[\w-]*|sqlalchemy|typer)(?![\w-])"
)


def write_handout(root: Path, homework: str, out: Path) -> list[str]:
    """Write what students get with a homework as a new zip, and return its units."""
    refuse_to_overwrite(out.parent, [out.name])
    week, content = Week(root, homework), BytesIO()
    with TemporaryDirectory(prefix="course-") as folder:
        _lay_out(week, Path(folder))
        with ZipFile(content, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in files_under(Path(folder)):
                archive.write(file, file.relative_to(folder))
    write_whole(out, content.getvalue())
    return week.units


def _lay_out(week: Week, into: Path) -> None:
    root = week.root
    _check_units(week)
    week.refuse_conflicts()
    week.write_library(into)
    lectures = [_built_lecture(root, unit) for unit in week.units if not is_homework(unit)]
    require_solvable(source_of(root, week.homework))
    for name in *COPIED, *lectures:
        (into / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(root / name, into / name)
    # Stripped afresh, since a teacher may have tried out answers in the notebooks of assignments/.
    sources = [source_of(root, unit) for unit in week.units if is_homework(unit)]
    for source, (_, stripped) in zip(sources, notebook_texts(sources), strict=True):
        write_whole(notebook_path(into, "assignments", source.stem), _running_on(stripped))
    write_whole(into / "Makefile", _makefile(week))
    write_whole(into / "pyproject.toml", _pyproject(root))
    write_whole(into / "README.md", _guide(week))


def _check_units(week: Week) -> None:
    if week.homework not in listed_units(week.root):
        raise CourseError(f"{UNITS} does not list {week.homework}; add it after its lectures")
    for unit in week.units:
        require_source(week.root, unit)


def _built_lecture(root: Path, unit: str) -> str:
    """Return the name of a lecture's notebook, which must hold just what its source does."""
    name = f"notebooks/{unit}.ipynb"
    if _texts(read_built(root / name)) != _texts(read_lecture(source_of(root, unit))):
        raise out_of_date(root / name)
    return name


def _texts(notebook: NotebookNode) -> list[str]:
    return [cell.source for cell in notebook.cells if cell.source]


def _running_on(assignment: str) -> str:
    """Tag the checks, so that JupyterLab's "Run All Cells" goes on past one that fails."""
    notebook = nbformat.reads(assignment, 4)
    for cell in notebook.cells:
        if role(cell) == "test":
            cell.metadata.tags = ["raises-exception"]
    return f"{nbformat.writes(notebook)}\n"


def _pyproject(root: Path) -> str:
    project = tomllib.loads(read_text(root / "pyproject.toml"))["project"]
    extras = project["optional-dependencies"]
    course = [
        name for name in extras["images"] + extras["course"] if not TEACHERS_TOOLS.match(name)
    ]
    return Template(read_text(TEMPLATES / "pyproject.toml.in")).substitute(
        version=project["version"],
        python=project["requires-python"],
        dependencies=json.dumps(project["dependencies"]),
        course=json.dumps(course, indent=4),
    )


def _new_notebooks(week: Week) -> list[str]:
    """Return the paths of the lectures since the previous homework, and then of this homework."""
    lectures: list[str] = []
    for unit in week.units[:-1]:
        lectures = [] if is_homework(unit) else [*lectures, f"notebooks/{unit}.ipynb"]
    return [*lectures, notebook_path(Path(), "assignments", week.homework).as_posix()]


def _makefile(week: Week) -> str:
    template = Template(read_text(TEMPLATES / "Makefile.in"))
    return template.safe_substitute(start=_new_notebooks(week)[0])  # make's own `$` stay


def _guide(week: Week) -> str:
    """Return docs/student.md, with what is new this week under its title."""
    *lectures, task = (f"[{Path(path).stem}]({path})" for path in _new_notebooks(week))
    reading = f"read {', '.join(lectures)}, then " if lectures else ""
    title, _, rest = read_text(week.root / "docs/student.md").partition("\n")
    return f"{title}\n\n**This week:** {reading}solve {task}.\n{rest}"
