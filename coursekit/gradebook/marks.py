"""Marks, and how they add up."""

from collections.abc import Iterable
from dataclasses import dataclass

from nbformat import NotebookNode

from coursekit.roles import grade_id, task_of

UNMARKED = "unmarked"


@dataclass(frozen=True)
class Mark:
    """Points earned out of `most`. The score is None while a person has still to mark it."""

    score: float | None
    most: float

    def __str__(self) -> str:
        return UNMARKED if self.score is None else f"{self.score:g}"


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
