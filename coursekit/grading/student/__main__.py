"""Starts students' processes. It loads the scientific stack once, and forks for each of them.

Nothing of a test or a submission passes through here, so no fork can find one in its memory.
Where there is no safe fork, this process serves one student itself.
"""

import gc
import json
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NoReturn

from coursekit.grading.student import confinement
from coursekit.grading.student.kernels import CompilingSign
from coursekit.grading.student.preloading import preload
from coursekit.grading.student.services import serve
from coursekit.grading.student.shell import Shell
from coursekit.grading.wire.frames import private_pipes, write_frame

WARM_UP = """
import matplotlib.pyplot as plt
plt.plot([0, 1], label="$x$")
plt.legend()
plt.gcf().savefig(__import__("io").BytesIO(), format="jpeg")
"""


def main(settings: dict[str, Any]) -> None:
    """Serve one student on the standard streams, or take requests for forks there."""
    reader, writer = private_pipes()
    shell = Shell.start()
    if not settings["forks"]:
        become_student(shell, settings, reader, writer)
    preload(settings["preload"])
    shell.run(WARM_UP)
    shell.reset()
    gc.freeze()  # so that a fork's collections do not copy every page
    fork_on_request(shell, settings, socket.socket(fileno=reader.fileno()))


def fork_on_request(shell: Shell, settings: Any, control: socket.socket) -> None:
    """Fork for each pair of pipes that arrives, and end that fork at the next word."""
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        if not (child := os.fork()):
            control.close()
            os.setsid()
            become_student(shell, settings, os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"))
        for pipe in pipes:
            os.close(pipe)
        with suppress(OSError):
            control.recv(1)
        for kill in os.kill, os.killpg:
            with suppress(ProcessLookupError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        control.send(b".")


def become_student(shell: Shell, settings: Any, reader: IO[bytes], writer: IO[bytes]) -> NoReturn:
    """Confine this process, tell the examiner how that went, and serve it."""
    try:
        try:
            os.chdir(settings["folder"])
            os.environ.update(dict.fromkeys(["HOME", "USERPROFILE"], settings["folder"]))
            if settings["forks"] or settings["confined"]:
                confinement.limit()
            if settings["confined"]:
                confinement.confine(settings["readable"], settings["listable"])
        except OSError as error:
            write_frame(writer, str(error), b"")
        else:
            os.dup2(1, 2)
            CompilingSign(settings["sign"])
            write_frame(writer, os.getpid(), b"")
            serve(shell, reader, writer)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
