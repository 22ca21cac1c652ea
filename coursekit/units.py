"""The order of teaching, from `units.txt`."""

import re
from enum import StrEnum
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.files import read_text, write_whole

UNITS = "units.txt"
UNIT_LINE = re.compile(r"(?m)^[# ]*(?P<unit>(?P<number>(hw)?\d\d)_\w+)")


class Track(StrEnum):
    """A shorter way through the course."""

    A = "A"
    B = "B"


SKIPPED = {
    Track.A: ("07", "10", "hw05", "hw08"),
    Track.B: (
        *("02", "03", "04", "05", "06", "09", "11", "12"),
        *("hw01", "hw02", "hw03", "hw04", "hw07", "hw09"),
    ),
}


def choose_track(root: Path, track: Track) -> None:
    """Comment out the units that a track skips, and only those."""
    text = UNIT_LINE.sub(
        lambda line: "# " * (line["number"] in SKIPPED[track]) + line["unit"],
        read_text(root / UNITS),
    )
    write_whole(root / UNITS, text)


def listed_units(root: Path) -> list[str]:
    """Return the names of the lectures and homework that are taught, in order."""
    lines = read_text(root / UNITS).splitlines()
    units = [name for line in lines if (name := line.partition("#")[0].strip())]
    for name in units:
        if units.count(name) > 1:
            raise CourseError(f"{UNITS} lists {name} twice")
    return units


def is_homework(unit: str) -> bool:
    """Tell a homework from a lecture.

    >>> is_homework("hw06_ransac"), is_homework("08_ransac")
    (True, False)
    """
    return unit.startswith("hw")


def source_of(root: Path, unit: str) -> Path:
    """Return where a unit's source belongs."""
    return root / ("solutions" if is_homework(unit) else "notebooks/source") / f"{unit}.py"


def require_source(root: Path, unit: str) -> Path:
    """Return the source of a listed unit, which must exist."""
    if not (source := source_of(root, unit)).is_file():
        raise CourseError(f"{UNITS} lists {unit}, but there is no {source.relative_to(root)}")
    return source


def is_called(source: Path, name: str) -> bool:
    """Tell whether a name is a unit's number, or its whole name.

    >>> is_called(Path("hw06_ransac.py"), "hw06")
    True
    """
    return name in (source.stem, source.stem.partition("_")[0])
