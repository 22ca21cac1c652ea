"""The page that a student gets back: their work, marks and messages, and nothing of the tests.

It is built from what may be shown, not by cutting from the graded notebook. Whatever came from the
student is escaped text or a bitmap, and the page loads nothing.
"""

from dataclasses import dataclass, field
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from nbconvert.exporters import Exporter
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.api import Gradebook

from coursekit.bitmaps import bitmaps_in
from coursekit.checker import CheckFailed, title
from coursekit.gradebook.marks import Mark, task_marks, total
from coursekit.gradebook.records import Record, read_record
from coursekit.roles import function_of, grade_id

TIME = "This ran past the time limit. Look for a loop that never ends."
MOST_MESSAGE, MOST_OUTPUT = 400, 5000  # characters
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


def feedback_page(notebook: NotebookNode, record: Record) -> str:
    """Return the HTML for an autograded notebook and its entry in the gradebook."""
    overall = total(record.marks.values())
    return TEMPLATES.get_template("feedback.html.j2").render(
        vars(record),
        overall=Mark(max((overall.score or 0) - record.penalty, 0), overall.most),
        tasks=task_marks(record.marks, notebook),
        blocks=[block for cell in notebook.cells if (block := _block(cell, record.marks))],
    )


def _block(cell: NotebookNode, marks: dict[str, Mark]) -> Block | None:
    name = grade_id(cell)
    if cell.cell_type != "code":
        if name in marks:
            typed = cell.metadata.get("typed", cell.source)  # before its tags were broken
            pictures = map(_data_urls, cell.get("attachments", {}).values())
            return Block("written", name, typed, images=[url for urls in pictures for url in urls])
        is_heading = cell.source.startswith("## ")
        return Block("heading", name, cell.source[3:].partition("\n")[0]) if is_heading else None
    message = error_message(cell)
    if name in marks:  # what an answer prints in a test would give away the test's input
        return Block("test", name, title(function_of(name)), message)
    is_given = utils.is_locked(cell)
    block = Block("given" if is_given else "code", name, "" if is_given else cell.source, message)
    for output in cell.outputs:
        data = output.get("data", {})
        if images := _data_urls(data):
            block.images += images
        elif text := output.get("text", data.get("text/plain")):
            block.outputs.append(strip_ansi(text)[:MOST_OUTPUT])
    return block


def _data_urls(forms: dict[str, str]) -> list[str]:
    return [f"data:{kind};base64,{data}" for kind, data in bitmaps_in(forms)]


def error_message(cell: NotebookNode) -> str:
    """Describe a cell's error, if any, without the traceback, which quotes tests and solutions."""
    error = next((output for output in cell.outputs if output.output_type == "error"), None)
    if error is None:
        return ""
    if error.ename == "NotImplementedError":
        return "A task that this cell needs has no answer."
    if error.ename in ("KeyboardInterrupt", "CellTimeoutError"):
        return TIME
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
            record = read_record(gradebook, where["assignment"], where["student"])
        return feedback_page(nb, record), self._init_resources(resources)
