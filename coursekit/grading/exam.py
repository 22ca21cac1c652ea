"""Everything that decides a homework's marks, as data that can travel to another machine."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from coursekit.built import out_of_date, read_built
from coursekit.contents import course_files
from coursekit.grading.settings import Settings
from coursekit.handout.week import Week
from coursekit.homework.notebook import master_notebook
from coursekit.homework.source import find_homework
from coursekit.roles import grade_id, is_answer, role
from coursekit.workspace import COURSEKIT, notebook_path

# All of coursekit that a student's process can read.
STUDENTS_PART = (
    *("coursekit/__init__.py", "coursekit/bitmaps.py", "coursekit/checker.py"),
    *("coursekit/grading/__init__.py", "coursekit/grading/student/", "coursekit/grading/wire/"),
)
# What a homework imports. As in a handout, it comes from the course, whatever is installed.
COURSES_OWN = ("robustlib", "coursekit/checker.py")


@dataclass(frozen=True)
class Exam:
    """A homework's two notebooks, and the files of the packages that each process imports."""

    name: str
    master: NotebookNode
    release: NotebookNode
    students_files: dict[str, bytes]
    examiners_files: dict[str, bytes]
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
        versions = [version(package) for package in ("numpy", "scipy")]
        texts = [self.master, self.release, repr(self.settings), versions]
        files = [*self.students_files.values(), *self.examiners_files.values()]
        return sha256(b"\0".join([json.dumps(texts).encode(), *files])).hexdigest()


def load_exam(root: Path, homework: str, settings: Settings) -> Exam:
    """Read a homework, "hw06" or "hw06_ransac", from a course."""
    source = find_homework(root, homework)
    paths = [notebook_path(root, folder, source.stem) for folder in ("solutions", "assignments")]
    master, release = map(read_built, paths)
    is_newer = source.stat().st_mtime > paths[0].stat().st_mtime
    if is_newer and _tests(master_notebook(source)) != _tests(master):
        raise out_of_date(paths[0], f"has other tests than {source.name}")
    exam = Exam(source.stem, master, release, *_packages(root, source.stem), settings)
    answers = [grade_id(cell) for cell in master.cells if is_answer(cell)]
    for name in set(answers) - exam.blanks.keys():
        raise out_of_date(paths[1], f"has no cell {name} in assignments/")
    return exam


def _tests(master: NotebookNode) -> list[tuple[str, object]]:
    marking = (cell for cell in master.cells if role(cell) in ("test", "given"))
    return [(cell.source, cell.metadata.nbgrader) for cell in marking]


def _packages(root: Path, homework: str) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Return the students' files and the examiner's, both made of this course's own library."""
    examiners = course_files(COURSEKIT.parent, ("coursekit",)) | course_files(root, COURSES_OWN)
    with TemporaryDirectory() as name:
        Week(root, homework).write_library(Path(name))
        students = course_files(Path(name), ("robustlib",))
        students |= {
            file: path for file, path in examiners.items() if file.startswith(STUDENTS_PART)
        }
        return _contents(students), _contents(examiners)


def _contents(files: dict[str, Path]) -> dict[str, bytes]:
    return {name: path.read_bytes() for name, path in files.items()}
