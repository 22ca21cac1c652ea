"""The code that is worth projecting."""

import ast
import html
import textwrap

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

PRESENTATION = {"figures", "plots", "plt", "display", "print"}
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def without_plumbing(code: str, *, draws: bool) -> str:
    """Return a cell's code less its imports, checks and presentation, or "" if little is left.

    The picture speaks for a cell that draws one, so only its classes are kept.

    >>> without_plumbing("import math\\nx = math.sqrt(4)\\nassert x == 2\\nprint(x)", draws=False)
    'x = math.sqrt(4)'
    """
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # IPython's magics
        return ""
    kept = [s for s in statements if isinstance(s, ast.ClassDef) or not (draws or _is_plumbing(s))]
    nodes = (node for statement in kept for node in ast.walk(statement))
    if not any(isinstance(node, (*DEFINITIONS, ast.Call)) for node in nodes):
        return ""
    lines, pieces = code.split("\n"), []
    for statement in kept:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        gap = "\n" if isinstance(statement, DEFINITIONS) else ""
        pieces.append(gap + "\n".join(lines[first - 1 : statement.end_lineno]) + gap)
    return "\n".join(pieces).replace("\n\n\n", "\n\n").strip()


def _is_plumbing(statement: ast.stmt) -> bool:
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    kinds = (ast.Import, ast.ImportFrom, ast.Assert)
    return isinstance(statement, kinds) or bool(names & PRESENTATION)


def with_short_docstrings(source: str) -> str:
    '''Return a definition with each docstring cut to its first line.

    >>> with_short_docstrings('def f():\\n    """One.\\n\\n    Two.\\n    """')
    'def f():\\n    """One."""'
    '''
    source = textwrap.dedent(source)
    lines = source.split("\n")
    definitions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, DEFINITIONS)]
    for node in sorted(definitions, key=lambda node: -node.lineno):
        if docstring := ast.get_docstring(node):
            place = node.body[0]
            summary = f'{" " * place.col_offset}"""{docstring.splitlines()[0]}"""'
            lines[place.lineno - 1 : place.end_lineno] = [summary]
    return "\n".join(lines)


def listing(text: str, *, python: bool) -> str:
    """Return HTML with an element for each line, and the width by which the deck sizes its type."""
    text = text.strip("\n")
    formatter = HtmlFormatter(nowrap=True, noclasses=True)
    marked = highlight(text, PythonLexer(), formatter) if python else html.escape(text)
    lines = "".join(f"<div>{line or ' '}</div>" for line in marked.rstrip("\n").split("\n"))
    # A docstring may wrap, so that it does not make the code small.
    columns = max(len(line.partition('"""')[0]) or 1 for line in text.split("\n"))
    return f'<pre style="--columns: {columns}">{lines}</pre>'
