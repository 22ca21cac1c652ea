"""The entry point of the `course` command. It starts with the standard library alone."""

import sys

from coursekit.errors import CourseError


def main() -> None:
    """Run the command line, and report a failure in one line."""
    try:
        from coursekit.cli import app

        app(prog_name="course")
    except ModuleNotFoundError as error:
        sys.exit(f'course needs {error.name}. Install it with: pip install "robustlib[course]"')
    except (CourseError, OSError) as error:
        sys.exit(f"course: {error}")


if __name__ == "__main__":
    main()
