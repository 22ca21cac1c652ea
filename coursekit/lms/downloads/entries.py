"""The contents of a zip or a folder, checked before anything is unpacked."""

import re
import stat
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZipFile, ZipInfo

from coursekit.errors import CourseError
from coursekit.text import encodable

LITTER = re.compile(
    r"__MACOSX|__pycache__|\.(_.*|DS_Store|ipynb_checkpoints|git|venv)|Thumbs\.db|desktop\.ini"
)
UTF8_FLAG = 0x800


@dataclass(frozen=True)
class Entry:
    """A file, or with no `open` a folder."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None

    def at(self, *parts: str) -> "Entry":
        """Return the same entry under another path."""
        return replace(self, parts=parts)


@dataclass(frozen=True)
class Limit:
    """The most that a zip or a folder may hold, once unpacked."""

    megabytes: int
    entries: int

    def admit(self, name: str, entries: Iterable[Entry]) -> list[Entry]:
        """List the entries, and stop as soon as they are too many or too large."""
        admitted, size = [], 0
        for entry in entries:
            admitted.append(entry)
            size += entry.size
            if size > self.megabytes * 10**6:
                raise CourseError(f"{name} holds over {self.megabytes:,} MB, which is the limit")
            if len(admitted) > self.entries:
                raise CourseError(f"{name} holds over {self.entries:,} files, which is the limit")
        return admitted


def zip_entries(archive: ZipFile, name: str) -> Iterator[Entry]:
    """List a zip, refusing links and paths that lead out of it."""
    for info in archive.infolist():
        path = _decoded_name(info).replace("\\", "/")
        parts = tuple(part for part in path.split("/") if part not in ("", "."))
        if ".." in parts or re.match("/|[A-Za-z]:/", path):
            raise CourseError(f"{name} holds a path that leads out of it: {path!r}")
        if not parts or any(map(LITTER.fullmatch, parts)):
            continue
        if stat.S_ISLNK(info.external_attr >> 16):
            raise CourseError(f"{name} holds a link, {path!r}; put the file itself in its place")
        opener = None if path.endswith("/") else partial(archive.open, info)
        yield Entry(tuple(map(_composed, parts)), info.file_size, opener)


def folder_entries(folder: Path, above: tuple[str, ...] = ()) -> Iterator[Entry]:
    """List a folder, refusing links."""
    for path in sorted(folder.iterdir()):
        if LITTER.fullmatch(path.name):
            continue
        parts, status = (*above, _composed(path.name)), path.lstat()
        if stat.S_ISDIR(status.st_mode):
            yield Entry(parts)
            yield from folder_entries(path, parts)
        elif stat.S_ISREG(status.st_mode):
            yield Entry(parts, status.st_size, partial(_open_bytes, path))
        else:
            raise CourseError(f"{path} is a link or a device; put the file itself in its place")


def _open_bytes(path: Path) -> IO[bytes]:
    return path.open("rb")


def _decoded_name(info: ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    if not info.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _composed(name: str) -> str:
    """Spell each accent one way, and replace bytes that are not text."""
    return unicodedata.normalize("NFC", encodable(name))
