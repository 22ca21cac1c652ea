"""Reading a notebook that `course build` wrote, and that may have been damaged since."""

from pathlib import Path

from nbformat import NotebookNode, v4

from coursekit.errors import CourseError
from coursekit.files import read_text


def read_built(path: Path) -> NotebookNode:
    """Return a lecture's or a homework's notebook."""
    try:
        notebook: NotebookNode = v4.reads(read_text(path))
    except (FileNotFoundError, ValueError, AttributeError):
        raise out_of_date(path, "is missing or damaged") from None
    return notebook


def out_of_date(path: Path, fault: str = "does not match its source") -> CourseError:
    """Return the refusal to use a notebook until it is built again."""
    return CourseError(f"{path.name} {fault}; run `course build {path.stem}`")
