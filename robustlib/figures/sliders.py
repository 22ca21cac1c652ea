"""Figures that redraw as sliders move, and leave a picture where there is no kernel."""

import html
from collections.abc import Callable, Iterable

from IPython.display import display
from ipywidgets import HTML, SelectionSlider, VBox
from matplotlib.figure import Figure

from robustlib.figures.showing import Output, picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def slider(label: str, values: Iterable[float], *, start: float) -> SelectionSlider:
    """Return a slider for `explore` that steps through `values`, of which `start` is one.

    >>> slider("trials", [1, 2, 5, 10], start=5).value
    5
    """
    values = list(values)
    if start not in values:
        raise ValueError(f"the slider {label!r} starts at {start}, which is not among {values}")
    return SelectionSlider(
        description=label,
        options=[(f"{value:g}", value) for value in values],
        value=start,
        style={"description_width": "9em"},
        layout={"width": "34em", "max_width": "95%"},
    )


def explore(draw: Callable[..., Figure], /, *, alt: str, **sliders: SelectionSlider) -> None:
    """Display `draw(**values)` under its sliders, each named after the argument that it sets.

    The output holds both the widget and a picture at the starting values.

    >>> size = slider("width", [2, 4, 6], start=4)
    >>> explore(lambda width: Figure((width, 1)), width=size, alt="A blank strip.")
    Picture: A blank strip.
    """

    def current_picture() -> dict[str, str]:
        return picture(draw(**{name: control.value for name, control in sliders.items()}), alt)

    def redraw(_change: object) -> None:
        view.value = current_picture()["text/html"]

    still = current_picture()
    view = HTML(still["text/html"])
    for control in sliders.values():
        control.observe(redraw, names="value")
    widget = VBox([*sliders.values(), view])
    settings = ", ".join(f"{control.description} = {control.label}" for control in sliders.values())
    still["text/html"] += f"<p><i>At {html.escape(settings)}. Run the notebook to vary it.</i></p>"
    display(Output(still | {WIDGET_VIEW: widget._repr_mimebundle_()[WIDGET_VIEW]}))
