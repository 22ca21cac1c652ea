"""File names for students, whose ids may be any text."""

import re
import sys
import unicodedata
from collections import Counter
from hashlib import sha256

UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]|^[. ]|[. ]$|(?i:^(con|prn|aux|nul|com\d|lpt\d)\b)')
MOST_BYTES = 150


def file_names(students: list[str]) -> dict[str, str]:
    """Name each student's file, apart from all others even where letter case does not count.

    >>> file_names(["Lee [TA]", "../x", "ann", "Ann"])  # doctest: +ELLIPSIS
    {'Lee [TA]': 'Lee [TA]', '../x': '_._x-...', 'ann': 'ann-...', 'Ann': 'Ann-...'}
    """
    spellings = Counter(map(_folded, students))
    names = {}
    for student in students:
        raw = student.encode(errors="replace")
        name = UNSAFE.sub("_", raw[:MOST_BYTES].decode(errors="ignore"))
        is_clear = name == student and name and spellings[_folded(student)] == 1
        names[student] = name if is_clear else f"{name}-{sha256(raw).hexdigest()[:10]}"
    return names


def folder_name(student: str, file_name: str) -> str:
    """Name a student's folder. Formgrader looks under the id, so keep that wherever it can be."""
    is_component = re.fullmatch(r"(?!\.\.?$)[^/\0]+", student) and len(student.encode()) < 256
    return student if is_component and sys.platform == "linux" else file_name


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
