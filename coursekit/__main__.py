"""The entry point of the `course` command. It starts with the standard library alone."""

import sys

from coursekit.errors import CourseError

INTERRUPTED = 130  # a shell's status for Ctrl-C
HOW_TO_RESUME = ". The marks so far are saved; run the same command to go on"


def main() -> None:
    """Run the command line, and report a failure in one line."""
    try:
        sys.exit(_run(sys.argv[1:] or ["--help"]))
    except KeyboardInterrupt:
        print(f"course: interrupted{HOW_TO_RESUME * ('grade' in sys.argv[1:2])}", file=sys.stderr)
        sys.exit(INTERRUPTED)
    except ModuleNotFoundError as error:
        sys.exit(f'course needs {error.name}. Install it with: pip install "robustlib[course]"')
    except CourseError as error:
        sys.exit(f"course: {error}")
    except SyntaxError as error:
        sys.exit(f"course: {error.filename}:{error.lineno} is not Python: {error.msg}")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"course: {cause}")


def _run(arguments: list[str]) -> int:
    from typer import TyperException

    from coursekit.commands.app import app

    try:
        status: int = app(arguments, prog_name="course", standalone_mode=False) or 0
    except TyperException as error:
        raise CourseError(f"{error.format_message().rstrip('.')} (see --help)") from None
    if status == INTERRUPTED:  # typer has caught it, and said nothing
        raise KeyboardInterrupt
    return status


if __name__ == "__main__":
    main()
