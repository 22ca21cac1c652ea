"""The examiner's handle on `python -m coursekit.grading.student`."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from coursekit.text import last_line

# What Python needs to start. No other variable reaches a student's code.
INHERITED = ("HOME", "USERPROFILE", "SYSTEMROOT", "PATH", "LD_LIBRARY_PATH", "MPLCONFIGDIR")
ONE_THREAD = dict.fromkeys(
    [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA", "OPENCV_FOR_THREADS")],
    "1",
)
KERNEL_CACHE = ".numba"  # in the student's folder


class StudentProcess:
    """Gives out one student's process at a time."""

    def __init__(self, place: Path, settings: dict[str, Any]) -> None:
        self.place, self.settings = place, settings
        self.pipes: list[IO[bytes]] = []
        if settings["forks"]:
            self.control, theirs = socket.socketpair()
            with theirs:
                self.process = self._launch(theirs, subprocess.DEVNULL)

    def start(self) -> list[IO[bytes]]:
        """Return the pipes from and to a new process."""
        self.stop()
        (their_input, writer), (reader, their_output) = os.pipe(), os.pipe()
        if self.settings["forks"]:
            with suppress(OSError):  # the pipes will be found closed
                socket.send_fds(self.control, [b"."], [their_input, their_output])
        else:
            self.process = self._launch(their_input, their_output)
        os.close(their_input)
        os.close(their_output)
        self.pipes = [os.fdopen(reader, "rb"), os.fdopen(writer, "wb")]
        return self.pipes

    def stop(self) -> None:
        """End the student's process, and wait until it is gone."""
        if self.pipes and self.settings["forks"]:
            with suppress(OSError):
                self.control.send(b".")
                self.control.recv(1)
        elif self.pipes:
            kill_descendants()
            self.process.wait()
        while self.pipes:
            with suppress(OSError):
                self.pipes.pop().close()

    def last_words(self) -> str:
        """Return the last line of what a process that failed to start wrote."""
        return last_line((self.place / "log").read_text(errors="replace"))

    def _launch(self, stdin: Any, stdout: Any) -> "subprocess.Popen[bytes]":
        folder = self.settings["folder"]
        environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        environment |= ONE_THREAD | dict.fromkeys(["TMPDIR", "TEMP"], folder)
        environment |= {
            "PYTHONPATH": os.pathsep.join(self.settings["listable"]),
            "PYTHONUTF8": "1",
            "IPYTHONDIR": str(self.place / "ipython"),
            "NUMBA_CACHE_DIR": str(Path(folder, KERNEL_CACHE)),
            "NBGRADER_EXECUTION": "autograde",
            "MALLOC_ARENA_MAX": "2",  # or each thread would reserve its share of the memory limit
        }
        with (self.place / "log").open("wb") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "coursekit.grading.student", self.place / "settings.json"],
                cwd=self.settings["packages"],
                env=environment,
                stdin=stdin,
                stdout=stdout,
                stderr=log,
            )


def kill_descendants() -> None:
    """Kill every process that this one has started, and those that they have."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
