"""The order of teaching, from `units.txt`."""

from pathlib import Path

from coursekit.errors import CourseError

UNITS = "units.txt"


def listed_units(root: Path) -> list[str]:
    """Return the names of the lectures and homework that are taught, in order."""
    lines = (root / UNITS).read_text(encoding="utf-8-sig").splitlines()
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


def is_called(unit: str, name: str) -> bool:
    """Say whether `name` is a unit's number or its whole name.

    >>> is_called("hw06_ransac", "hw06"), is_called("hw06_ransac", "hw0")
    (True, False)
    """
    return name in (unit, unit.partition("_")[0])


def source_of(root: Path, unit: str) -> Path:
    """Return where a unit's source belongs."""
    return root / ("solutions" if is_homework(unit) else "notebooks/source") / f"{unit}.py"
