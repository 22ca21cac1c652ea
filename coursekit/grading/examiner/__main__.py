"""Takes pickled orders from an `ExaminerProcess` on standard input, until that is closed."""

import json
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

from coursekit.errors import CourseError
from coursekit.grading.examiner.orders import Examiner
from coursekit.grading.examiner.student_process import StudentProcess, kill_descendants
from coursekit.grading.student.kernels import CompilingSign
from coursekit.grading.student.preloading import preload
from coursekit.grading.wire.frames import private_pipes


def main(place: Path) -> None:
    """Carry out orders, and reply to each with its result or its `CourseError`."""
    incoming, replies = private_pipes()
    orders: SimpleQueue[tuple[str, Any]] = SimpleQueue()
    settings = json.loads((place / "settings.json").read_bytes())
    examiner = Examiner(StudentProcess(place, settings))
    CompilingSign(settings["sign"])  # a test may call the library too
    Thread(target=_listen, args=[incoming, orders], daemon=True).start()
    preload(settings["preload"])
    while True:
        order, arguments = orders.get()
        try:
            reply = getattr(examiner, order)(*arguments)
        except CourseError as error:
            reply = error
        pickle.dump(reply, replies)
        replies.flush()


def _listen(incoming: IO[bytes], orders: "SimpleQueue[tuple[str, Any]]") -> None:
    """Pass orders on. Once the grader is gone, leave nothing running, even in mid-test."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            orders.put(pickle.load(incoming))
    kill_descendants()
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
