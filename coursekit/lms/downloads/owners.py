"""Whose each file of a download is, by the names that the three systems give."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from os.path import commonprefix
from zipfile import BadZipFile

from coursekit.lms.downloads.entries import Entry

CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>\d+|anon_[A-Za-z0-9]{5})_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
MOODLE = re.compile(r"(?P<student>.*?_\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
BLACKBOARD = re.compile(
    r"(?P<head>.+?)_(?:attempt|[^\W\d_]+)_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
HOMEWORK_FOLDER = re.compile(r"(?i)hw\d\d(_[a-z0-9_]+)?")
MOST_DRAFTS = 3  # a lone folder with more notebooks than this is a class, not a student


@dataclass
class Claim:
    """The entries that are one student's, with paths as that student had them."""

    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_stray: bool = False


def claims(entries: list[Entry]) -> dict[str, Claim]:
    """Share out a download. A file that is nobody's makes a claim under its own name."""
    found: dict[str, Claim] = defaultdict(Claim)
    blackboard, strays = [], []
    for entry in _unwrapped(entries):
        top, *below = entry.parts
        if match := MOODLE.fullmatch(top):
            found[match["student"]].entries.append(entry.at(*filter(None, [match["file"], *below])))
        elif below or not entry.open:
            found[top].entries.append(entry.at(*below))
        elif match := BLACKBOARD.fullmatch(top):
            blackboard.append((match, entry))
        elif match := CANVAS.fullmatch(top):
            claim = found["_".join(filter(None, match.group("name", "id")))]
            claim.entries.append(entry.at(match["file"]))
            claim.notes = ["Canvas marks this submission as late."] if match["late"] else []
        else:
            strays.append(entry)
    for student, claim in _latest_attempts(blackboard).items():
        found[student].entries += claim.entries
        found[student].notes += claim.notes
    for entry in strays:
        name = entry.parts[0]
        stem = name.removesuffix(".ipynb")
        claim = found[stem if stem.strip(".") and stem not in found else name]
        claim.entries.append(entry)
        claim.is_stray = True
        claim.notes.append(f"{name} is in no student's folder, and its name does not say whose.")
    return found


def is_from_lms(name: str) -> bool:
    """Say whether one of the three systems gave a file this name.

    >>> is_from_lms("leeann_LATE_41_907_hw06.ipynb"), is_from_lms("hw06.ipynb")
    (True, False)
    """
    return any(pattern.fullmatch(name) for pattern in (CANVAS, MOODLE, BLACKBOARD))


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """Step into a lone folder that holds the class, and not one student's work."""
    folders = {e.parts[0] for e in entries if len(e.parts) > 1 or not e.open}
    if len(folders) != 1 or MOODLE.fullmatch(wrapper := folders.pop()):
        return entries
    beside = [e for e in entries if e.parts[0] != wrapper]
    inside = [e.at(*e.parts[1:]) for e in entries if e.parts[0] == wrapper and e.parts[1:]]
    work = [e.parts for e in inside if e.parts[-1].lower().endswith((".ipynb", ".zip"))]
    loose = [parts for parts in work if len(parts) == 1]
    # nbgrader's own layout is <student>/<homework>/<file>, where the homework is no student.
    students = {
        parts[0]
        for parts in work
        if parts[2:] or (parts[1:] and not HOMEWORK_FOLDER.match(parts[0]))
    }
    if any(is_from_lms(e.parts[0]) for e in beside):
        return entries
    is_class = len(students) > len(loose) or (len(loose) > MOST_DRAFTS and not beside)
    if is_class or any(is_from_lms(e.parts[0]) for e in inside):
        return _unwrapped(inside + beside)
    return entries


def _latest_attempts(files: list[tuple[re.Match[str], Entry]]) -> dict[str, Claim]:
    """Keep each Blackboard user's last attempt, less its receipt."""
    title = _assignment_title(files)
    attempts: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for match, entry in files:
        attempt = attempts[match["head"].removeprefix(title) or match["head"]][match["time"]]
        attempt += [entry.at(match["file"])] if match["file"] else []
    return {
        student: Claim(
            times[max(times)],
            [f"This is the last of {len(times)} attempts, made at {max(times)}."]
            * (len(times) > 1),
        )
        for student, times in attempts.items()
    }


def _assignment_title(files: list[tuple[re.Match[str], Entry]]) -> str:
    """Title and username may both hold underscores. A receipt begins "Name: Ann Lee (alee)"."""
    for match, entry in files:
        if not match["file"] and entry.open:
            with suppress(BadZipFile), entry.open() as receipt:
                for user in re.findall(
                    r"\(([^()]+)\)", receipt.readline(500).decode(errors="ignore")
                ):
                    if match["head"].endswith(f"_{user}"):
                        return match["head"].removesuffix(user)
    shared = commonprefix([match["head"] for match, _ in files])  # noqa: RUF071
    return shared[: shared.rfind("_") + 1]
