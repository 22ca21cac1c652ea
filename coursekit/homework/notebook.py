"""The master notebook: a homework's cells with nbgrader's metadata and markers."""

from hashlib import sha256
from pathlib import Path

from nbformat import NotebookNode, v4

from coursekit.checker import title
from coursekit.homework.rules import Part, graded_parts
from coursekit.homework.source import Cell, read_cells
from coursekit.homework.tasks import task_code

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def master_notebook(source: Path) -> NotebookNode:
    """Return the notebook for a source in `solutions/`. A test's id is `<task>-<function>`."""
    cells = read_cells(source)
    parts = graded_parts(f"solutions/{source.name}", cells)
    texts = {cell: cell.text for cell in cells}
    names = {cell: cell.label for cell in cells}
    for part in parts:
        above = cells[: cells.index(part.cell)]
        headings = [cell for cell in above if cell.kind == "markdown" and cell.text[:3] == "## "]
        if not headings or texts[headings[-1]] != headings[-1].text:
            raise part.cell.error("a task or question needs a `## ` heading of its own above it")
        texts[headings[-1]] = _with_points(headings[-1].text, part)
        if part.cell.role == "task":
            texts[part.cell] = task_code(part.cell, source.parent.parent)
        for name, test in part.tests.items():
            names[test] = f"{part.cell.label}-{name}"
            if test.label == "hidden":
                texts[test] = _hidden(name, test)
    notebook: NotebookNode = v4.new_notebook(
        cells=[_node(cell, texts[cell], names[cell], index) for index, cell in enumerate(cells)],
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}},
    )
    return notebook


def _with_points(text: str, part: Part) -> str:
    heading, newline, rest = text.partition("\n")
    open_book = ", open-book" if part.cell.open_book else ""
    return f"{heading} ({part.points} points{open_book}){newline}{rest}"


def _hidden(name: str, test: Cell) -> str:
    notice = f"# Hidden test, worth {test.points}: {title(name)}. Leave this cell in place."
    return "\n".join([notice, "# BEGIN HIDDEN TESTS", test.text, "\n\n# END HIDDEN TESTS"])


def _node(cell: Cell, text: str, name: str, index: int) -> NotebookNode:
    new_cell = v4.new_code_cell if cell.kind == "code" else v4.new_markdown_cell
    node: NotebookNode = new_cell(text, id=sha256((name or str(index)).encode()).hexdigest()[:12])
    if cell.role:
        is_answer = cell.role in ("task", "written")
        node.metadata.nbgrader = {
            "schema_version": 3,
            "grade_id": name,
            "grade": cell.points > 0,
            "solution": is_answer,
            "locked": not is_answer,
            "task": False,
        } | ({"points": cell.points} if cell.points else {})
    return node
