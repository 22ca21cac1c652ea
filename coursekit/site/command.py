"""`course site`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from coursekit.workspace import find_root


def site(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put the site.")],
) -> None:
    """Build a site that works offline: the lectures in units.txt, their slides, and the API.

    It shows the notebooks as they are stored, and runs none. DIR may hold an earlier site, which
    is replaced; no other file is.
    """
    from coursekit.site.build import build_site

    root = find_root(Path.cwd())
    with Console().status("Building the site"):
        build_site(root, out)
    typer.echo(f"Open {out / 'index.html'} in a browser.")
