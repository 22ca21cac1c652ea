"""`course handout`."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.commands.terminal import console, say
from coursekit.workspace import find_root


def handout(
    homework: Annotated[str, typer.Argument(help="Such as hw06 or hw06_ransac.")],
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip to write; a new file.")],
) -> None:
    """Make the zip that students receive with a homework.

    It holds that homework and the units above it in units.txt, robustlib without the withheld
    tasks, the environment files and a guide. It holds no solution and no hidden test. Nothing is
    written if the model solution fails a test.
    """
    from coursekit.handout.writing import write_handout

    root = find_root(Path.cwd())
    with console.status("Making the handout"):
        units = write_handout(root, homework, out)
    say(f"Wrote {out}, with {', '.join(units)}.")
