"""Writing files so that nothing is lost, whether by a kill or by a name that is taken."""

import os
from pathlib import Path

from coursekit.errors import CourseError

DRAFT = ".draft"


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file completely or not at all. Text has the same bytes on every system."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}{DRAFT}")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    draft.replace(path)


def refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    """Require that files of these names can be made in a folder without replacing anything."""
    for target in (folder / name for name in names):
        blockers = [path for path in target.parents if os.path.lexists(path) and not path.is_dir()]
        if blockers or os.path.lexists(target):
            taken = blockers[0] if blockers else target
            raise CourseError(f"{taken} exists already, so nothing was written; choose a new name")
