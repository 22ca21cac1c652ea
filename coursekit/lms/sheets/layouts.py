"""Where each system's grade sheet keeps its students and its assignments."""

import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.lms.sheets.sheet import MOST_TITLE_ROWS, Row, Sheet, readings

NUMBER = re.compile(r"\d[\d.,\s]*([Ee][+-]?\d\d?)?")
CANVAS_COLUMN = re.compile(r"(?s)(?P<title>.+?)\s*\(\d+\)")
BLACKBOARD_COLUMN = re.compile(
    r"(?s)(?P<title>.+?)\s*\[[^[\]:]*:\s*(?P<most>\d[\d.,]*)\s*(?P<kind>[^]]*)\]\s*(\|\s*\d+)?"
)
BLACKBOARD_NOT_POINTS = re.compile(r"(?i)percent|letter|text|complete")
PARTICIPANT = re.compile(r"(?i)[^\W\d_][^\d_]*?\s*(\d+)")  # "Participant 7", in any language
LOGINS = re.compile(r"(?i)id|sis (user|login) id|integration id|username|student id|id number")


@dataclass(frozen=True)
class Person:
    """A student's row. `number` is the one that ends their id in this system's downloads."""

    row: Row
    name: str
    number: str
    logins: list[str]


@dataclass(frozen=True)
class Column:
    """An assignment's column, and its maximum as the sheet writes it."""

    index: int
    header: str
    title: str
    most: str
    takes_points: bool = True


@dataclass(frozen=True)
class Layout:
    """What a sheet holds."""

    system: str
    sheet: Sheet
    people: list[Person]
    columns: list[Column]


def read_layout(path: Path) -> Layout:
    """Recognise a grade sheet, whatever its delimiter, even with rows above its header."""
    for sheet in readings(path):
        for top, header in enumerate(sheet.rows[:MOST_TITLE_ROWS]):
            for recognise in _canvas, _blackboard, _moodle:
                if layout := recognise(sheet, header, sheet.rows[top + 1 :]):
                    return layout
    raise CourseError(
        f"{path} is not a Canvas gradebook, a Moodle grading worksheet or a Blackboard Grade "
        "Center download with its header row; docs/instructor.md says where to find each"
    )


def _canvas(sheet: Sheet, header: Row, rows: list[Row]) -> Layout | None:
    names = _columns(header, "student", "firstname", "lastname")
    if not names or not (ids := _columns(header, "id")):
        return None
    points = _canvas_points(rows, ids[0])
    columns = [
        Column(index, text, match["title"], points[index] if points else "")
        for index, text in enumerate(header.cells)
        if (match := CANVAS_COLUMN.fullmatch(text)) and not (points and "(" in points[index])
    ]
    people = [_person(header, row, names, row[ids[0]]) for row in rows if row[ids[0]]]
    return Layout("Canvas", sheet, people, columns)


def _canvas_points(rows: list[Row], id_column: int) -> Row | None:
    """Find the maxima by their label or, in any language, as the numbers above the students."""
    labelled = (row for row in rows if _columns(row, "points possible"))
    above = takewhile(lambda row: not row[id_column], rows)
    numeric = (row for row in above if any(map(NUMBER.fullmatch, row.cells)))
    return next(labelled, None) or next(numeric, None)


def _blackboard(sheet: Sheet, header: Row, rows: list[Row]) -> Layout | None:
    columns = [
        Column(index, text, m["title"], m["most"], not BLACKBOARD_NOT_POINTS.match(m["kind"]))
        for index, text in enumerate(header.cells)
        if (m := BLACKBOARD_COLUMN.fullmatch(text))
    ]
    if not columns:
        return None
    # In other languages, the first three columns are still last name, first name and username.
    names = _columns(header, "first name", "last name") or [1, 0]
    [user] = _columns(header, "username")[:1] or [2]
    people = [_person(header, row, names, "", row[user]) for row in rows if row[user]]
    return Layout("Blackboard", sheet, people, columns)


def _moodle(sheet: Sheet, header: Row, rows: list[Row]) -> Layout | None:
    [identifier] = _columns(header, "identifier")[:1] or [0]
    matches = [(row, match) for row in rows if (match := PARTICIPANT.fullmatch(row[identifier]))]
    if not matches or matches[0][0] is not rows[0] or PARTICIPANT.fullmatch(header[identifier]):
        return None
    rows = [row for row, _ in matches]
    [most] = _columns(header, "maximum grade", "scale")[:1] or [_moodle_maximum(header, rows)]
    if not most:
        return None
    [grade] = _columns(header, "grade")[:1] or [most - 1]
    stated = next((row[most] for row in rows if row[most]), "")
    column = Column(grade, header[grade], "", stated, header[most].lower() != "scale")
    names = _columns(header, "full name") or [identifier + 1]
    people = [_person(header, row, names, match[1]) for row, match in matches]
    return Layout("Moodle", sheet, people, [column])


def _moodle_maximum(header: Row, rows: list[Row]) -> int:
    """Find Grade, Maximum Grade and Grade can be changed by their contents, in any language."""
    for index in reversed(range(3, len(header.cells) - 2)):
        before, here, after = ({row[index + step] for row in rows} for step in (-1, 0, 1))
        is_maximum = len(here) == 1 and all(map(NUMBER.fullmatch, here | (before - {"", "-"})))
        if is_maximum and all(text and not NUMBER.fullmatch(text) for text in after):
            return index
    return 0


def _columns(header: Row, *titles: str) -> list[int]:
    found = [" ".join(text.lower().replace("_", " ").split()) for text in header.cells]
    return [found.index(title) for title in titles if title in found]


def _person(header: Row, row: Row, names: list[int], number: str, *logins: str) -> Person:
    known = [
        text
        for title, text in zip(header.cells, row.cells, strict=False)
        if LOGINS.fullmatch(title) or re.fullmatch(r"[^@\s]+@[^@\s]+", text)
    ]
    mailboxes = [text.partition("@")[0] for text in known]
    name = " ".join(row[column] for column in names)
    return Person(row, name, number, [*logins, *known, *mailboxes])
