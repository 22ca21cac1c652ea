"""Each student's total, from nbgrader's database, which is only read."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from coursekit.errors import CourseError

# One row for each submission and graded cell, whether or not that cell has a grade.
TOTALS = """
WITH cell AS (
    SELECT id, max_score FROM grade_cells UNION ALL SELECT id, max_score FROM task_cells
)
SELECT
    student_id,
    total(coalesce(manual_score, auto_score) + coalesce(extra_credit, 0))
        - coalesce(max(late_submission_penalty), 0),
    total(max_score),
    count(coalesce(manual_score, auto_score)),
    count(*)
FROM assignment
JOIN notebook ON notebook.assignment_id = assignment.id
JOIN base_cell ON base_cell.notebook_id = notebook.id
JOIN cell ON cell.id = base_cell.id
JOIN submitted_assignment AS handed ON handed.assignment_id = assignment.id
LEFT JOIN submitted_notebook AS work
    ON work.assignment_id = handed.id AND work.notebook_id = notebook.id
LEFT JOIN grade ON grade.notebook_id = work.id AND grade.cell_id = cell.id
WHERE assignment.name = ?
GROUP BY student_id
ORDER BY student_id
"""


@dataclass(frozen=True)
class Total:
    """The points so far out of `most`, and how many of the cells have a mark."""

    score: float
    most: float
    marked: int
    cells: int


def read_totals(database: Path, homework: str) -> dict[str, Total]:
    """Add up each student's marks. A manual mark replaces the automatic one of its cell."""
    if not database.is_file():
        raise CourseError(f"there is no {database}; run `course grade` first")
    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)) as db:
            rows = db.execute(TOTALS, [homework]).fetchall()
    except sqlite3.Error as error:
        raise CourseError(f"cannot read {database}: {error}") from None
    if not rows:
        raise CourseError(f"{database} holds no marks for {homework}; run `course grade` first")
    return {student: Total(max(0, score), *rest) for student, score, *rest in rows}
