"""The page that a student gets back: their work, marks and messages, and nothing of the tests.

It is built from what may be shown, not by cutting from the graded notebook. Whatever came from the
student is escaped text or a bitmap, and the page loads nothing.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from nbconvert.exporters import Exporter
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Gradebook, SubmittedNotebook

from coursekit.checker import CheckFailed, title
from coursekit.marks import Mark, cell_marks, grade_id, task_marks, total

MOST_MESSAGE, MOST_OUTPUT = 400, 5000  # characters
EMBEDDED_BITMAP = re.compile(r"data:image/(?:png|jpeg);base64,[A-Za-z0-9+/=]+")  # in figures.show
TEMPLATES = Environment(
    loader=PackageLoader("coursekit"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


@dataclass
class Block:
    """What the page shows of one cell."""

    kind: str  # heading, test, written, code or given
    name: str
    text: str = ""
    message: str = ""
    outputs: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)


def feedback_page(notebook: NotebookNode, submission: SubmittedNotebook) -> str:
    """Return the HTML for an autograded notebook and its entry in the gradebook."""
    marks = cell_marks(submission)
    penalty = submission.late_submission_penalty or 0
    overall = total(marks.values())
    return TEMPLATES.get_template("feedback.html.j2").render(
        homework=submission.name,
        student=submission.student.id,
        overall=Mark(max((overall.score or 0) - penalty, 0), overall.most),
        penalty=penalty,
        marks=marks,
        tasks=task_marks(marks, notebook),
        comments={comment.name: comment.comment for comment in submission.comments},
        blocks=[block for cell in notebook.cells if (block := _block(cell, marks))],
    )


def _block(cell: NotebookNode, marks: dict[str, Mark]) -> Block | None:
    name = grade_id(cell)
    if cell.cell_type != "code":
        if name in marks:
            return Block("written", name, cell.source)
        is_heading = cell.source.startswith("## ")
        return Block("heading", name, cell.source[3:].partition("\n")[0]) if is_heading else None
    errors = [output for output in cell.outputs if output.output_type == "error"]
    message = _message(errors[0]) if errors else ""
    if name in marks:  # what an answer prints in a test would give away the test's input
        return Block("test", name, title(name.partition("-")[2]), message)
    is_given = utils.is_locked(cell)
    block = Block("given" if is_given else "code", name, "" if is_given else cell.source, message)
    for output in cell.outputs:
        data = output.get("data", {})
        if kind := next((kind for kind in ("image/png", "image/jpeg") if kind in data), None):
            block.images.append(f"data:{kind};base64,{data[kind]}")
        elif embedded := EMBEDDED_BITMAP.findall(data.get("text/html", "")):
            block.images += embedded
        elif text := output.get("text", data.get("text/plain")):
            block.outputs.append(strip_ansi(text)[:MOST_OUTPUT])
    return block


def _message(error: NotebookNode) -> str:
    """Describe an error without its traceback, which quotes the tests and the library."""
    if error.ename == "NotImplementedError":
        return "A task that this cell needs has no answer."
    if error.ename in ("KeyboardInterrupt", "CellTimeoutError"):
        return "This ran past the time limit. Look for a loop that never ends."
    prefix = "" if error.ename == CheckFailed.__name__ else f"{error.ename}: "
    return str(strip_ansi(prefix + error.evalue))[:MOST_MESSAGE]


class FeedbackExporter(Exporter):
    """Makes `nbgrader generate_feedback` write `feedback_page`."""

    def _file_extension_default(self) -> str:
        return ".html"

    def from_notebook_node(  # type: ignore[override]
        self, nb: NotebookNode, resources: Any = None, **_: Any
    ) -> tuple[str, Any]:
        """Return the page, and the resources that say whose it is."""
        where = resources["nbgrader"]
        with Gradebook(where["db_url"]) as gradebook:
            submission = gradebook.find_submission_notebook(
                where["notebook"], where["assignment"], where["student"]
            )
            return feedback_page(nb, submission), self._init_resources(resources)
