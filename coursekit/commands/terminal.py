"""What the commands show: plain lines, a spinner and a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(line: str) -> None:
    """Print a line, in which a student's name cannot command the terminal."""
    printable = "".join(letter if letter.isprintable() else "?" for letter in line)
    print(printable.encode(console.encoding, "replace").decode(console.encoding))


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar, and yield a function that takes how many steps are done and how many in all."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True)
    with bar.live:
        line = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(line, completed=done, total=total)
        bar.live.transient = False  # after a failure, only its message stays
    if not bar.console.is_terminal:  # where the bar does not end its own line
        bar.console.line()
