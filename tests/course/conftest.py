import subprocess
import sys

import pytest

from coursekit.__main__ import main
from coursekit.workspace import lay_out


@pytest.fixture
def course(tmp_path):
    """A fresh working copy, with no gradebook."""
    lay_out(tmp_path / "my course")
    return tmp_path / "my course"


@pytest.fixture
def command(monkeypatch):
    """Run `course` in a folder, and return its exit status or its one-line complaint."""

    def run(folder, *arguments):
        monkeypatch.chdir(folder)
        monkeypatch.setattr(sys, "argv", ["course", *arguments])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # typer replaces it
        with pytest.raises(SystemExit) as stop:
            main()
        assert "\n" not in str(stop.value.code)
        return stop.value.code

    return run


@pytest.fixture(scope="session")
def python():
    """Run this Python in a folder, and require the exit status."""

    def run(folder, *arguments, status=0, env=None):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def snapshot():
    """Read every file of a folder, but for Python's caches."""

    def read(folder):
        files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {p.relative_to(folder).as_posix(): p.read_bytes() for p in files if p.is_file()}

    return read
