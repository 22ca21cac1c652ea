"""What the examiner can ask of a student's process."""

import sys
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from coursekit.checker import Excerpt, RuledOut, refusing_calls
from coursekit.grading.student import kernels
from coursekit.grading.student.shell import Shell
from coursekit.grading.wire.frames import Lost
from coursekit.grading.wire.peer import Peer
from coursekit.grading.wire.raising import class_names

MOST_WARNINGS = 10  # from one call


def serve(shell: Shell, reader: IO[bytes], writer: IO[bytes]) -> None:
    """Do as the examiner asks, until it hangs up."""

    def answer(task: str, rules_out: Any, on_error: Any, arguments: Any, options: Any) -> Any:
        """Return an answer's result, the call that rules it out, its printing and its warnings."""
        if task not in shell.user_ns:
            raise NameError(f"name {task!r} is not defined")
        printed, result, refusal = Excerpt(), None, None
        with (
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(record=True, action="default") as caught,
            np.errstate(**dict(on_error)),
        ):
            try:
                with refusing_calls(rules_out):
                    result = shell.user_ns[task](*arguments, **options)
            except RuledOut as error:
                refusal = str(error)
        notes = [(class_names(w.category), str(w.message)) for w in (caught or [])[:MOST_WARNINGS]]
        return result, refusal, printed.getvalue(), notes

    services = {
        "run": shell.run,
        "define": shell.define,
        "answer": answer,
        "compiled_here": kernels.compiled_here,
        "compile_all": kernels.compile_all,
    }
    np.random.seed()  # noqa: NPY002 (or every fork would draw the same numbers)
    sys.path.append(str(Path.cwd()))  # for modules that were handed in with the notebook
    peer = Peer(reader, writer, shell.user_ns, is_examiner=False)
    peer.ledger.lend(lambda name, *arguments: services[name](*arguments))  # type: ignore[operator]
    with suppress(Lost):
        peer.serve()
