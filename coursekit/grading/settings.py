"""How students' code is run."""

from dataclasses import dataclass

TIME_LIMIT = 60.0  # as under stock nbgrader with the committed settings


@dataclass(frozen=True)
class Settings:
    """The seconds that one cell may take, whether it is confined, and how its process starts."""

    time_limit: float = TIME_LIMIT
    confined: bool = True
    forks: bool = True  # on Linux alone: elsewhere the scientific stack is not safe to fork
