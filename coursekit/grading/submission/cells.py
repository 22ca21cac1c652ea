"""The cells of a notebook that anything may have been done to."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from coursekit.bitmaps import BASE64, BITMAPS
from coursekit.text import encodable

MOST_BYTES, MOST_CELLS, MOST_SOURCE = 200 << 20, 2000, 5 << 20


class Ungradable(Exception):
    """A submission that can be given no score. Its arguments are a status and an explanation."""


@dataclass
class Cell:
    """What is kept of a student's cell. `name` is its nbgrader id, and `id` is Jupyter's."""

    kind: str
    source: str
    name: str = ""
    id: str = ""
    schema: object = None  # the version of nbgrader's metadata
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)

    def defines(self, task: str) -> bool:
        """Tell whether this is code that binds a task's name, at the top level."""
        binding = rf"(?m)^(def +{task}\b|{task} *=[^=]|from \S+ import .*\b{task}\b)"
        return self.kind == "code" and bool(re.search(binding, self.source))

    def statements(self) -> list[ast.stmt] | None:
        """Parse the code, or return None if it is not plain Python."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.source).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None

    def is_blank(self) -> bool:
        """Tell whether this holds no work: nothing, or only what was handed out."""
        if self.kind != "code":
            return self.source.strip() in ("", "YOUR ANSWER HERE") and not self.pictures
        statements = self.statements()
        return statements is not None and all(map(_is_stub, statements))

    def without_tests(self, names: set[str] | None) -> "Cell":
        """Cut out the decorated functions of these names, or of any name."""
        lines = self.source.split("\n")
        for node in reversed((self.kind == "code" and self.statements()) or []):
            match node:
                case ast.FunctionDef(name, decorator_list=[top, *_]) if not names or name in names:
                    del lines[top.lineno - 1 : node.end_lineno]
        return replace(self, source="\n".join(lines))

    def node(self, metadata: NotebookNode | None = None) -> NotebookNode:
        """Return this cell in nbformat's form."""
        node = NotebookNode(cell_type=self.kind, source=self.source)
        node.metadata = metadata or NotebookNode()
        if self.pictures and self.kind != "code":
            node.attachments = from_dict(self.pictures)
        return node


def joined(cells: list[Cell]) -> Cell:
    """Return one text cell that holds all of these."""
    pictures = {name: forms for cell in cells for name, forms in cell.pictures.items()}
    return Cell("markdown", "\n\n".join(cell.source for cell in cells), pictures=pictures)


def _is_stub(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(body=body):
            return all(map(_is_stub, body)) and isinstance(body[-1], ast.Raise)
        case ast.Raise(exc=ast.Call(func=ast.Name(id="NotImplementedError"))):
            return True
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def read_cells(file: Path) -> list[Cell]:
    """Read a notebook of any version and Unicode encoding, whatever its metadata holds."""
    if file.stat().st_size > MOST_BYTES:
        raise Ungradable("too large", f"{file.name} is over {MOST_BYTES >> 20} MB.")
    content = file.read_bytes()
    if content.startswith(b"%PDF"):
        raise Ungradable("PDF, not a notebook", f"{file.name} is a PDF.")
    try:
        text = content.decode(json.detect_encoding(content), errors="replace")
        notebook = json.loads(text, strict=False)
        found = (notebook.get("worksheets") or [notebook])[0]["cells"]
        cells = [_cell(cell) for cell in found if isinstance(cell, dict)]
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        cause = "is truncated, or is not a notebook's JSON"
        raise Ungradable("unreadable notebook", f"{file.name} {cause}.") from None
    if len(cells) > MOST_CELLS or sum(len(cell.source) for cell in cells) > MOST_SOURCE:
        limits = f"{MOST_CELLS} cells or {MOST_SOURCE >> 20} MB of text"
        raise Ungradable("too large", f"{file.name} has over {limits}.")
    return cells


def _cell(cell: dict[str, Any]) -> Cell:
    metadata = _table(cell.get("metadata"))
    return Cell(
        kind="code" if cell.get("cell_type") == "code" else "markdown",
        source=_text(cell.get("source", cell.get("input"))).replace("\r\n", "\n"),
        name=_text(_table(metadata.get("nbgrader")).get("grade_id")),
        id=_text(cell.get("id") or metadata.get("id")),
        schema=_table(metadata.get("nbgrader")).get("schema_version"),
        pictures={
            name: {kind: data}
            for name, forms in _table(cell.get("attachments")).items()
            for kind in BITMAPS
            if BASE64.fullmatch(data := "".join(_text(_table(forms).get(kind)).split()))
        },
    )


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    pieces = value if isinstance(value, list) else [value]
    return encodable("".join(piece for piece in pieces if isinstance(piece, str)))
