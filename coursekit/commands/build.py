"""`course build`."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.commands.terminal import console, say
from coursekit.errors import CourseError
from coursekit.units import is_called
from coursekit.workspace import GRADEBOOK, find_root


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
        say(f"Built {built.relative_to(root)}")
        if source in homework and (root / GRADEBOOK).exists():
            say(f"To regrade with these tests, run `course grade {source.stem}` again.")


def select(sources: list[Path], names: list[str]) -> list[Path]:
    """Return the sources with these names or numbers, or all of them if there are no names."""
    for name in names:
        if not any(is_called(source, name) for source in sources):
            choices = ", ".join(source.stem for source in sources)
            raise CourseError(f"there is no homework or lecture {name!r}; choose from {choices}")
    return [s for s in sources if any(is_called(s, name) for name in names)] or sources
