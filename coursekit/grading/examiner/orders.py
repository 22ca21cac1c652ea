"""What the examiner does on request. In its tests, each task's name leads to the student."""

import io
import json
import os
import warnings
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from typing import Any

import numpy as np

from coursekit.checker import CheckFailed
from coursekit.errors import CourseError
from coursekit.grading.examiner.student_process import StudentProcess
from coursekit.grading.outcome import CRASH, Outcome, checked_outcome
from coursekit.grading.sandbox import no_confinement
from coursekit.grading.wire.frames import Lost, read_frame
from coursekit.grading.wire.peer import Peer
from coursekit.grading.wire.raising import nearest_class

SERVICES = 0  # the first thing that a student's process lends
USUAL_ON_ERROR = np.geterr()


class Examiner:
    """Each public method is an order."""

    def __init__(self, student: StudentProcess) -> None:
        self.student = student
        self.refusals: list[str] = []

    def begin(self, tasks: list[str]) -> tuple[int, int]:
        """Start on a fresh student's process, and return its id and this one's."""
        reader, writer = self.student.start()
        try:
            greeting, _ = read_frame(reader)
        except Lost:
            raise CourseError(f"Python did not start: {self.student.last_words()}") from None
        if isinstance(greeting, str):
            raise no_confinement(greeting)
        self.variables: dict[str, Any] = {"__name__": "__main__"}
        self.variables |= {task: self._stand_in(task) for task in tasks}
        self.peer = Peer(reader, writer, self.variables, is_examiner=True)
        return greeting, os.getpid()

    def end(self) -> None:
        """End the student's process."""
        self.student.stop()

    def given(self, source: str) -> Outcome:
        """Run one of the master's given cells, both here and there."""
        try:
            exec(source, self.variables)
        except Exception as error:
            raise CourseError(f"a given cell of the master fails: {error!r}") from None
        if "checker" in self.variables:  # the calls to watch for are made in the other process
            self.variables["checker"].watch = lambda _: nullcontext()
        return self.run(source)

    def run(self, source: str) -> Outcome:
        """Run a cell in the student's process."""
        try:
            return checked_outcome(*self.peer.call(SERVICES, "run", source))
        except (Exception, Lost):
            return CRASH

    def ask(self, service: str, *arguments: Any) -> Outcome:
        """Use another service of the student's process. The output is its reply, as JSON."""
        try:
            reply = json.dumps(self.peer.call(SERVICES, service, *arguments))
        except (Exception, Lost):
            return CRASH
        return Outcome([("application/json", reply)])

    def test(self, source: str) -> Outcome:
        """Run a test here. It is passed if it has no error."""
        self.refusals.clear()
        printed, error = io.StringIO(), None
        try:
            with redirect_stdout(printed):
                exec(source, self.variables)
        except (Exception, Lost) as raised:
            error = type(raised).__name__, str(raised)
        if self.refusals:  # even if the test caught it
            error = CheckFailed.__name__, self.refusals[0]
        if self.peer.is_lost:
            return CRASH
        return checked_outcome([("text/plain", printed.getvalue())] * bool(printed.tell()), error)

    def _stand_in(self, task: str) -> Callable[..., Any]:
        def answer(*arguments: Any, **options: Any) -> Any:
            rules_out = getattr(self.variables.get("checker"), "rules_out", ())
            on_error = tuple(np.geterr().items() - USUAL_ON_ERROR.items())  # what the test has set
            result, refusal, printed, warned = self.peer.call(
                SERVICES, "answer", task, rules_out, on_error, arguments, options
            )
            print(printed, end="")
            if refusal is not None:
                self.refusals.append(str(refusal))
                raise AssertionError(refusal)
            for names, message in warned:
                category: Any = nearest_class(names, self.variables, Warning)
                warnings.warn(str(message), category, stacklevel=2)
            return result

        answer.__name__ = answer.__qualname__ = task
        return answer
