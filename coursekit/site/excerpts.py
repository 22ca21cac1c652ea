"""The code that is worth projecting."""

import ast
import html
import textwrap

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

PRESENTATION = {"figures", "plots", "plt", "display", "print"}
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def definitions_in(code: str) -> str:
    """Return the functions and classes of a cell that neither draw nor print. The rest is plumbing.

    >>> definitions_in("import math\\ndef root(x): return math.sqrt(x)\\nprint(root(4))")
    'def root(x): return math.sqrt(x)'
    """
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # IPython's magics
        return ""
    lines, pieces = code.split("\n"), []
    for statement in statements:
        names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
        if isinstance(statement, DEFINITIONS) and not names & PRESENTATION:
            first = min([statement.lineno, *(node.lineno for node in statement.decorator_list)])
            pieces.append("\n".join(lines[first - 1 : statement.end_lineno]))
    return "\n\n".join(pieces)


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
