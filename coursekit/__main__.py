"""The entry point of the `course` command. It starts with the standard library alone."""

import sys

from coursekit.errors import CourseError


def main() -> None:
    """Run the command line, and report a failure in one line."""
    try:
        sys.exit(_run(sys.argv[1:] or ["--help"]))
    except ModuleNotFoundError as error:
        sys.exit(f'course needs {error.name}. Install it with: pip install "robustlib[course]"')
    except CourseError as error:
        sys.exit(f"course: {error}")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"course: {cause}")


def _run(arguments: list[str]) -> int:
    from typer import TyperException

    from coursekit.commands.app import app

    try:
        return app(arguments, prog_name="course", standalone_mode=False) or 0
    except TyperException as error:
        raise CourseError(f"{error.format_message()} See --help.") from None


if __name__ == "__main__":
    main()
