"""Reading files that people edit, and writing files so that nothing is lost."""

import os
from pathlib import Path

from coursekit.errors import CourseError

DRAFT = ".draft"


def read_text(path: Path) -> str:
    """Read UTF-8, with or without the byte-order mark that some editors add."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8; save it in that encoding") from None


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
