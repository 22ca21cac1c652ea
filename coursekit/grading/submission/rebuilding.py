"""Rebuilding a student's notebook on the master's frame.

The master gives the order, the tests and the given code. The student gives the answers, and every
other cell of theirs stays behind the cell that it followed. An untouched frame comes out unchanged.
"""

from collections import defaultdict
from copy import deepcopy
from dataclasses import replace

from nbformat import NotebookNode

from coursekit.grading.exam import Exam
from coursekit.grading.submission.cells import Cell, joined
from coursekit.grading.submission.recognising import places_in_master, still_in_order
from coursekit.roles import function_of, grade_id, is_answer, role

MOST_NAMED = 4  # cells in the report of one kind of repair
ELSEWHERE = "*This answer's cell is missing. Look for the answer elsewhere in the notebook.*"


class Rebuilder:
    """Sorts a student's cells into the master's places. `answers` holds the work, by name."""

    def __init__(self, cells: list[Cell], exam: Exam) -> None:
        self.exam, self.frame = exam, exam.master.cells
        self.mended: dict[str, list[str]] = defaultdict(list)
        self.concerns: list[str] = []
        self.answers: dict[str, str] = {}
        self.placed: dict[int, Cell] = {}
        self.following: dict[int, list[Cell]] = defaultdict(list)  # -1 is the top
        self.tests = {function_of(grade_id(cell)) for cell in self.frame}
        self._sort(cells)
        steps = {"task": self._find_task, "written": self._find_written}
        for place, cell in enumerate(self.frame):
            if role(cell):
                steps.get(role(cell), self._restore)(place, grade_id(cell))
        self._doubt_missing_answers()

    def repairs(self) -> list[str]:
        """Return a sentence for each kind of repair that was made."""
        sentences = []
        for repair, names in self.mended.items():
            more = f" and {len(names) - MOST_NAMED} more" * (len(names) > MOST_NAMED)
            sentences.append(f"{repair}: {', '.join(names[:MOST_NAMED])}{more}.")
        return sentences

    def notebook(self) -> NotebookNode:
        """Return the rebuilt notebook, with no outputs."""
        cells = [cell.node() for cell in self.following[-1]]
        for place, master in enumerate(self.frame):
            node = deepcopy(self.exam.blanks[grade_id(master)] if is_answer(master) else master)
            if own := self.placed.get(place):
                node = own.node(node.metadata)
            cells += [node, *(cell.node() for cell in self.following[place])]
        for number, node in enumerate(cells):
            node.id = f"cell-{number}"
            if node.cell_type == "code":
                node.update(outputs=[], execution_count=None)
        metadata = deepcopy(self.exam.master.metadata)
        return NotebookNode(cells=cells, metadata=metadata, nbformat=4, nbformat_minor=5)

    def _sort(self, cells: list[Cell]) -> None:
        places = places_in_master(cells, self.exam)
        in_order, above = still_in_order(places), -1
        for number, (cell, place) in enumerate(zip(cells, places, strict=True)):
            if place is None:
                self._keep(cell, above)
                continue
            above, name = place if number in in_order else above, grade_id(self.frame[place])
            if place in self.placed:
                self._settle_duplicate(cell, place, above)
                continue
            self.placed[place] = cell
            if name and cell.name != name:
                self.mended["Recognised without its metadata"].append(name)
            elif name and cell.schema != self.frame[place].metadata.nbgrader.get("schema_version"):
                self.mended["Replaced metadata of another schema version"].append(name)
            if name and number not in in_order and places.count(place) == 1:
                self.mended["Moved back into place"].append(name)

    def _settle_duplicate(self, cell: Cell, place: int, above: int) -> None:
        first, name = self.placed[place], grade_id(self.frame[place])
        if name:
            self.mended["Merged duplicated cells"].append(name)
        if first.is_blank():
            self.placed[place] = cell
        elif cell.source == first.source or cell.is_blank():
            return
        elif role(self.frame[place]) == "written":
            self.placed[place] = joined([first, cell])
        else:
            self._keep(cell, above)
            if name and first.defines(name) and cell.defines(name):
                self.concerns.append(f"{name} has two answers; the last above its tests counts.")

    def _keep(self, cell: Cell, above: int) -> None:
        """Keep a cell of the student's own, unless it is a test, or would blank out an answer."""
        is_foreign_test = "-test_" in cell.name and cell.name not in self.exam.blanks
        if is_foreign_test:
            self.mended["Left out a test that is not this homework's"].append(cell.name[:80])
        cell = cell.without_tests(None if is_foreign_test else self.tests)
        is_comment = cell.source.strip() and cell.kind == "code" and cell.statements() == []
        if is_comment or not cell.is_blank():
            self.following[above].append(cell)

    def _restore(self, place: int, name: str) -> None:
        """Put the master's test or given code back, behind whatever the student added to it."""
        own = self.placed.pop(place, None)
        if own is None:
            self.mended["Put back a missing cell"].append(name)
        elif own.source.strip() != self.exam.blanks.get(name, own).source.strip():
            self.mended["Used the master's version"].append(name)
            self._keep(own, place - 1)

    def _find_task(self, place: int, task: str) -> None:
        own = self.placed.pop(place, None)
        if own and own.kind != "code":
            own = replace(own, kind="code")
            self.mended["Ran a text cell as code"].append(task)
        if own and not own.is_blank():
            self.placed[place], self.answers[task] = own, own.source
            return
        holders = [
            (cells, cell)
            for cells in [*self.following.values(), list(self.placed.values())]
            for cell in cells
            if cell.defines(task) and not cell.is_blank()
        ]
        if holders:
            cells, cell = holders[0]
            self.answers[task] = cell.source
            self.mended["Found by its name, in another cell"].append(task)
            if len({cell.source for _, cell in holders}) > 1:
                self.concerns.append(f"{task} has two answers; the last above its tests counts.")
            if cell in self.placed.values():  # which has a place of its own to stay in
                cell = Cell("code", f"# {task} is defined in another cell.")
            else:
                cells.remove(cell)
            self.placed[place] = cell
        elif not own:
            self.concerns.append(f"{task} has no cell, so earns 0. Was it in their handout?")

    def _find_written(self, place: int, name: str) -> None:
        parts = [joined([self.placed[place]])] if place in self.placed else []
        if (not parts or parts[0].is_blank()) and (prose := self._take_prose_around(place)):
            parts = prose
            self.mended["Found the written answer in another cell"].append(name)
        if parts:
            self.placed[place] = answer = joined(parts)
            if not answer.is_blank():
                self.answers[name] = answer.source

    def _take_prose_around(self, place: int) -> list[Cell]:
        """Remove and return the student's text between a question's heading and the next."""
        headings = [p for p, cell in enumerate(self.frame) if cell.source.startswith("## ")]
        start = max((p for p in headings if p < place), default=place)
        end = min((p for p in headings if p > place), default=len(self.frame))
        prose = []
        # A question that was typed into, and has lost its id, follows the cell above it.
        for near in range(start - (start not in self.placed), end):
            own = self.placed.get(near) if near >= start and not role(self.frame[near]) else None
            if own and own.kind != "code" and own.source.split() != self.frame[near].source.split():
                prose.append(self.placed.pop(near))
            prose += [cell for cell in self.following[near] if cell.kind != "code"]
            self.following[near] = [cell for cell in self.following[near] if cell.kind == "code"]
        return prose

    def _doubt_missing_answers(self) -> None:
        """Leave a missing written answer to a person, if any text of the student's might be it."""
        has_prose = any(c.kind != "code" for cells in self.following.values() for c in cells)
        for place, cell in enumerate(self.frame):
            if role(cell) == "written" and place not in self.placed and has_prose:
                self.placed[place] = Cell("markdown", ELSEWHERE)
                self.concerns.append(f"The cell of {grade_id(cell)} is missing; look elsewhere.")
