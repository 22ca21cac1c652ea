"""`course export`."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.commands.terminal import say
from coursekit.files import refuse_to_overwrite, write_whole
from coursekit.units import is_homework, listed_units
from coursekit.workspace import GRADEBOOK, find_root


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
    """Fill in your LMS's grade sheet with a homework's marks.

    Automatic and manual marks are added up and scaled to the column's maximum, and nothing else in
    the sheet changes. Students who are unmatched, ungraded or not fully marked are listed, and
    never get a zero.
    """
    from coursekit.gradebook.totals import read_totals
    from coursekit.homework.source import find_homework
    from coursekit.lms.sheets.filling import fill
    from coursekit.lms.sheets.layouts import read_layout
    from coursekit.lms.sheets.matching import choose_column

    root = find_root(Path.cwd())
    name = find_homework(root, homework).stem
    refuse_to_overwrite(out.parent, [out.name])
    layout = read_layout(sheet)
    position = [*filter(is_homework, listed_units(root)), name].index(name) + 1
    chosen = choose_column(layout, name, position, column)
    filled = fill(layout, chosen, read_totals(root / GRADEBOOK, name))
    write_whole(out, filled.content)
    say(filled.summary)
    for remark, students in filled.remarks.items():
        say(f"{remark} ({len(students)}):")
        for student in students:
            say(f"  {student}")
    say(f"Wrote {out}. Import it into {layout.system}.")
