"""Finding a working copy of the course, and laying out a new one."""

import os
import shutil
from pathlib import Path

from coursekit.contents import BUNDLE, MATERIAL, PACKAGES, course_files
from coursekit.errors import CourseError

CONFIG = "nbgrader_config.py"
COURSEKIT = Path(__file__).parent


def find_root(start: Path) -> Path:
    """Return the nearest folder, at or above `start`, that is a working copy."""
    for folder in (start, *start.parents):
        if (folder / CONFIG).is_file() and (folder / "robustlib").is_dir():
            return folder
    raise CourseError(f"{start} is not in a course; go to yours, or make one: `course init DIR`")


def installed_material() -> Path:
    """Return the folder with this installation's notebooks, solutions and configuration."""
    return COURSEKIT / BUNDLE if (COURSEKIT / BUNDLE).is_dir() else COURSEKIT.parent


def refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    """Require that files of these names can be made in a folder without replacing anything."""
    for target in (folder / name for name in names):
        blockers = [path for path in target.parents if os.path.lexists(path) and not path.is_dir()]
        if blockers or os.path.lexists(target):
            taken = blockers[0] if blockers else target
            raise CourseError(f"{taken} exists already, so nothing was written; choose a new name")


def lay_out(folder: Path) -> int:
    """Copy the installed course into a folder, and return the number of files."""
    files = course_files(COURSEKIT.parent, PACKAGES) | course_files(installed_material(), MATERIAL)
    refuse_to_overwrite(folder, list(files))
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / name)
    return len(files)
