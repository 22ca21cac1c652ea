"""Putting totals into a sheet's column, with an account of every student who gets none."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from coursekit.errors import CourseError
from coursekit.gradebook.totals import Total
from coursekit.lms.sheets.layouts import NUMBER, Column, Layout, Person
from coursekit.lms.sheets.matching import rows_of
from coursekit.lms.sheets.sheet import Row, Sheet

EXCUSED = ("ex", "exempt", "excused")


@dataclass(frozen=True)
class Filled:
    """The new file, a sentence on what went into it, and students by what befell them."""

    content: bytes
    summary: str
    remarks: dict[str, list[str]]


def fill(layout: Layout, column: Column, totals: dict[str, Total]) -> Filled:
    """Write each complete total into its student's row, scaled to the column's maximum."""
    if not column.takes_points:
        raise CourseError(
            f"{column.header!r} does not take points; set it to points in {layout.system}, "
            "and download the sheet again"
        )
    most, point = _number(column.most), _decimal_point(layout.sheet, column)
    remarks: dict[str, list[str]] = defaultdict(list)
    values: list[tuple[Row, str]] = []
    for person, student in _pair_up(layout.people, totals, remarks):
        total, old = totals[student], person.row[column.index]
        if not total.marked:
            remarks["Not filled in, since the submission is not graded"].append(student)
        elif total.marked < total.cells:
            remarks["Not filled in, since a part is still to be marked"].append(student)
        elif old.lower() in EXCUSED:
            remarks["Not filled in, since the sheet excuses them"].append(student)
        else:
            score = round(total.score * (most or total.most) / total.most, 2)
            new = f"{score:.10g}".replace(".", point)
            values.append((person.row, new))
            if NUMBER.fullmatch(old) and _as_float(old) != score:
                remarks["An earlier mark was replaced"].append(f"{student}: {old} by {new}")
    ours = next(iter(totals.values())).most
    summary = f"Filled in {len(values)} of {len(layout.people)} rows of {column.header!r}"
    if not most:
        summary += f", out of {ours:g}: the sheet gives no maximum to scale to"
    elif most != ours:
        summary += f", scaled from {ours:g} points to {most:g}"
    return Filled(layout.sheet.filled(column.index, values), f"{summary}.", remarks)


def _pair_up(
    people: list[Person], totals: dict[str, Total], remarks: dict[str, list[str]]
) -> list[tuple[Person, str]]:
    """Return the rows that are surely one student's, in order, and remark on all the others."""
    rows = rows_of(totals, people)
    claims = Counter(index for indices in rows.values() for index in indices)
    if not claims:
        raise CourseError(
            f"none of the gradebook's students, such as {min(totals)!r}, is in this sheet; "
            "is it the sheet of this class and this homework?"
        )
    owners = {}
    for student, indices in rows.items():
        if not indices:
            remarks["Not matched: in the gradebook, but not in the sheet"].append(student)
        elif len(indices) > 1:
            remarks["Not matched, since several rows fit"].append(student)
        elif claims[min(indices)] > 1:
            remarks["Not matched, since another submission fits the same row"].append(student)
        else:
            owners[min(indices)] = student
    for index, person in enumerate(people):
        if index not in claims:
            remarks[
                "Not matched: in the sheet, but no marks (nothing handed in, or not gradable)"
            ].append(f"{person.name} ({person.number or person.logins[0]})")
    return [(people[index], owners[index]) for index in sorted(owners)]


def _number(text: str) -> float:
    """Read a maximum, or 0 if there is none.

    >>> _number("12,5"), _number("1,000.00"), _number("100.000"), _number("")
    (12.5, 1000.0, 100.0, 0.0)
    """
    if re.fullmatch(r"[1-9][.,]\d{3}", text) or (text and not NUMBER.fullmatch(text)):
        raise CourseError(f"the sheet's maximum, {text!r}, is unclear; write it as a plain number")
    return _as_float(text) if text else 0.0


def _as_float(text: str) -> float:
    """The last point or comma is the decimal one."""
    *whole, fraction = re.split("[.,]", "".join(text.split()))
    return float(f"{''.join(whole)}.{fraction}" if whole else fraction)


def _decimal_point(sheet: Sheet, column: Column) -> str:
    """Write decimals as the sheet does. Semicolons are a sign of decimal commas."""
    for text in column.most, *(cell for row in sheet.rows for cell in row.cells):
        if match := re.fullmatch(r"\d+([.,])\d\d?", text):
            return match[1]
    return "," if sheet.delimiter == ";" else "."
