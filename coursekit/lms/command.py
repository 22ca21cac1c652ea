"""`course export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from coursekit.handout.units import is_homework, listed_units
from coursekit.workspace import find_root, refuse_to_overwrite


def export(
    homework: Annotated[str, typer.Argument(help="Such as hw06 or hw06_ransac.")],
    sheet: Annotated[
        Path, typer.Argument(help="The grade sheet from Canvas, Moodle or Blackboard, as CSV.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The filled sheet; a new file.")],
    column: Annotated[
        str | None,
        typer.Option(metavar="TITLE", help="The column to fill, if its title does not tell."),
    ] = None,
) -> None:
    """Fill in your LMS's grade sheet with the automatic and manual marks of a homework.

    Marks are scaled to the column's maximum, and nothing else in the sheet changes. Students who
    are unmatched, ungraded or not fully marked are listed, and never get a zero.
    """
    from coursekit.homework.source import find_homework
    from coursekit.lms.filling import fill
    from coursekit.lms.gradebook import read_totals
    from coursekit.lms.layouts import read_layout
    from coursekit.lms.matching import choose_column

    root = find_root(Path.cwd())
    name = find_homework(root, homework).stem
    refuse_to_overwrite(out.parent, [out.name])
    layout = read_layout(sheet)
    position = [*filter(is_homework, listed_units(root)), name].index(name) + 1
    chosen = choose_column(layout, name, position, column)
    filled = fill(layout, chosen, read_totals(root / "gradebook.db", name))
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(filled.content)
    _say(filled.summary)
    for remark, students in filled.remarks.items():
        _say(f"{remark} ({len(students)}):")
        for student in students:
            _say(f"  {student}")
    _say(f"Wrote {out}. Import it into {layout.system}.")


def _say(line: str) -> None:
    """Print a line, in which a student's name cannot command the terminal."""
    printable = "".join(letter if letter.isprintable() else "?" for letter in line)
    print(printable.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
