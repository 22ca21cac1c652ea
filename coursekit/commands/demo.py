"""`course demo`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from coursekit.commands.terminal import console, progress_bar, say


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put marks and feedback.")],
) -> None:
    """Grade a made-up class, to see what grading gives.

    It has right, partly right, blank and messy submissions. Writes DIR/grades.csv, DIR/report.html
    and a page for each student in DIR/feedback/, unless they exist already. Needs no working copy
    of the course.
    """
    from coursekit.demo import run_demo

    columns = "student", "status", "score"
    table = Table(*columns)
    with progress_bar("Grading") as progress:
        rows = run_demo(out, progress)
    for row in rows:
        table.add_row(*(row[column] for column in columns))
    console.print(table)
    say(f"See {out / 'report.html'}, {out / 'grades.csv'} and {out / 'feedback'}")
