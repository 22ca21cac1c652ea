"""Marks by task, read from nbgrader's gradebook and written as a sheet."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from nbformat import NotebookNode

if TYPE_CHECKING:
    from nbgrader.api import Gradebook

UNMARKED = "unmarked"
# CROSS JOIN fixes the order of the search, so that each step of it can use an index.
SUBMISSION = """
SELECT work.id, work.notebook_id, work.late_submission_penalty FROM assignment
CROSS JOIN notebook ON notebook.assignment_id = assignment.id AND notebook.name = :homework
CROSS JOIN submitted_assignment AS handed ON handed.assignment_id = assignment.id
CROSS JOIN submitted_notebook AS work
    ON work.notebook_id = notebook.id AND work.assignment_id = handed.id
WHERE assignment.name = :homework AND handed.student_id = :student
"""
MARKS = """
SELECT name, coalesce(manual_score, auto_score) + coalesce(extra_credit, 0), max_score
FROM base_cell CROSS JOIN grade_cells ON grade_cells.id = base_cell.id
CROSS JOIN grade ON grade.cell_id = base_cell.id AND grade.notebook_id = :key
WHERE base_cell.notebook_id = :notebook
"""
COMMENTS = """
SELECT name, coalesce(manual_comment, auto_comment)
FROM base_cell CROSS JOIN comment ON comment.cell_id = base_cell.id AND comment.notebook_id = :key
WHERE base_cell.notebook_id = :notebook
"""


@dataclass(frozen=True)
class Mark:
    """Points earned out of `most`. The score is None while a person has still to mark it."""

    score: float | None
    most: float

    def __str__(self) -> str:
        return UNMARKED if self.score is None else f"{self.score:g}"


@dataclass(frozen=True)
class Record:
    """One student's entry in the gradebook. Marks and comments are by the name of their cell."""

    homework: str
    student: str
    marks: dict[str, Mark]
    comments: dict[str, str | None]
    penalty: float


def grade_id(cell: NotebookNode) -> str:
    """Return a cell's name in the gradebook, or "" if it has none."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def task_of(name: str) -> str:
    """Return the task or question to which a named cell belongs.

    >>> task_of("median-test_ignores_an_outlier")
    'median'
    """
    return name.partition("-")[0]


def role(cell: NotebookNode) -> str:
    """Return "task", "written", "test" or "given", or "" for a cell that has no name."""
    settings = cell.metadata.get("nbgrader", {})
    if settings.get("solution"):
        return "written" if settings.get("grade") else "task"
    return "test" if settings.get("grade") else "given" if grade_id(cell) else ""


def submission_key(gradebook: "Gradebook", homework: str, student: str) -> str | None:
    """Return the id of a student's notebook in the gradebook, if they have one."""
    rows = _query(gradebook, SUBMISSION, homework=homework, student=student)
    return rows[0].id if rows else None


def read_record(gradebook: "Gradebook", homework: str, student: str) -> Record:
    """Read one student's marks and comments, in a time that does not grow with the class."""
    (submission,) = _query(gradebook, SUBMISSION, homework=homework, student=student)
    where = {"key": submission.id, "notebook": submission.notebook_id}
    marks = {name: Mark(score, most) for name, score, most in _query(gradebook, MARKS, **where)}
    comments = dict(map(tuple, _query(gradebook, COMMENTS, **where)))
    return Record(homework, student, marks, comments, submission.late_submission_penalty or 0)


def _query(gradebook: "Gradebook", statement: str, **values: str) -> list[Any]:
    return list(gradebook.db.connection().exec_driver_sql(statement, values))


def task_marks(marks: dict[str, Mark], notebook: NotebookNode) -> dict[str, Mark]:
    """Add up the cells of each task, in the order of the notebook."""
    tasks: dict[str, list[Mark]] = {}
    for name in [*map(grade_id, notebook.cells), *marks]:
        if name in marks:
            tasks.setdefault(task_of(name), [])
    for name, mark in marks.items():
        tasks[task_of(name)].append(mark)
    return {
        task: Mark(None, total(cells).most) if any(c.score is None for c in cells) else total(cells)
        for task, cells in tasks.items()
    }


def total(marks: Iterable[Mark]) -> Mark:
    """Add up what has been marked so far.

    >>> total([Mark(3, 4), Mark(None, 6)])
    Mark(score=3, most=10)
    """
    marks = list(marks)
    return Mark(sum(mark.score or 0 for mark in marks), sum(mark.most for mark in marks))


def sheet_row(student: str, tasks: dict[str, Mark]) -> dict[str, str]:
    """Return a student's row of `grades.csv`."""
    is_complete = all(mark.score is not None for mark in tasks.values())
    overall = total(tasks.values())
    return {
        "student": student,
        "status": "graded" if is_complete else "needs marking",
        "score": str(overall),
        "max_score": f"{overall.most:g}",
    } | {task: str(mark) for task, mark in tasks.items()}


def sheet_text(rows: list[dict[str, str]]) -> str:
    """Return rows as CSV. An id that a spreadsheet would take for a formula is marked as text.

    >>> sheet_text([{"student": "=1+1", "score": "-2"}]).split()
    ['student,score', "'=1+1,-2"]
    """
    file = io.StringIO()
    writer = csv.DictWriter(file, list(rows[0]))
    writer.writeheader()
    for row in rows:
        is_formula = row["student"].lstrip().startswith(("=", "+", "-", "@"))
        writer.writerow(row | {"student": "'" * is_formula + row["student"]})
    return file.getvalue()
