"""The commands, in the order in which `course --help` lists them."""

import gc
import sys

import typer

from coursekit.commands.build import build
from coursekit.commands.demo import demo
from coursekit.commands.export import export
from coursekit.commands.grade import grade
from coursekit.commands.handout import handout
from coursekit.commands.init import init
from coursekit.commands.site import site

app = typer.Typer(
    help="Set up, build and grade the course on fitting models to data with outliers.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # rich's help shows a flag as if it took a value
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def start_quickly() -> None:
    """Cut two costs of the imports that every command goes on to make."""
    # jsonschema, under nbformat, would spend a second on a grammar that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # and the collector would spend as long on the imports


for command in init, build, handout, grade, export, site, demo:
    app.command()(command)
