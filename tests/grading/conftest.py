import shutil
from pathlib import Path

import pytest

from coursekit.files import write_whole
from coursekit.homework.build import build_homework
from coursekit.workspace import CONFIG

from .small import NAME

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    """Make a course that has the small homework alone."""
    built = tmp_path_factory.mktemp("built")
    shutil.copytree(ROOT / "robustlib", built / "robustlib", ignore=lambda *_: ["__pycache__"])
    shutil.copy(ROOT / CONFIG, built)
    write_whole(built / "coursekit/checker.py", (ROOT / "coursekit/checker.py").read_bytes())
    (built / "solutions").mkdir()
    (built / "units.txt").write_text(NAME)
    shutil.copy(Path(__file__).with_name(f"{NAME}.txt"), built / "solutions" / f"{NAME}.py")
    build_homework(built / "solutions" / f"{NAME}.py")
    return lambda: shutil.copytree(built, tmp_path_factory.mktemp("course") / "my course")
