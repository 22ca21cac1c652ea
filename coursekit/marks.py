"""Marks by task, read from nbgrader's gradebook and written as a sheet."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.api import SubmittedNotebook

UNMARKED = "unmarked"


@dataclass(frozen=True)
class Mark:
    """Points earned out of `most`. The score is None while a person has still to mark it."""

    score: float | None
    most: float

    def __str__(self) -> str:
        return UNMARKED if self.score is None else f"{self.score:g}"


def grade_id(cell: NotebookNode) -> str:
    """Return a cell's name in the gradebook, or "" if it has none."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def cell_marks(submission: SubmittedNotebook) -> dict[str, Mark]:
    """Return the mark of each graded cell."""
    marks = {}
    for grade in submission.grades:
        is_marked = grade.auto_score is not None or grade.manual_score is not None
        marks[grade.name] = Mark(grade.score if is_marked else None, grade.max_score)
    return marks


def task_marks(marks: dict[str, Mark], notebook: NotebookNode) -> dict[str, Mark]:
    """Add up the cells of each task, in the order of the notebook."""
    tasks: dict[str, list[Mark]] = {}
    for name in [*map(grade_id, notebook.cells), *marks]:
        if name in marks:
            tasks.setdefault(name.partition("-")[0], [])
    for name, mark in marks.items():
        tasks[name.partition("-")[0]].append(mark)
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


def write_sheet(path: Path, rows: list[dict[str, str]]) -> None:
    """Write rows to a new CSV file."""
    with path.open("x", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
