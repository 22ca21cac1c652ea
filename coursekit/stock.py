"""Running stock nbgrader in a throwaway course, apart from any real gradebook."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ipykernel.kernelspec import write_kernel_spec

from coursekit.errors import CourseError
from coursekit.workspace import CONFIG, gradebook_url


@contextmanager
def scratch_course(root: Path) -> Iterator[Path]:
    """Make a temporary course with the configuration of `root`, and this Python as its kernel."""
    with TemporaryDirectory(prefix="course-") as name:
        scratch = Path(name).resolve()
        shutil.copyfile(root / CONFIG, scratch / CONFIG)
        # The last word on where things are, whatever an instructor has added to the settings.
        with (scratch / CONFIG).open("a", encoding="utf-8") as settings:
            settings.write(f"\nc.CourseDirectory.root = {str(scratch)!r}")
            settings.write(f"\nc.CourseDirectory.db_url = {gradebook_url(scratch)!r}\n")
        write_kernel_spec(scratch / "jupyter" / "kernels" / "python3")
        yield scratch


def nbgrader(scratch: Path, *arguments: str) -> None:
    """Run an nbgrader command in a `scratch_course`."""
    jupyter = str(scratch / "jupyter")  # stands in for the user's own kernels and settings
    run = subprocess.run(
        [sys.executable, "-m", "nbgrader", *arguments],
        cwd=scratch,
        env=os.environ | {"JUPYTER_PATH": jupyter, "JUPYTER_CONFIG_DIR": jupyter},
        capture_output=True,
        text=True,
        errors="replace",
    )
    if run.returncode:
        lines = [line.strip() for line in run.stderr.strip().splitlines()]
        exceptions = [line for line in lines if line.partition(":")[0].endswith("Error")]
        cause = (exceptions or lines or ["it gave no reason"])[-1]
        raise CourseError(f"nbgrader {arguments[0]} failed: {cause}")
