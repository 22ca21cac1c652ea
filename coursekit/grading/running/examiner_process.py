"""The grader's handle on `python -m coursekit.grading.examiner`, and on its student's folder."""

import json
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from coursekit.errors import CourseError
from coursekit.grading.examiner.student_process import ONE_THREAD
from coursekit.grading.outcome import CRASH, Outcome, fatal
from coursekit.grading.running import work_folder
from coursekit.grading.running.watchdog import SIGN, Watchdog
from coursekit.text import last_line


class ExaminerProcess:
    """Gives orders to an `Examiner`, which imports from `packages`. One that dies is replaced."""

    def __init__(self, place: Path, packages: Path, settings: dict[str, Any]) -> None:
        self.place, self.packages, self.folder = place, packages, place / "work"
        self.folder.mkdir(parents=True)
        self.spare = 0.0  # seconds of compiling that will not be charged
        paths = {"folder": str(self.folder), "sign": str(self.folder / SIGN)}
        (place / "settings.json").write_text(json.dumps(settings | paths))
        self.process = self._launch()

    def begin(self, tasks: list[str], files: dict[str, bytes]) -> None:
        """Start a fresh student's process, in a folder that holds these files alone."""
        self.end()
        work_folder.empty(self.folder)
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        ids = self._order("begin", tasks)
        if ids is CRASH:
            log = (self.place / "examiner.log").read_text(errors="replace")
            raise CourseError(f"the examiner did not start: {last_line(log)}")
        self.student, self.examiner = map(psutil.Process, ids)

    def step(self, seconds: float, *order: Any) -> tuple[Outcome, float]:
        """Carry out an order within the limits, and return the outcome and the time charged."""
        with Watchdog(self.student, self.examiner, self.folder, seconds, self.spare) as watchdog:
            outcome = self._order(*order)
        self.spare = watchdog.spare
        return fatal("Limit", watchdog.breach) if watchdog.breach else outcome, watchdog.charged

    def end(self) -> None:
        """End the student's process."""
        if self._order("end") is CRASH:
            self.close()
            self.process = self._launch()

    def close(self) -> None:
        """End the examiner, which takes its processes with it."""
        assert self.process.stdin and self.process.stdout
        with suppress(OSError):
            self.process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def _order(self, name: str, *arguments: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump((name, arguments), self.process.stdin)
            self.process.stdin.flush()
            reply = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            return CRASH
        if isinstance(reply, CourseError):
            raise reply
        return reply

    def _launch(self) -> "subprocess.Popen[bytes]":
        path = os.pathsep.join([str(self.packages), *(str(Path(e).resolve()) for e in sys.path)])
        with (self.place / "examiner.log").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "coursekit.grading.examiner", self.place],
                cwd=self.place,
                env=os.environ | ONE_THREAD | {"PYTHONPATH": path, "MPLBACKEND": "agg"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,  # Ctrl-C must not reach it, and pass for a student's crash
            )
