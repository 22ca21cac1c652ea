"""`course site`."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.commands.terminal import console, say
from coursekit.workspace import find_root


def site(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put the site.")],
) -> None:
    """Build an offline site of lectures, slides and the API.

    It shows the lectures in units.txt as they are stored, and runs none. DIR may hold an earlier
    site, which is replaced; no other file is.
    """
    from coursekit.site.build import build_site

    root = find_root(Path.cwd())
    with console.status("Building the site"):
        build_site(root, out)
    say(f"Open {out / 'index.html'} in a browser.")
