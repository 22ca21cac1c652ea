"""Which files make up the course. The wheel's build hook runs this, so it imports no other part."""

from fnmatch import fnmatch
from pathlib import Path

PACKAGES = ("robustlib", "coursekit")
MATERIAL = (
    *("notebooks", "solutions", "assignments", "tests", "docs", "benchmarks", ".ci"),
    *("README.md", "CHANGELOG.md", "LICENSE", "Makefile", ".gitignore", "nbgrader_config.py"),
    *("pyproject.toml", "constraints.txt", "environment.yml", "units.txt"),
)
BUNDLE = "bundled"  # the folder of an installed coursekit that holds the MATERIAL

LITTER = (".*", "__pycache__", "*.pyc", "*~", "Thumbs.db")
STUDENT_DATA = ("submitted", "autograded", "feedback", "gradebook.db*", "grades.csv")


def files_under(folder: Path, skip: tuple[str, ...] = LITTER) -> list[Path]:
    """List the files at or below a path, but for those with a file or folder name to skip."""
    if not folder.is_dir():
        return [folder] if folder.exists() else []
    kept = (path for path in folder.iterdir() if not any(fnmatch(path.name, s) for s in skip))
    return [file for path in sorted(kept) for file in files_under(path, skip)]


def course_files(root: Path, entries: tuple[str, ...]) -> dict[str, Path]:
    """Map the relative name of each file of these top-level entries to its path."""
    return {
        file.relative_to(root).as_posix(): file
        for entry in entries
        for file in files_under(root / entry, (*LITTER, *STUDENT_DATA, BUNDLE))
    }
