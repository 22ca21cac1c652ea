"""A CSV file in which a few cells change, and every other byte stays as it was."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from coursekit.errors import CourseError

MOST_MEGABYTES, MOST_TITLE_ROWS = 20, 20
DELIMITERS = ",;\t"
UTF16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Row:
    """The text of each cell, without quotes or padding, and where the cell lies in the file."""

    cells: list[str]
    spans: list[tuple[int, int]]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet:
    """A file's rows, as read with one delimiter."""

    def __init__(self, text: str, encoding: str, delimiter: str) -> None:
        self.text, self.encoding, self.delimiter = text, encoding, delimiter
        self.rows = [row for row in _rows(text, delimiter) if any(row.cells)]

    def filled(self, column: int, values: list[tuple[Row, str]]) -> bytes:
        """Return the file with new values in one column. The rows must be in the file's order."""
        pieces, position = [], 0
        for row, value in values:
            missing = max(0, column + 1 - len(row.spans))  # spreadsheets drop empty last cells
            start, end = (row.spans[-1][1],) * 2 if missing else row.spans[column]
            if self.delimiter in value or self.text[start:end].startswith('"'):
                value = f'"{value}"'
            pieces += [self.text[position:start], self.delimiter * missing, value]
            position = end
        return "".join([*pieces, self.text[position:]]).encode(self.encoding, "surrogateescape")


def readings(path: Path) -> list[Sheet]:
    """Read a file with each delimiter, widest first. Bytes that are not UTF-8 pass through."""
    if path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise CourseError(f"{path} is over {MOST_MEGABYTES} MB, which is the limit for a sheet")
    data = path.read_bytes()
    if data.startswith(WORKBOOKS):
        raise CourseError(f"{path} is a workbook or a zip; save the grade sheet as CSV")
    encoding = UTF16.get(data[:2], "utf-8")
    try:
        text = data.decode(encoding, "surrogateescape")
    except UnicodeError:
        raise CourseError(f"{path} is damaged; export the grade sheet again") from None
    sheets = [Sheet(text, encoding, delimiter) for delimiter in DELIMITERS]
    return sorted(
        sheets, key=lambda sheet: -sum(len(r.cells) for r in sheet.rows[:MOST_TITLE_ROWS])
    )


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    cell = re.compile(rf'( *"((?:[^"]|"")*+)" *|[^{delimiter}\r\n]*)({delimiter}|\r\n?|\n|\Z)')
    row = Row([], [])
    for match in cell.finditer(text, pos=text.startswith("\ufeff")):
        value = match[1] if match[2] is None else match[2].replace('""', '"')
        row.cells.append(value.strip())
        row.spans.append(match.span(1))
        if match[3] != delimiter:
            yield row
            row = Row([], [])
