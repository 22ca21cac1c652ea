"""Putting figures and source code into a notebook.

Each goes out as HTML and as plain text. JupyterLab and nbconvert drop the alt text of a plain
image output, so a picture is an `img` tag that carries its own data.
"""

import base64
import html
import inspect
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

DOTS_PER_INCH = 120
PAGE_PIXELS_PER_INCH = 96
JPEG = {"quality": 80, "subsampling": 0}  # no subsampling keeps thin coloured marks sharp


class Output:
    """Something to display in several forms, by MIME type. Outside a notebook it is its text.

    >>> Output({"text/html": "<b>bold</b>", "text/plain": "bold"})
    bold
    """

    def __init__(self, forms: dict[str, Any]) -> None:
        self.forms = forms

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return self.forms

    def __repr__(self) -> str:
        return str(self.forms["text/plain"])


@contextmanager
def _laid_out(figure: Figure) -> Iterator[None]:
    """Fix a figure's layout for a while. `savefig` would draw the whole figure once to find it."""
    engine, dpi = figure.get_layout_engine(), figure.dpi
    try:
        if engine:
            figure.set_dpi(DOTS_PER_INCH)
            engine.execute(figure)
            figure.set_layout_engine(None)
        yield
    finally:
        figure.set_dpi(dpi)
        figure.set_layout_engine(engine)


def picture(figure: Figure, alt: str) -> dict[str, str]:
    """Return the forms of a figure: a JPEG if it holds an image, otherwise a PNG, and its text.

    >>> sorted(picture(Figure(), "A blank page."))
    ['text/html', 'text/plain']
    """
    alt = " ".join(alt.split())
    if not alt:
        raise ValueError("alt must say what the figure shows, for readers who cannot see it")
    kind, options = ("jpeg", JPEG) if any(axes.images for axes in figure.axes) else ("png", {})
    file = io.BytesIO()
    with _laid_out(figure):
        figure.savefig(file, format=kind, dpi=DOTS_PER_INCH, pil_kwargs=dict(options))
    source = f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"
    width = round(figure.get_figwidth() * PAGE_PIXELS_PER_INCH)
    tag = f'<img alt="{html.escape(alt)}" width="{width}" style="max-width:100%" src="{source}">'
    return {"text/html": tag, "text/plain": f"Picture: {alt}"}


def show(figure: Figure, *, alt: str) -> None:
    """Display a figure. `alt` tells a reader who cannot see it what it shows.

    >>> show(Figure(), alt="A blank page.")
    Picture: A blank page.
    """
    display(Output(picture(figure, alt)))


def show_source(definition: Callable[..., Any]) -> None:
    """Display the source of a function or class, highlighted, as it stands in the library.

    >>> from robustlib import FitError
    >>> show_source(FitError)  # doctest: +ELLIPSIS
    class FitError(ValueError):...
    """
    source = inspect.getsource(definition).rstrip()
    # Inline styles survive in a notebook that is not yet trusted; a style sheet would not.
    formatter = HtmlFormatter(noclasses=True, prestyles="color:#000;background:#f8f8f8;padding:8px")
    page = highlight(source, PythonLexer(), formatter)
    display(Output({"text/html": page, "text/plain": source}))
