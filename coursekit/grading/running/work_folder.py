"""Measuring and emptying a student's working folder, which may hold anything."""

import os
from pathlib import Path
from uuid import uuid4

MOST_BYTES, MOST_ENTRIES = 200 << 20, 2000


def is_overfull(folder: Path) -> bool:
    """Tell whether a folder is past the limits, or has been made impossible to measure."""
    size, entries, pending = 0, 0, [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as found:
                for entry in found:
                    size, entries = size + entry.stat(follow_symlinks=False).st_size, entries + 1
                    if size > MOST_BYTES or entries > MOST_ENTRIES:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue  # the code is still at work
        except OSError:
            return True
    return False


def empty(folder: Path) -> None:
    """Delete what a folder holds, however deeply it is nested and whatever its permissions."""
    while entries := list(os.scandir(folder)):
        for entry in entries:
            path = Path(entry.path)
            if not entry.is_dir(follow_symlinks=False):
                path.unlink()
                continue
            path.chmod(0o700)
            for inner in list(path.iterdir()):
                if not inner.is_symlink():
                    inner.chmod(0o700)
                inner.rename(folder / uuid4().hex)
            path.rmdir()
