import subprocess
import sys
from zipfile import ZipFile

import pytest
from hypothesis import settings

from coursekit.__main__ import main
from coursekit.errors import CourseError
from coursekit.grading.sandbox import require_confinement
from coursekit.workspace import lay_out

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")

LITTER = [
    "gradebook.db",
    "submitted/right/hw06_ransac/hw06_ransac.ipynb",
    "my_demo/feedback/right.html",
    "docs/grades.csv",
    "solutions/hw06_ransac/.ipynb_checkpoints/hw06_ransac-checkpoint.ipynb",
    "robustlib/kernels/__pycache__/line.nbi",
    "tests/.hypothesis/constants",
]


@pytest.fixture(scope="session")
def built(tmp_path_factory, python):
    """A folder whose `site` holds the course as it is installed, built from a littered copy."""
    folder = tmp_path_factory.mktemp("built")
    lay_out(folder / "clean")
    lay_out(folder / "littered")
    for name in LITTER:
        (folder / "littered" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "littered" / name).write_text("litter")
    python(folder, "-m", "build", "--no-isolation", "--outdir", "dist", "littered")
    with ZipFile(next(folder.glob("dist/*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder


@pytest.fixture(scope="session")
def python():
    """Run this Python in a folder, and require the exit status."""

    def run(folder, *arguments, status=0, env=None):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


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
def snapshot():
    """Read every file of a folder, but for Python's caches."""

    def read(folder):
        files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {p.relative_to(folder).as_posix(): p.read_bytes() for p in files if p.is_file()}

    return read


@pytest.fixture(scope="session")
def confinement():
    """Skip where the system has nothing to confine a process with."""
    try:
        require_confinement()
    except CourseError as error:
        pytest.skip(str(error))
