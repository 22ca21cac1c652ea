"""Telling which of the master's cells each of a student's cells is."""

from difflib import SequenceMatcher

from coursekit.grading.exam import Exam
from coursekit.grading.submission.cells import Cell
from coursekit.roles import grade_id


def places_in_master(cells: list[Cell], exam: Exam) -> list[int | None]:
    """Find each cell by its name, its id or its unchanged text. None is a cell of their own."""
    frame = exam.master.cells
    names = {grade_id(cell): place for place, cell in enumerate(frame) if grade_id(cell)}
    ids = {frame[place].get("id"): place for place in names.values()}
    texts: dict[str, int | None] = {}
    for place, cell in enumerate(frame):
        text = exam.blanks.get(grade_id(cell), cell).source.strip()
        texts[text] = None if text in texts else place
    places = [names.get(c.name, ids.get(c.id, texts.get(c.source.strip()))) for c in cells]

    # An unnamed cell's id comes from its position, which another edition may give to another
    # cell. So it counts last, and only for a place that is still free.
    taken = {*places, *names.values()}
    free = {(c.get("id"), c.cell_type): p for p, c in enumerate(frame) if p not in taken}
    return [
        free.pop((cell.id, cell.kind), None) if place is None else place
        for cell, place in zip(cells, places, strict=True)
    ]


def still_in_order(places: list[int | None]) -> set[int]:
    """Return the numbers of the cells that have not been moved.

    >>> sorted(still_in_order([0, 3, 1, None, 2]))
    [0, 2, 4]
    """
    numbers = [number for number, place in enumerate(places) if place is not None]
    found = [place for place in places if place is not None]
    blocks = SequenceMatcher(None, found, sorted(set(found)), autojunk=False).get_matching_blocks()
    return {number for start, _, size in blocks for number in numbers[start : start + size]}
