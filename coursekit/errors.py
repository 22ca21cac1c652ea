"""How a command fails."""


class CourseError(Exception):
    """A failure that the user can mend. Its message is one line that names the cause."""
