"""What `course build` refuses, because it would leak an answer or give a wrong mark."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from coursekit.errors import CourseError
from coursekit.homework.source import Cell

TOTAL_POINTS, MOST_OPEN_BOOK = 100, 25
NBGRADER_MARKER = re.compile(
    r"(?im:^[#=\s]*(begin|end)\W*(sol|hid|mark))|\b(BEGIN|SOLUTION|HIDDEN)"
)
PREDICATES = {"all", "allclose", "any", "array_equal", "isclose", "isinstance"}


@dataclass
class Part:
    """A task with its tests by function name, or a written answer."""

    cell: Cell
    tests: dict[str, Cell] = field(default_factory=dict)

    @property
    def points(self) -> int:
        return self.cell.points + sum(test.points for test in self.tests.values())


def graded_parts(file_name: str, cells: list[Cell]) -> list[Part]:
    """Check a homework's cells, and group those that carry points."""
    parts: list[Part] = []
    labels = set()
    for cell in cells:
        if NBGRADER_MARKER.search(cell.text):
            raise cell.error("BEGIN and END markers hide nothing here; give the cell a role")
        if cell.role == "test":
            _add_test(cell, parts)
        elif cell.kind == "code" and any(map(_is_test, cell.statements())):
            raise cell.error('a test needs a marker such as `# %% test="hidden" points=2`')
        elif cell.label and cell.label in labels:
            raise cell.error(f"the name {cell.label} is used twice")
        elif cell.role in ("task", "written"):
            parts.append(Part(cell))
        labels.add(cell.label)
    for part in parts:
        if part.cell.role == "task" and not any(t.label == "visible" for t in part.tests.values()):
            raise part.cell.error(f"the task {part.cell.label} has no visible test")
    _check_points(file_name, parts)
    return parts


def _check_points(file_name: str, parts: list[Part]) -> None:
    shares = ", ".join(f"{part.cell.label} {part.points}" for part in parts)
    if (total := sum(part.points for part in parts)) != TOTAL_POINTS:
        raise CourseError(
            f"{file_name}: the cells' points add up to {total}, not {TOTAL_POINTS} ({shares})"
        )
    if (total := sum(part.points for part in parts if part.cell.open_book)) > MOST_OPEN_BOOK:
        raise CourseError(
            f"{file_name}: open-book tasks have {total} points, over {MOST_OPEN_BOOK} ({shares})"
        )


def _is_test(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and (
        statement.name.startswith("test_") or _has_checker(statement)
    )


def _has_checker(function: ast.FunctionDef) -> bool:
    return [ast.unparse(decorator) for decorator in function.decorator_list] == ["checker"]


def _add_test(cell: Cell, parts: list[Part]) -> None:
    match cell.statements():
        case [ast.FunctionDef() as test] if _has_checker(test):
            for problem in _weaknesses(test):
                raise cell.error(f"the test {problem}")
        case _:
            raise cell.error("a test cell holds one function, decorated with @checker, and no more")
    names = {node.id for node in ast.walk(test) if isinstance(node, ast.Name)}
    if not parts or parts[-1].cell.label not in names:
        raise cell.error('the test does not use the task above it; is a `task="..."` missing?')
    if others := names & {part.cell.label for part in parts[:-1] if part.cell.role == "task"}:
        raise cell.error(f"the test uses another task, {min(others)}, so one slip would cost twice")
    if test.name in parts[-1].tests:
        raise cell.error(f"the name {test.name} is used twice")
    parts[-1].tests[test.name] = cell


def _weaknesses(test: ast.FunctionDef) -> Iterator[str]:
    """Describe each way in which a test could pass a wrong answer unnoticed."""
    asserts = False
    for node in ast.walk(test):
        match node:
            case ast.Assert(test=ast.Constant() | ast.Tuple()):
                yield f"asserts a constant: `{ast.unparse(node)}`"
            case ast.Assert(msg=None):
                yield f"has no message for the student: `{ast.unparse(node)}`"
            case ast.Assert():
                asserts = True
            case ast.Expr(value=ast.Call(func=callee)):
                name = ast.unparse(callee).rpartition(".")[2]
                asserts |= name.startswith("assert_")
                if name in PREDICATES:
                    yield f"has a bare comparison, which cannot fail: `{ast.unparse(node)}`"
            case ast.Expr(value=ast.Compare() | ast.BoolOp() | ast.UnaryOp() | ast.Tuple()):
                yield f"has a bare comparison, which cannot fail: `{ast.unparse(node)}`"
    if isinstance(test.body[-1], ast.Return):
        yield "returns a value, which nothing looks at"
    if not asserts:
        yield "asserts nothing"
