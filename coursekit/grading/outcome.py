"""What came of running a cell, cut down to what is safe to store and to show."""

from dataclasses import dataclass, field
from typing import Any

from coursekit.bitmaps import BASE64, BITMAPS
from coursekit.text import encodable

MOST_TEXT, MOST_PIECES, MOST_MESSAGE = 11_000, 101, 2000


@dataclass
class Outcome:
    """A cell's outputs as (MIME type, content), and its error as (name, message)."""

    outputs: list[tuple[str, str]] = field(default_factory=list)
    error: tuple[str, str] | None = None
    is_rescued: bool = False  # its definitions were run in spite of the error
    is_fatal: bool = False  # the student's process is gone, or must go


def checked_outcome(pieces: Any, error: Any, is_rescued: Any = False) -> Outcome:
    """Make an outcome of a student's report, whatever it holds."""
    outcome, room = Outcome(is_rescued=is_rescued is True), MOST_TEXT
    for kind, content in pieces[:MOST_PIECES]:
        if kind in BITMAPS and BASE64.fullmatch(content):
            outcome.outputs.append((str(kind), str(content)))
        elif kind == "text/plain" and room > 0:
            outcome.outputs.append(("text/plain", encodable(content[:room])))
            room -= len(content)
    if error is not None:
        name, message = (encodable(str(part)[:MOST_MESSAGE]) for part in error)
        outcome.error, outcome.is_fatal = (name, message), name.endswith("MemoryError")
    return outcome


def fatal(name: str, message: str) -> Outcome:
    """Return the outcome of a cell that its process did not survive."""
    return Outcome(error=(name, message), is_fatal=True)


CRASH = fatal("Crash", "This ended Python. Look for a call to exit, or for runaway recursion.")
