"""Text from outside, made fit to store and to show."""


def encodable(text: str) -> str:
    """Replace the halves of characters, which JSON can hold and UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def last_line(log: str) -> str:
    """Return the last line of what a process wrote, which says why it failed."""
    return log.strip().rpartition("\n")[2]
