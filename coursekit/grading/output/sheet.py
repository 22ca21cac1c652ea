"""The rows of `grades.csv`."""

import csv
import io

from coursekit.gradebook.marks import Mark, total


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
