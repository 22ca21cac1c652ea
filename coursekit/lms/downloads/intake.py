"""Unpacking a download, a folder for each student."""

import lzma
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import IO
from zipfile import BadZipFile, ZipFile

from coursekit.errors import CourseError
from coursekit.lms.downloads.entries import Entry, Limit, folder_entries, zip_entries
from coursekit.lms.downloads.owners import claims, is_from_lms

DOWNLOAD = Limit(megabytes=5000, entries=100_000)
STUDENT_ZIP = Limit(megabytes=100, entries=2000)
# A damaged, encrypted or exotic zip raises any of these.
UNREADABLE = (BadZipFile, EOFError, RuntimeError, UnicodeError, zlib.error, lzma.LZMAError)
NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"|?*\\]|^\.+$')


@dataclass(frozen=True)
class HandIn:
    """One student's latest attempt, and what the instructor should know about it.

    `student` is `name_userid` from Canvas, `Full name_participantid` from Moodle, the username from
    Blackboard, and otherwise the folder's name. It is one component of a path, but any text.
    """

    student: str
    files: list[Path]
    notes: list[str]


def read_download(path: Path, unpack_to: Path) -> list[HandIn]:
    """Copy the submissions in a zip or a folder to new folders in `unpack_to`, sorted by student.

    Files get back the names that students gave them, and a student's own zip is unpacked. A file
    that is nobody's comes as a hand-in of its own, with a note.

    Raises:
        CourseError: The download is unreadable, empty or too large, or holds a link or a path that
            leads out of it. Such a fault in one student's own zip is only a note.
    """
    with ExitStack() as stack:
        entries = DOWNLOAD.admit(str(path), _entries(path, stack))
        files = [entry for entry in entries if entry.open]
        if len(files) == 1 and (only := files[0]).open and _may_be_download(only):
            # A lone zip is the download itself, unless it holds one student's work.
            inner = _zip_entries(stack.enter_context(only.open()), only.parts[-1], stack)
            contents = DOWNLOAD.admit(only.parts[-1], inner)
            if sum(not claim.is_stray for claim in claims(contents).values()) > 1:
                entries = contents
        if not (found := claims(entries)):
            raise CourseError(f"{path} holds no submissions")
        unpack_to.mkdir(parents=True, exist_ok=True)
        hand_ins = []
        for student, claim in sorted(found.items()):
            hand_in = HandIn(student, [], claim.notes)
            _unpack(claim.entries, Path(mkdtemp(dir=unpack_to)), hand_in)
            _open_own_zips(hand_in)
            hand_ins.append(hand_in)
        return hand_ins


def _may_be_download(entry: Entry) -> bool:
    return entry.parts[-1].lower().endswith(".zip") and not any(map(is_from_lms, entry.parts))


def _entries(path: Path, stack: ExitStack) -> Iterator[Entry]:
    if path.is_dir():
        return folder_entries(path)
    if not path.is_file():
        raise CourseError(f"there is no file or folder {path}")
    return _zip_entries(path, str(path), stack)


def _zip_entries(file: Path | IO[bytes], name: str, stack: ExitStack) -> Iterator[Entry]:
    try:
        return zip_entries(stack.enter_context(ZipFile(file)), name)
    except UNREADABLE:
        raise CourseError(f"{name} is neither a folder nor a whole zip file") from None


def _unpack(entries: list[Entry], folder: Path, hand_in: HandIn) -> None:
    for entry in entries:
        if not entry.open:
            continue
        *above, name = [NOT_IN_FILE_NAMES.sub("_", part)[-60:] for part in entry.parts or ["file"]]
        target = folder.joinpath(*above[-2:], name)
        if target.exists() or any(parent.is_file() for parent in target.parents[:2]):
            target = Path(mkdtemp(dir=folder), name)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with entry.open() as source, target.open("xb") as copy:
                shutil.copyfileobj(source, copy)
            hand_in.files.append(target)
        except (*UNREADABLE, PermissionError):
            hand_in.notes.append(f"{name} is damaged or locked, and was not read.")


def _open_own_zips(hand_in: HandIn) -> None:
    """Replace a student's zips by their contents, within one limit for them all."""
    unpacked: list[Entry] = []
    for file in [file for file in hand_in.files if file.suffix.lower() == ".zip"]:
        try:
            with ZipFile(file) as archive:
                entries = STUDENT_ZIP.admit(file.name, zip_entries(archive, file.name))
                unpacked = STUDENT_ZIP.admit(file.name, unpacked + entries)
                _unpack(entries, Path(mkdtemp(dir=file.parent)), hand_in)
            hand_in.files.remove(file)
        except (CourseError, OSError, *UNREADABLE) as error:
            hand_in.notes.append(f"{file.name} was not unpacked: {error}.")
