"""What a cell of a homework notebook is, by its nbgrader metadata."""

from nbformat import NotebookNode


def grade_id(cell: NotebookNode) -> str:
    """Return a cell's name in the gradebook, or "" if it has none."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def task_of(name: str) -> str:
    """Return the task or question to which a named cell belongs.

    >>> task_of("median-test_ignores_an_outlier")
    'median'
    """
    return name.partition("-")[0]


def function_of(name: str) -> str:
    """Return the function that a test's cell defines, or "" for any other cell.

    >>> function_of("median-test_ignores_an_outlier")
    'test_ignores_an_outlier'
    """
    return name.partition("-")[2]


def role(cell: NotebookNode) -> str:
    """Return "task", "written", "test" or "given", or "" for a cell that has no name."""
    settings = cell.metadata.get("nbgrader", {})
    if settings.get("solution"):
        return "written" if settings.get("grade") else "task"
    return "test" if settings.get("grade") else "given" if grade_id(cell) else ""


def is_answer(cell: NotebookNode) -> bool:
    """Tell whether a cell is the student's to fill in."""
    return role(cell) in ("task", "written")
