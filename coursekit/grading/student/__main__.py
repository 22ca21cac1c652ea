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
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from coursekit.grading.student import confinement
from coursekit.grading.student.services import serve
from coursekit.grading.student.shell import Shell
from coursekit.grading.wire.frames import write_frame

WARM_UP = """
import matplotlib.pyplot as plt
plt.plot([0, 1], label="$x$")
plt.legend()
plt.gcf().savefig(__import__("io").BytesIO(), format="jpeg")
"""


def main(settings: dict[str, Any]) -> None:
    """Take the examiner's pipes off the standard streams, where a student could print to them."""
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    shell = Shell.start()
    if not settings["forks"]:
        become_student(shell, settings, incoming, outgoing)
    for module in settings["preload"]:
        with suppress(Exception):  # the notebook's own import will say what is wrong
            import_module(module)
    shell.run(WARM_UP)
    shell.reset()
    gc.freeze()  # so that a fork's collections do not copy every page
    fork_on_request(shell, settings, socket.socket(fileno=incoming), outgoing)


def fork_on_request(shell: Shell, settings: Any, control: socket.socket, outgoing: int) -> None:
    """Fork for each pair of pipes that arrives, and end that fork at the next word."""
    os.close(outgoing)
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        if not (child := os.fork()):
            control.close()
            os.setsid()
            become_student(shell, settings, *pipes)
        for pipe in pipes:
            os.close(pipe)
        with suppress(OSError):
            control.recv(1)
        for kill in os.kill, os.killpg:
            with suppress(ProcessLookupError):
                kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        control.send(b".")


def become_student(shell: Shell, settings: Any, incoming: int, outgoing: int) -> NoReturn:
    """Confine this process, tell the examiner how that went, and serve it."""
    try:
        reader, writer = os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")
        try:
            os.chdir(settings["folder"])
            os.environ.update(dict.fromkeys(["HOME", "USERPROFILE"], settings["folder"]))
            if settings["forks"]:
                confinement.limit()
            if settings["confined"]:
                confinement.confine(settings["readable"], settings["listable"])
        except OSError as error:
            write_frame(writer, str(error), b"")
        else:
            os.dup2(1, 2)
            write_frame(writer, os.getpid(), b"")
            serve(shell, reader, writer)
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text(encoding="utf-8")))
