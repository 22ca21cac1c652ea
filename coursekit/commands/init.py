"""`course init`."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.commands.terminal import say
from coursekit.units import Track, choose_track
from coursekit.workspace import lay_out


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put the course.")],
    track: Annotated[
        Track | None,
        typer.Option(case_sensitive=False, help="List only this track's units in units.txt."),
    ] = None,
) -> None:
    """Lay out a working copy of the whole course, solutions included.

    If any of its files exists already, nothing is written.
    """
    count = lay_out(folder)
    if track:
        choose_track(folder, track)
    say(f"Wrote {count} files to {folder}. Run `make lab` there to open the course.")
