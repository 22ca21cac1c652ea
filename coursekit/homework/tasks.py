"""A task's function as the master notebook holds it, with its body marked as the solution."""

import ast
from pathlib import Path
from textwrap import indent

from coursekit.files import read_text
from coursekit.homework.source import Cell

INDENT, LINE_LENGTH = "    ", 100


def task_code(cell: Cell, root: Path) -> str:
    """Return the function that a task cell defines, or imports from the course's own library."""
    match cell.statements():
        case [ast.FunctionDef(name=cell.label)]:
            return _marked(cell, cell.text)
        case [ast.ImportFrom(module=str(module), names=[ast.alias(name=cell.label)])]:
            file = root.joinpath(*module.split(".")).with_suffix(".py")
            text = read_text(file) if file.is_file() else ""
            if cell.label not in _functions(text, file):
                raise cell.error(f"{file.relative_to(root)} does not define {cell.label}")
            return _marked(cell, text)
    raise cell.error(f"a task cell holds `def {cell.label}` or its import, and no more")


def start_of_body(function: ast.FunctionDef, lines: list[str]) -> int:
    """Return the index of the line that follows a function's docstring, or else its signature."""
    first = function.body[0]
    if ast.get_docstring(function):
        return first.end_lineno or first.lineno
    return next(n for n in range(first.lineno - 1, 0, -1) if lines[n - 1].partition("#")[0].strip())


def _marked(cell: Cell, module: str) -> str:
    function = _functions(module)[cell.label]
    if ast.get_docstring(function) is None:
        raise cell.error(f"{cell.label} needs a docstring, which is what students get of it")
    head, docstring, body = _pieces(function, module)
    solution = _with_helpers(body, _helpers(function, module))
    gap = "\n" if solution.lstrip().startswith("def ") else ""  # as the formatter has it
    return f"{head}\n{docstring}\n{gap}{INDENT}# BEGIN SOLUTION\n{solution}\n{INDENT}# END SOLUTION"


def _with_helpers(body: str, helpers: list[str]) -> str:
    """Nest the helpers in a task's body, out of the notebook's way, unless a line would not fit.

    In that case they follow it at the margin, as in the library.
    """
    nested = [indent(helper, INDENT) for helper in helpers]
    if all(len(line) <= LINE_LENGTH for helper in nested for line in helper.splitlines()):
        return "\n\n".join([*nested, body])
    return "\n\n\n".join([body, *helpers])


def _helpers(function: ast.FunctionDef, module: str) -> list[str]:
    """Return the functions of the same module that this one needs."""
    functions = _functions(module)
    needed = [functions.pop(function.name)]
    for caller in needed:
        for node in ast.walk(caller):
            if isinstance(node, ast.Name) and node.id in functions:
                needed.append(functions.pop(node.id))
    return ["\n".join(filter(None, _pieces(helper, module))) for helper in needed[1:]]


def _functions(module: str, file: Path | str = "") -> dict[str, ast.FunctionDef]:
    statements = ast.parse(module, file).body
    return {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}


def _pieces(function: ast.FunctionDef, module: str) -> tuple[str, str, str]:
    """Return the signature less annotations, the docstring, and the body less input checks."""
    for argument in ast.walk(function.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    lines = module.splitlines()
    start = start_of_body(function, lines)
    docstring = lines[function.body[0].lineno - 1 : start]
    body = lines[: function.end_lineno]
    for statement in reversed(function.body):
        if ast.unparse(statement).startswith("checks."):
            del body[statement.lineno - 1 : statement.end_lineno]
    arguments = ast.unparse(function.args)
    head = f"def {function.name}({arguments}):"
    if len(head) > LINE_LENGTH:
        head = f"def {function.name}(\n{INDENT}{arguments}\n):"
    return head, "\n".join(docstring), "\n".join(body[start:]).strip("\n")
