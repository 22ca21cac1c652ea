"""An IPython shell that runs cells as a notebook's kernel would, and keeps what they show."""

import ast
import base64
import io
import re
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from coursekit.bitmaps import bitmaps_in

MOST_TEXT, MOST_OUTPUTS = 10_000, 50  # characters and pieces of output, for one cell
INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Outputs(io.TextIOBase):
    """The start of what a cell shows, as pairs of a MIME type and text or base 64."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self.pieces: list[list[str]] = []
        self.room = MOST_TEXT

    def write(self, text: str) -> int:
        if self.room > 0:
            if not self.pieces or self.pieces[-1][0] != "text/plain":
                self.pieces.append(["text/plain", ""])
            self.pieces[-1][1] += text[: self.room]
            self.room -= len(text)
            if self.room <= 0:
                self.pieces[-1][1] += "\n[The rest of the output is left out.]\n"
        return len(text)

    def show(self, forms: dict[str, Any]) -> None:
        """Keep a displayed value's pictures, or else its plain text."""
        pictures = bitmaps_in(forms)
        for kind, data in pictures[: max(MOST_OUTPUTS - len(self.pieces), 0)]:
            encoded = base64.b64encode(data).decode() if isinstance(data, bytes) else data
            self.pieces.append([kind, re.sub(r"\s", "", encoded)])
        if not pictures and "text/plain" in forms:
            self.write(f"{forms['text/plain']}\n")


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        self.shell.outputs.show(data)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outputs.pieces.clear()


class _LastValue(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """A notebook's prompts are not output."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outputs.show(format_dict)


class Shell(InteractiveShell):
    """Runs no shell command, installs nothing, and draws every figure inline."""

    outputs = Outputs()

    @classmethod
    def start(cls) -> "Shell":
        """Return this process's one shell."""
        settings = Config(HistoryManager={"enabled": False})
        shell: Shell = cls.instance(
            config=settings, display_pub_class=_Publisher, displayhook_class=_LastValue
        )
        for name in INSTALLERS:
            shell.register_magic_function(shell.system, "line", name)
        shell.enable_matplotlib()  # only now, or the figures would have no shell to go to
        return shell

    def run(self, source: str) -> tuple[list[list[str]], tuple[str, str] | None, bool]:
        """Return a cell's outputs, its error's name and message, and whether it was rescued."""
        self.outputs = Outputs()
        with redirect_stdout(self.outputs), redirect_stderr(self.outputs):
            result = self.run_cell(source, store_history=True)  # where IPython looks for a final ;
            error = result.error_before_exec or result.error_in_exec
            if error is None:
                return self.outputs.pieces, None, False
            frames = traceback.walk_tb(error.__traceback__)
            line = next((line for frame, line in frames if frame.f_globals is self.user_ns), 0)
            is_rescued = bool(line) and self.define(source, line)
        # Python 3.13 reports an unfinished line by a private subclass of SyntaxError.
        name = next(kind.__name__ for kind in type(error).__mro__ if kind.__name__[0] != "_")
        return self.outputs.pieces, (name, str(error)[:MOST_TEXT]), is_rescued

    def define(self, source: str, failed_line: int = 0) -> bool:
        """Run the definitions that a cell did not get to, and tell whether there were any.

        If no line is known to have failed, any call may have been the one that never returned.
        """
        statements = ast.parse(self.transform_cell(source)).body
        later = [statement for statement in statements if statement.lineno > failed_line]
        if not any(isinstance(statement, DEFINITIONS) for statement in later):
            return False
        for statement in later:
            is_safe = failed_line or not any(isinstance(n, ast.Call) for n in ast.walk(statement))
            is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
            if isinstance(statement, DEFINITIONS) or (is_assignment and is_safe):
                with suppress(Exception, SystemExit):
                    exec(compile(ast.Module([statement], []), "<cell>", "exec"), self.user_ns)
        return True

    def system(self, command: str) -> None:
        """Stand in for `!command` and `%pip`."""
        print("Shell commands and installations are skipped in grading.")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        """Stand in for `lines = !command`."""
        self.system(cmd)
        return []

    def ask_exit(self) -> None:
        """Have `exit()` end the cell, not the process."""
        sys.exit("exit() was called")

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Draw inline, whichever backend is asked for."""
        return super().enable_matplotlib("inline")

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no event loop to start."""

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """`run` reports the error, and formatting a traceback is slow."""

    showsyntaxerror = showindentationerror = showtraceback
