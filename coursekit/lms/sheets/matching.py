"""Which row is a student's, and which column is the homework's. Neither is ever a guess."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from coursekit.errors import CourseError
from coursekit.lms.sheets.layouts import Column, Layout, Person

HOMEWORK = r"(?<![a-z])(?:hw|homework|assignment)"


def rows_of(students: Iterable[str], people: list[Person]) -> dict[str, set[int]]:
    """Find each student among the people: by login or e-mail, else by number, else by name."""
    logins, numbers, names = (defaultdict[str, set[int]](set) for _ in range(3))
    for index, person in enumerate(people):
        for login in person.logins:
            logins[_plain_id(login)].add(index)
        numbers[_plain_id(person.number)].add(index)
        names[_plain_name(person.name)].add(index)
    for table in logins, numbers, names:
        table.pop("", None)

    def find(student: str) -> set[int]:
        name, _, number = student.rpartition("_")
        numbered = {i for i in numbers[_plain_id(number)] if _could_be(name, people[i])}
        if not name and numbered:
            return numbered
        return logins[_plain_id(student)] or numbered or names[_plain_name(student)]

    return {student: find(student) for student in students}


def choose_column(layout: Layout, homework: str, position: int, wanted: str | None) -> Column:
    """Return the column that is `wanted`, or else the one named after the homework.

    `position` counts the homework among those taught. Where it differs from the homework's own
    number, a column called "Homework 6" could mean either, and is passed over.
    """
    columns = layout.columns
    if wanted:
        found = [
            c for c in columns if wanted.casefold() in (c.header.casefold(), c.title.casefold())
        ]
        found = found or [c for c in columns if wanted.casefold() in c.header.casefold()]
    else:
        code, _, topic = homework.partition("_")
        number, topic = int(code.removeprefix("hw")), topic.replace("_", r"[\W_]*")
        patterns = [
            rf"(?<![a-z]){code}(?!\d)",
            *[rf"{HOMEWORK}[\W_]*0*{number}(?!\d)"] * (number == position),
            rf"{HOMEWORK}.*{topic}|{topic}.*{HOMEWORK}|^{topic}$",
            *[rf"^\D*$|(?<!\d)0*{number}(?!\d)"] * (len(columns) == 1),
        ]
        matches = ([c for c in columns if re.search(p, c.title, re.IGNORECASE)] for p in patterns)
        found = next(filter(None, matches), [])
    if len(found) != 1:
        choices = ", ".join(repr(column.header) for column in found or columns) or "it has none"
        raise CourseError(
            f"cannot tell which column is {wanted or homework}; name one with --column: {choices}"
        )
    return found[0]


def _could_be(name: str, person: Person) -> bool:
    """Say whether a name shares a word with a row, so that a folder `group_3` is not number 3.

    Anonymous marking puts no name in a download, or the word for "Participant". A name that the
    sheet's encoding has garbled is no evidence either way.
    """
    if not name or "?" in person.name or not person.name.isprintable():
        return True
    words = _unaccented(f"{person.name} {person.row[0]}")
    return any(
        word in "".join(_unaccented(name)) for word in words if word[1:] or not word.isascii()
    )


def _unaccented(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W\d_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _plain_id(text: str) -> str:
    """Undo what spreadsheets do to numbers.

    >>> _plain_id("00123"), _plain_id("123.0"), _plain_id("'123"), _plain_id("ALee")
    ('123', '123', '123', 'alee')
    """
    number = re.fullmatch(r"""[='"]*0*(\d+)(?:[.,]00?)?"?""", text)
    return number[1] if number else unicodedata.normalize("NFC", text).casefold()


def _plain_name(text: str) -> str:
    """Spell a name without its order, case or punctuation.

    >>> _plain_name("Lee, Ann") == _plain_name("ann_lee")
    True
    """
    return " ".join(sorted(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())))
