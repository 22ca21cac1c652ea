"""The commands. Each imports its machinery when it runs, so that `--help` is instant."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from coursekit.errors import CourseError
from coursekit.grading.command import grade
from coursekit.handout.command import handout
from coursekit.handout.units import Track, choose_track
from coursekit.lms.command import export
from coursekit.site.command import site
from coursekit.workspace import find_root, lay_out

app = typer.Typer(
    help="Set up, build and grade the course on fitting models to data with outliers.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)
console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


@app.command()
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
    console.print(f"Wrote {count} files to {folder}. Run `make lab` there to open the course.")


@app.command()
def build(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Such as hw06, hw06_ransac or 08. By default, everything."),
    ] = None,
) -> None:
    """Generate homework and lecture notebooks from their sources.

    A homework, solutions/hwNN_topic.py, becomes a notebook in solutions/ and a stripped one in
    assignments/. A lecture, notebooks/source/NN_topic.py, is run and stored in notebooks/.
    Works from any folder of the course, and never opens the gradebook.
    """
    from coursekit.homework.build import build_homework
    from coursekit.homework.source import homework_sources
    from coursekit.lectures import LectureError, build_lecture, lecture_sources

    root = find_root(Path.cwd())
    homework = homework_sources(root)
    chosen = select(homework + lecture_sources(root), names or [])
    for number, source in enumerate(chosen, start=1):
        with console.status(f"Building {source.stem} ({number} of {len(chosen)})"):
            try:
                built = build_homework(source) if source in homework else build_lecture(source)
            except LectureError as error:
                console.print(str(error))  # the cell and its traceback
                raise CourseError(f"{source.relative_to(root)} did not run cleanly") from None
        console.print(f"Built {built.relative_to(root)}")
        if source in homework and (root / "gradebook.db").exists():
            console.print(f"To regrade with these tests, run `course grade {source.stem}` again.")


def select(sources: list[Path], names: list[str]) -> list[Path]:
    """Return the sources with these names or numbers, or all of them if there are no names."""
    spellings = {source: {source.stem, source.stem.partition("_")[0]} for source in sources}
    for name in names:
        if not any(name in known for known in spellings.values()):
            choices = ", ".join(source.stem for source in sources)
            raise CourseError(f"there is no homework or lecture {name!r}; choose from {choices}")
    return [source for source in sources if not names or spellings[source] & set(names)]


@app.command()
def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put marks and feedback.")],
) -> None:
    """Grade a made-up class: right, partly right, blank, and several messy submissions.

    Writes DIR/grades.csv, DIR/report.html and a page for each student in DIR/feedback/, unless they
    exist already. Needs no working copy of the course.
    """
    from coursekit.demo import run_demo

    columns = "student", "status", "score"
    table = Table(*columns)
    for row in run_demo(out):
        table.add_row(*(row[column] for column in columns))
    console.print(table)
    console.print(f"See {out / 'report.html'}, {out / 'grades.csv'} and {out / 'feedback'}")


for command in handout, grade, export, site:
    app.command()(command)
