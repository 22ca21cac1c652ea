"""A working copy of the course: finding it, where it keeps things, and laying out a new one."""

import shutil
from pathlib import Path

from coursekit.contents import BUNDLE, MATERIAL, PACKAGES, course_files
from coursekit.errors import CourseError
from coursekit.files import refuse_to_overwrite

CONFIG, GRADEBOOK = "nbgrader_config.py", "gradebook.db"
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


def notebook_path(root: Path, folder: str, name: str) -> Path:
    """Return where nbgrader keeps a homework's notebook within one of its folders."""
    return root / folder / name / f"{name}.ipynb"


def gradebook_url(course: Path) -> str:
    """Return the address of a course's database."""
    return f"sqlite:///{course / GRADEBOOK}"


def lay_out(folder: Path) -> int:
    """Copy the installed course into a folder, and return the number of files."""
    files = course_files(COURSEKIT.parent, PACKAGES) | course_files(installed_material(), MATERIAL)
    refuse_to_overwrite(folder, list(files))
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, folder / name)
    return len(files)
