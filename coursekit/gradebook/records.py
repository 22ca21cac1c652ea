"""Reading one student's marks and comments."""

from dataclasses import dataclass
from typing import Any

from nbgrader.api import Gradebook

from coursekit.gradebook.marks import Mark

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
class Record:
    """One student's entry in the gradebook. Marks and comments are by the name of their cell."""

    homework: str
    student: str
    marks: dict[str, Mark]
    comments: dict[str, str | None]
    penalty: float


def submission_key(gradebook: Gradebook, homework: str, student: str) -> str | None:
    """Return the id of a student's notebook in the gradebook, if they have one."""
    rows = _query(gradebook, SUBMISSION, homework=homework, student=student)
    return rows[0].id if rows else None


def read_record(gradebook: Gradebook, homework: str, student: str) -> Record:
    """Read one student's marks and comments, in a time that does not grow with the class."""
    (submission,) = _query(gradebook, SUBMISSION, homework=homework, student=student)
    where = {"key": submission.id, "notebook": submission.notebook_id}
    marks = {name: Mark(score, most) for name, score, most in _query(gradebook, MARKS, **where)}
    comments = dict(map(tuple, _query(gradebook, COMMENTS, **where)))
    return Record(homework, student, marks, comments, submission.late_submission_penalty or 0)


def _query(gradebook: Gradebook, statement: str, **values: str) -> list[Any]:
    return list(gradebook.db.connection().exec_driver_sql(statement, values))
