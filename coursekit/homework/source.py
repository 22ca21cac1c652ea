"""Reading a homework's source: a jupytext percent file whose cell markers give each cell a role."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext

from coursekit.errors import CourseError
from coursekit.files import read_text
from coursekit.units import is_called

# For each role: the kind of cell, the options that it needs, and those that it may have.
ROLES: dict[str, tuple[str, set[str], set[str]]] = {
    "given": ("code", set(), set()),
    "task": ("code", set(), {"open_book"}),
    "test": ("code", {"points"}, set()),
    "written": ("markdown", {"points"}, set()),
}
MARKER = re.compile(r"# %%( |$)")
MARKER_LOOKALIKE = re.compile(
    rf"\s*(#*\s*%[\s%]*($|\[|\w+=)|#[#\s]*%\s*%|#[#\s]*(\[markdown\]\s*)?({'|'.join(ROLES)})=)"
)


@dataclass(frozen=True)
class Cell:
    """One cell. `label` is its role's value: a name, or for a test "visible" or "hidden"."""

    place: str
    kind: str
    text: str
    role: str = ""
    label: str = ""
    points: int = 0
    open_book: bool = False

    @property
    def is_withheld(self) -> bool:
        """Whether this is a task that students must write unaided."""
        return self.role == "task" and not self.open_book

    def error(self, problem: str) -> CourseError:
        """Return an error that names this cell's file, line and number."""
        return CourseError(f"{self.place}: {problem}")

    def statements(self) -> list[ast.stmt]:
        """Parse the cell's code."""
        try:
            return ast.parse(self.text).body
        except SyntaxError as error:
            raise self.error(f"this is not Python: {error.msg}") from None


def homework_sources(root: Path) -> list[Path]:
    """List the course's homework sources, in order."""
    return sorted((root / "solutions").glob("hw[0-9][0-9]_*.py"))


def find_homework(root: Path, name: str) -> Path:
    """Return the source of the homework with this number or whole name."""
    sources = homework_sources(root)
    found = [source for source in sources if is_called(source, name)]
    if len(found) != 1:
        choices = ", ".join(source.stem for source in found or sources)
        raise CourseError(f"{name!r} does not name one homework; choose from {choices}")
    return found[0]


def read_cells(source: Path) -> list[Cell]:
    """Split a source into cells, refusing any marker that is not exactly right."""
    chunks: list[tuple[str, list[str]]] = []
    for number, line in enumerate(read_text(source).splitlines(), start=1):
        where = f"solutions/{source.name}:{number}, cell"
        if MARKER.match(line):
            chunks.append((f"{where} {len(chunks) + 1}", []))
        elif MARKER_LOOKALIKE.match(line) or not chunks:
            raise CourseError(f"{where} {len(chunks) or 1}: {line!r} is not a `# %%` marker")
        chunks[-1][1].append(line)
    return [_read_cell(place, lines) for place, lines in chunks]


def _read_cell(place: str, lines: list[str]) -> Cell:
    # One cell at a time: given them all, jupytext lets a stray quote swallow the next marker.
    node = jupytext.reads("\n".join(lines).strip(), "py:percent").cells[0]
    options: dict[str, Any] = dict(node.metadata)
    options.pop("lines_to_next_cell", None)
    plain = Cell(place, node.cell_type, node.source.strip())
    if not options:
        return plain
    role = next((role for role in ROLES if role in options), "")
    if not role:
        raise plain.error(f"the marker {lines[0]!r} names none of the roles {', '.join(ROLES)}")
    label = options.pop(role)
    kind, needed, allowed = ROLES[role]
    if kind != plain.kind or not needed <= options.keys() <= needed | allowed:
        takes = ", ".join(sorted(needed | allowed)) or "no options"
        raise plain.error(f"the marker {lines[0]!r} is wrong: {role} is {kind}, and takes {takes}")
    wanted = "visible|hidden" if role == "test" else "[a-z][a-z0-9_]*"
    if not (isinstance(label, str) and re.fullmatch(wanted, label)):
        raise plain.error(f"the marker's {role}={label!r} must match {wanted}")
    if type(points := options.get("points", 1)) is not int or points < 1:
        raise plain.error(f"the marker's points={points!r} must be a whole number above 0")
    return Cell(place, kind, plain.text, role, label, **options)
