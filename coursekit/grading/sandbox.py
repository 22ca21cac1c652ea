"""Which of this machine's files a student's code may read, and whether that can be enforced."""

import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from coursekit.contents import PACKAGES
from coursekit.errors import CourseError
from coursekit.grading.student import landlock, seccomp
from coursekit.workspace import CONFIG, COURSEKIT

SYSTEM_FILES = (
    *("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/fonts"),
    *("/dev/urandom", "/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def no_confinement(cause: object) -> CourseError:
    """Return the refusal to run students' code here, with the ways round it."""
    return CourseError(
        f"students' code cannot be confined here ({cause}). Grade on Linux 5.13 or later, with "
        "Landlock and libseccomp: on Windows in WSL 2, on macOS in a Linux virtual machine, or "
        "from either through --scheduler. To run the code with all your rights, pass --no-sandbox"
    )


def require_confinement() -> None:
    """Refuse unless this system has both Landlock and seccomp."""
    if sys.platform != "linux":
        raise no_confinement("this is not Linux")
    try:
        landlock.version()
    except OSError as error:
        raise no_confinement(f"Landlock: {error.strerror}") from None
    try:
        seccomp.library()
    except OSError as error:
        raise no_confinement(error) from None


def package_folders() -> list[Path]:
    """List the folders on the import path into which packages have been installed."""
    folders = dict.fromkeys(Path(entry).resolve() for entry in sys.path if entry)
    return [f for f in folders if any(f.glob("*.dist-info")) and not (f / CONFIG).exists()]


def readable_paths(private: list[Path]) -> list[str]:
    """List Python, its packages and the system's libraries, less the course and `private`."""
    packages = package_folders()
    libraries = [Path(sys.base_prefix, "lib"), Path(sys.prefix, "lib"), *_loaded_library_folders()]
    roots = {root.resolve() for root in [*libraries, Path(sysconfig.get_path("stdlib"))]}
    closed = {path.resolve() for path in [*private, COURSEKIT]}
    # Another Python's packages may hold another copy of the course.
    for pattern in "*-packages", "python*/*-packages":
        closed |= {folder.resolve() for root in roots for folder in root.glob(pattern)}
    closed -= set(packages)
    # An upgrade that pip did not finish leaves a copy whose name starts with a tilde.
    closed |= {
        path.resolve() for f in packages for name in PACKAGES for path in f.glob(f"?{name[1:]}*")
    }
    enclosing = {parent for path in closed for parent in path.parents}
    opened = {path for root in [*roots, *packages] for path in _around(root, closed, enclosing)}
    return [*SYSTEM_FILES, *sorted(map(str, opened))]


def _loaded_library_folders() -> Iterator[Path]:
    for line in Path("/proc/self/maps").read_text().splitlines():
        if "/libc.so" in line or "/ld-" in line:
            yield Path(line.split(maxsplit=5)[5]).parent


def _around(path: Path, closed: set[Path], enclosing: set[Path]) -> Iterator[Path]:
    """Cover a path, but for what is closed beneath it: Landlock can only add, not subtract."""
    if path in enclosing:
        for child in path.iterdir():
            target = child.resolve()
            is_stray_link = child.is_symlink() and (
                target in enclosing or closed & {target, *target.parents}
            )
            if not is_stray_link:
                yield from _around(target, closed, enclosing)
    elif path not in closed:
        yield path
