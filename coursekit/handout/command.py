"""`course handout`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZipFile

import typer
from rich.console import Console

from coursekit.contents import files_under
from coursekit.workspace import find_root, refuse_to_overwrite


def handout(
    homework: Annotated[str, typer.Argument(help="Such as hw06 or hw06_ransac.")],
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip to write; a new file.")],
) -> None:
    """Make the zip that students receive with a homework.

    It holds that homework and the units above it in units.txt, robustlib without the withheld
    tasks, the environment files and a guide. It holds no solution and no hidden test. Nothing is
    written if the model solution fails a test.
    """
    from coursekit.handout.files import write_handout

    root = find_root(Path.cwd())
    refuse_to_overwrite(out.parent, [out.name])
    with TemporaryDirectory(prefix="course-") as scratch, Console().status("Making the handout"):
        folder, draft = Path(scratch, "handout"), Path(scratch, "handout.zip")
        units = write_handout(root, homework, folder)
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in files_under(folder):
                archive.write(file, file.relative_to(folder))
        out.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, out)
    typer.echo(f"Wrote {out}, with {', '.join(units)}.")
