"""Grading the model solution first. If it loses a mark here, so would every right answer."""

from copy import deepcopy

from nbformat import NotebookNode

from coursekit.errors import CourseError
from coursekit.feedback import error_message
from coursekit.grading.exam import Exam
from coursekit.grading.submission.paper import Paper
from coursekit.roles import grade_id, role


def model_paper(exam: Exam) -> Paper:
    """Return the master's given code, solutions and tests."""
    return Paper(NotebookNode(cells=[deepcopy(cell) for cell in exam.master.cells if role(cell)]))


def require_full_marks(paper: Paper) -> None:
    """Refuse to go on unless the model paper, now run, has passed every test."""
    for cell in paper.notebook.cells:
        if role(cell) == "test" and (message := " ".join(error_message(cell).split())):
            raise CourseError(
                f"nothing was graded, since the model solution fails {grade_id(cell)}: {message}"
            )
