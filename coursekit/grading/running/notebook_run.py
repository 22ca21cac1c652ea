"""Taking one notebook through its cells, so that a disaster costs no more than its own cell."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode, from_dict

from coursekit.feedback import TIME
from coursekit.grading.outcome import CRASH, Outcome
from coursekit.grading.running.examiner_process import ExaminerProcess
from coursekit.grading.submission.cells import Ungradable
from coursekit.grading.submission.paper import Paper
from coursekit.roles import grade_id, role, task_of

SECOND_CHANCE = 0.1  # of the time limit, for what follows an endless loop in the same task
MOST_LIMITS, MOST_RESTARTS = 30, 200  # for a whole notebook
MOST_PICTURES = 20 << 20  # characters in a whole notebook
UNFINISHED = "This was too slow for the grader, or needs a cell that was. It carries no points."


class NotebookRun:
    """Runs a paper's cells in order. If its process dies, a new one replays those that ended."""

    def __init__(
        self, paper: Paper, examiner: ExaminerProcess, seconds: float, begin: Callable[[], None]
    ) -> None:
        self.paper, self.examiner, self.seconds, self.begin = paper, examiner, seconds, begin
        self.history: list[tuple[str, ...]] = []
        self.is_alive = False
        self.overran: set[str] = set()
        self.charged, self.starts, self.room = 0.0, 0, MOST_PICTURES

    def run(self) -> None:
        """Fill in the notebook's outputs, and add to the paper's repairs and concerns."""
        cells = [cell for cell in self.paper.notebook.cells if cell.cell_type == "code"]
        last_test = max((n for n, cell in enumerate(cells) if role(cell) == "test"), default=0)
        too_early = []
        for number, cell in enumerate(cells):
            is_test, is_unmarked = role(cell) == "test", number > last_test
            outcome = self._test(cell) if is_test else self._cell(cell, is_unmarked=is_unmarked)
            self._record(number, cell, self._excused(outcome) if is_unmarked else outcome)
            if outcome.error and not is_unmarked:
                self._report(cell, outcome, *outcome.error)
                if outcome.error[0] == "NameError":
                    too_early.append((number, cell))
        if any(role(cell) == "test" for _, cell in too_early):
            self._try_again(too_early)

    def _excused(self, outcome: Outcome) -> Outcome:
        """Blame no bug below the last test, where a right answer may be slow on real data."""
        name, message = outcome.error or ("", "")
        if "" in self.overran and (message == TIME or name == "NameError"):
            return replace(outcome, error=("Limit", UNFINISHED))
        return outcome

    def _try_again(self, cells: list[tuple[int, NotebookNode]]) -> None:
        """Run again what lacked a name. The student may have run their cells out of order."""
        for number, cell in sorted(cells, key=lambda pair: role(pair[1]) == "test"):
            is_test = role(cell) == "test"
            outcome = self._test(cell) if is_test else self._cell(cell, is_unmarked=False)
            if not outcome.error or outcome.error[0] != "NameError":
                self._record(number, cell, outcome)
                if is_test:
                    note = f"Tested {task_of(grade_id(cell))} last, as it needs a later cell."
                    self.paper.repairs.append(note)

    def _report(self, cell: NotebookNode, outcome: Outcome, name: str, message: str) -> None:
        where = task_of(grade_id(cell)) or "a cell of their own"
        if outcome.is_fatal:
            self.paper.concerns.append(f"In {where}: {message or name}")
        if outcome.is_rescued:
            self.paper.repairs.append(f"Ran the definitions that follow a {name} in {where}.")

    def _test(self, cell: NotebookNode) -> Outcome:
        task = task_of(grade_id(cell))
        return self._attempt(task, task in self.overran, "test", cell.source)

    def _cell(self, cell: NotebookNode, *, is_unmarked: bool) -> Outcome:
        order = "given" if role(cell) == "given" else "run", cell.source
        is_suspect = not role(cell) and ("" in self.overran or (is_unmarked and bool(self.overran)))
        outcome = self._attempt("", is_suspect, *order)
        is_spoilt = outcome.is_fatal and order[0] == "run"
        self.history.append(("ask", "define", cell.source) if is_spoilt else order)
        return outcome

    def _attempt(self, task: str, is_suspect: bool, *order: str) -> Outcome:
        for _ in range(2):  # the system may have ended the process, through no fault of the code
            while not self.is_alive:
                self._restart()
            outcome = self._step(self.seconds * (SECOND_CHANCE if is_suspect else 1), *order)
            if outcome != CRASH:
                break
        if outcome.error == ("Limit", TIME):
            self.overran.add(task)
        return outcome

    def _restart(self) -> None:
        self.starts += 1
        self.begin()
        self.is_alive = True
        for order in self.history:
            if self._step(self.seconds, *order).is_fatal:
                if order[0] != "given":
                    self.history.remove(order)
                return

    def _step(self, seconds: float, *order: Any) -> Outcome:
        if self.charged > MOST_LIMITS * self.seconds or self.starts > MOST_RESTARTS:
            raise Ungradable("never finishes", "Too many of its cells hang, or end Python.")
        outcome, charged = self.examiner.step(seconds, *order)
        self.charged += charged
        self.is_alive = not outcome.is_fatal
        return outcome

    def _record(self, number: int, cell: NotebookNode, outcome: Outcome) -> None:
        outputs: list[dict[str, Any]] = []
        for kind, content in outcome.outputs:
            if kind == "text/plain":
                outputs.append({"output_type": "stream", "name": "stdout", "text": content})
            elif len(content) <= self.room:
                self.room -= len(content)
                picture = {"data": {kind: content}, "metadata": {}}
                outputs.append({"output_type": "display_data", **picture})
        if outcome.error:
            name, message = outcome.error
            error = {"ename": name, "evalue": message, "traceback": [f"{name}: {message}"]}
            outputs.append({"output_type": "error", **error})
        cell.update(outputs=from_dict(outputs), execution_count=number + 1)
