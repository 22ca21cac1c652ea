"""The limits that are enforced from outside, on one cell at a time.

A cell is charged for processor time, and for the time in which it sleeps or is blocked. It is not
charged for waiting its turn on a busy machine, nor for numba's compiling. A student's code could
forge the sign of that, so a notebook has only so much of it to spare.
"""

import os
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

import psutil

from coursekit.feedback import TIME
from coursekit.grading.running import work_folder

TICK, GRACE = 0.1, 2.0  # seconds
MOST_WAITING = 50  # times the limit: the last resort, where a system does not say who is asleep
MOST_RESIDENT, MOST_THREADS = 3 << 30, 64
SIGN = ".compiling"  # in the student's folder
ASLEEP = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)

MEMORY = "This asked for more memory than is allowed."
THREADS = "This started more threads than are allowed."
DISK = "This wrote more to disk than is allowed."


class Watchdog:
    """Kills a student's process that passes a limit within a `with` block, and sets `breach`.

    If the test goes on regardless, stuck on what an answer returned, the examiner is killed too.
    The seconds spent in compiling come out of `spare`, while it lasts.
    """

    def __init__(
        self,
        student: psutil.Process,
        examiner: psutil.Process,
        folder: Path,
        seconds: float,
        spare: float,
    ) -> None:
        self.student, self.examiner, self.folder, self.seconds = student, examiner, folder, seconds
        self.breach: str | None = None
        self.charged, self.spare = 0.0, spare
        self._done = Event()
        self._thread = Thread(target=self._watch, daemon=True)

    def __enter__(self) -> "Watchdog":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()
        self.breach = self.breach or self._leftovers()

    def _watch(self) -> None:
        used: dict[psutil.Process, float] = {}
        deadline, ticks = self.seconds, 0
        while not self._done.wait(TICK):
            work, is_asleep, resident = 0.0, True, 0
            for process in self.student, self.examiner:
                with suppress(psutil.Error), process.oneshot():
                    now = sum(process.cpu_times()[:2])
                    work, used[process] = work + now - used.get(process, now), now
                    is_asleep &= process.status() in ASLEEP
                    resident = max(resident, process.memory_info().rss)
            if self.spare > 0 and os.path.lexists(self.folder / SIGN):
                self.spare -= work or TICK
            else:
                ticks += 1
                self.charged += work or TICK * is_asleep
            is_late = self.charged > deadline or ticks * TICK > MOST_WAITING * deadline
            breach = TIME if is_late else MEMORY if resident > MOST_RESIDENT else self._leftovers()
            if breach and not self.breach:
                self.breach, deadline = breach, self.charged + GRACE
                _kill(self.student)
            elif breach in (TIME, MEMORY):
                _kill(self.examiner)

    def _leftovers(self) -> str | None:
        with suppress(psutil.Error):
            if self.student.num_threads() > MOST_THREADS:
                return THREADS
        return DISK if work_folder.is_overfull(self.folder) else None


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        process.kill()
