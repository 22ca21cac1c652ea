"""Trying a homework's tests on its model solution, before any student meets them."""

import json
import subprocess
import sys
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.homework.notebook import master_notebook
from coursekit.roles import grade_id, role
from coursekit.text import last_line

# The last line of its stderr names the first cell that fails, and says why.
RUN_CELLS = """
import json, sys

variables = {"__name__": "__main__"}
for name, code in json.load(sys.stdin):
    try:
        exec(code, variables)
    except Exception as error:
        sys.exit("\\n" + " ".join(f"{name}: {type(error).__name__}: {error}".split()))
"""


def require_solvable(source: Path) -> None:
    """Run the given cells, solutions and tests in a new Python, with this course's library."""
    cells = master_notebook(source).cells
    code = [(grade_id(c), c.source) for c in cells if role(c) in ("given", "task", "test")]
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", RUN_CELLS],
        cwd=source.parent.parent,
        input=json.dumps(code),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if run.returncode:
        cause = last_line(run.stderr) or "a test, by ending Python"
        raise CourseError(f"solutions/{source.name}: the model solution fails {cause}")
