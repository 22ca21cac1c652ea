"""Putting a site in its folder. A list of checksums there tells our files from the user's."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from coursekit.contents import files_under
from coursekit.errors import CourseError
from coursekit.files import refuse_to_overwrite

RECORD = ".course-site"


def publish(draft: Path, out: Path) -> None:
    """Copy a site to `out`, in place of the one that is there."""
    files = {file.relative_to(draft).as_posix(): file for file in files_under(draft, skip=())}
    sums = {name: _checksum(file) for name, file in files.items()}
    changed = [name for name in files if _checksum(out / name) != sums[name]]
    refuse_to_lose(out, changed)
    for name, checksum in _record(out).items():
        if sums.get(name) != checksum == _checksum(out / name):
            (out / name).unlink()
    for name in changed:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(files[name], out / name)
    lines = (f"{checksum}  {name}\n" for name, checksum in sums.items())
    (out / RECORD).write_text("".join(lines), encoding="utf-8")


def refuse_to_lose(out: Path, names: Iterable[str]) -> None:
    """Require that each of these files is new, or is just as an earlier build left it."""
    record = _record(out)
    for name in names:
        if name not in record or not (out / name).is_file():
            refuse_to_overwrite(out, [name])
        elif _checksum(out / name) != record[name]:
            raise CourseError(f"{out / name} has been edited, so nothing was written; move it away")


def _record(out: Path) -> dict[str, str]:
    """Map each file of the earlier site, if there is one, to its checksum."""
    lines = (out / RECORD).read_text("utf-8").splitlines() if (out / RECORD).is_file() else []
    record = {name: checksum for checksum, _, name in (line.partition("  ") for line in lines)}
    return {
        name: record[name] for name in record if out.resolve() in (out / name).resolve().parents
    }


def _checksum(file: Path) -> str | None:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.is_file() else None
