"""Everything that decides a homework's marks, as data that can travel to another machine."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from coursekit.contents import files_under
from coursekit.errors import CourseError
from coursekit.grading.settings import Settings
from coursekit.handout.week import Week
from coursekit.homework.notebook import master_notebook
from coursekit.homework.source import find_homework
from coursekit.roles import grade_id, is_answer, role
from coursekit.workspace import COURSEKIT, notebook_path

# All of coursekit that a student's process can read.
STUDENTS_PART = (
    *("__init__.py", "bitmaps.py", "checker.py"),
    *("grading/__init__.py", "grading/student", "grading/wire"),
)


@dataclass(frozen=True)
class Exam:
    """A homework's two notebooks, and the files of the packages that a student may import."""

    name: str
    master: NotebookNode
    release: NotebookNode
    packages: dict[str, bytes]
    settings: Settings

    @cached_property
    def tasks(self) -> list[str]:
        """The names of the functions that students write."""
        return [grade_id(cell) for cell in self.master.cells if role(cell) == "task"]

    @cached_property
    def blanks(self) -> dict[str, NotebookNode]:
        """The cells that have a name, as they were handed out."""
        return {grade_id(cell): cell for cell in self.release.cells if grade_id(cell)}

    @cached_property
    def digest(self) -> str:
        """A hash that changes with anything, but a submission, that could change a mark."""
        grader = [file.read_bytes() for file in files_under(COURSEKIT / "grading")]
        versions = [version(package) for package in ("numpy", "scipy")]
        texts = [self.master, self.release, repr(self.settings), versions]
        parts = [json.dumps(texts).encode(), *self.packages.values(), *grader]
        return sha256(b"\0".join(parts)).hexdigest()


def load_exam(root: Path, homework: str, settings: Settings) -> Exam:
    """Read a homework, "hw06" or "hw06_ransac", from a course."""
    source = find_homework(root, homework)
    paths = [notebook_path(root, folder, source.stem) for folder in ("solutions", "assignments")]
    rebuild = f"run `course build {source.stem}`"
    if not all(path.is_file() for path in paths):
        raise CourseError(f"{source.stem} has not been built; {rebuild}")
    master, release = (nbformat.v4.reads(path.read_text(encoding="utf-8")) for path in paths)
    is_newer = source.stat().st_mtime > paths[0].stat().st_mtime
    if is_newer and _tests(master_notebook(source)) != _tests(master):
        raise CourseError(f"the tests in {source.name} have changed since it was built; {rebuild}")
    exam = Exam(source.stem, master, release, _packages(root, source.stem), settings)
    answers = [grade_id(cell) for cell in master.cells if is_answer(cell)]
    for name in set(answers) - exam.blanks.keys():
        raise CourseError(f"the students' notebook has no cell {name}; {rebuild}")
    return exam


def _tests(master: NotebookNode) -> list[tuple[str, object]]:
    marking = (cell for cell in master.cells if role(cell) in ("test", "given"))
    return [(cell.source, cell.metadata.nbgrader) for cell in marking]


def _packages(root: Path, homework: str) -> dict[str, bytes]:
    with TemporaryDirectory() as name:
        Week(root, homework).write_library(Path(name))
        library = {file.relative_to(name): file.read_bytes() for file in files_under(Path(name))}
    ours = [file for part in STUDENTS_PART for file in files_under(COURSEKIT / part)]
    files = library | {file.relative_to(COURSEKIT.parent): file.read_bytes() for file in ours}
    return {path.as_posix(): content for path, content in files.items()}
