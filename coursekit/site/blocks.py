"""A lecture as a flat run of blocks: the headings, paragraphs, formulas and figures of its deck."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import zip_longest
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from coursekit.site.excerpts import definitions_in, listing, with_short_docstrings
from coursekit.site.lectures import is_hidden


class Kind(StrEnum):
    """What a block is. Each value is also a class in deck.css."""

    SECTION = auto()
    SUBSECTION = auto()
    PARAGRAPH = auto()
    CREDIT = auto()  # a paragraph that is all in italics
    DISPLAY = auto()  # a formula, list or table
    PICTURE = auto()
    CODE = auto()
    PRINTED = auto()
    PROMPT = auto()  # the visible line of a folded answer


@dataclass(frozen=True)
class Block:
    """A piece of a slide. `text` is its Markdown, if it has any; `folded` marks an answer."""

    kind: Kind
    html: str
    text: str = ""
    folded: bool = False


def _tex(formula: str, options: dict[str, Any]) -> str:
    opening, closing = (r"\[", r"\]") if options["display_mode"] else (r"\(", r"\)")
    return opening + html.escape(formula) + closing


MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(dollarmath_plugin, double_inline=True, renderer=_tex)
    .use(amsmath_plugin)
)
SLIDER = "figures.explore("
FOLD = re.compile(r"<details[^>]*>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
LECTURE_LINK = re.compile(r'(href="[^":]+)\.ipynb')
# A full stop, but not that of an initial or of "et al.", and then no small letter or digit.
SENTENCE_END = re.compile(r"(?<!\b[A-Z])(?<!\bal)([.?!](?:\)|&quot;)?) (?![a-z0-9])")


def blocks_of(notebook: NotebookNode) -> Iterator[Block]:
    """Yield what a lecture has to project, in order."""
    for cell, following in zip_longest(notebook.cells, notebook.cells[1:]):
        if cell.cell_type == "markdown" and not is_hidden(cell):
            yield from _prose(cell.source)
        elif cell.cell_type == "code":
            serves_slider = any(near and SLIDER in near.source for near in (cell, following))
            if not (serves_slider or is_hidden(cell)) and (code := definitions_in(cell.source)):
                yield Block(Kind.CODE, listing(code, python=True))
            for output in cell.outputs:
                yield from _results(output)


def _results(output: NotebookNode) -> Iterator[Block]:
    forms = output.get("data", {})
    page, text = forms.get("text/html", ""), forms.get("text/plain", output.get("text", ""))
    if page.startswith("<img"):
        yield Block(Kind.PICTURE, page.replace(" Run the notebook to vary it.", ""))
    elif page.startswith('<div class="highlight"'):
        yield Block(Kind.CODE, listing(with_short_docstrings(text), python=True))
    elif markup := page or forms.get("text/markdown") or forms.get("text/latex"):
        yield from _prose(markup)
    elif text.strip():
        yield Block(Kind.PRINTED, listing(text, python=False))


def _prose(markdown: str) -> Iterator[Block]:
    if fold := FOLD.search(markdown):
        yield from _prose(markdown[: fold.start()])
        yield Block(Kind.PROMPT, MARKDOWN.renderInline(fold[1]))
        yield from (replace(block, folded=True) for block in _prose(fold[2]))
        yield from _prose(markdown[fold.end() :])
    else:
        yield from map(_block, SyntaxTreeNode(MARKDOWN.parse(markdown)).children)


def _block(node: SyntaxTreeNode) -> Block:
    if node.type == "heading":
        kind = Kind.SECTION if node.tag in ("h1", "h2") else Kind.SUBSECTION
        return Block(kind, _render(node.children[0].to_tokens()))
    if node.type == "paragraph":
        text = node.children[0].content.replace("\n", " ")
        kind = Kind.CREDIT if re.fullmatch(r"\*[^*].*[^*]\*", text) else Kind.PARAGRAPH
        return Block(kind, _sentences(text), text)
    if node.type == "fence":
        return Block(Kind.DISPLAY, listing(node.content, python=node.info == "python"))
    page = _render(node.to_tokens())
    return Block(Kind.PICTURE if page.startswith("<img") else Kind.DISPLAY, page)


def _sentences(paragraph: str) -> str:
    """Render a paragraph with each sentence in an element, so that it can have its own line."""
    tokens = MARKDOWN.parseInline(paragraph)[0].children or []
    for token in tokens:
        if token.type == "text" and token.level == 0:
            token.type = "html_inline"
            token.content = SENTENCE_END.sub(r"\1 </span><span>", html.escape(token.content))
    return f"<p><span>{_render(tokens)}</span></p>"


def _render(tokens: list[Token]) -> str:
    return LECTURE_LINK.sub(r"\1.html", MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))
