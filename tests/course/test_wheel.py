"""The course as it is installed: from a littered copy, through an sdist, to a wheel."""

import csv
import json
import os
from zipfile import ZipFile

import pytest

from coursekit.workspace import lay_out

LITTER = [
    "gradebook.db",
    "submitted/right/hw06_ransac/hw06_ransac.ipynb",
    "my_demo/feedback/right.html",
    "docs/grades.csv",
    "solutions/hw06_ransac/.ipynb_checkpoints/hw06_ransac-checkpoint.ipynb",
    "robustlib/kernels/__pycache__/line.nbi",
    "tests/.hypothesis/constants",
]


@pytest.fixture(scope="module")
def built(tmp_path_factory, python):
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


def test_init_from_the_wheel_gives_the_course_and_no_litter(built, python, snapshot, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(built / "site")}
    python(tmp_path, "-m", "coursekit", "init", "copy", env=environment)
    clean = snapshot(built / "clean")
    assert snapshot(tmp_path / "copy") == clean
    assert {"Makefile", "constraints.txt", ".ci/run", "robustlib/py.typed"} <= clean.keys()
    assert len([name for name in snapshot(built / "site") if "dist-info" not in name]) == len(clean)


def test_demo_from_the_wheel_gives_the_expected_marks(built, python, snapshot, tmp_path_factory):
    empty, jupyter = tmp_path_factory.mktemp("empty"), tmp_path_factory.mktemp("jupyter")
    other_kernel = jupyter / "kernels" / "python3" / "kernel.json"
    other_kernel.parent.mkdir(parents=True)
    other_kernel.write_text(json.dumps({"argv": ["no-such-python"], "language": "python"}))
    environment = os.environ | {
        "PYTHONPATH": str(built / "site"),
        "PATH": os.defpath,
        "JUPYTER_DATA_DIR": str(jupyter),
        "JUPYTER_PREFER_ENV_PATH": "0",
    }

    python(empty, "-m", "coursekit", "demo", "--out", "out", env=environment)

    files = snapshot(empty / "out")
    header, *rows = csv.reader(files.pop("grades.csv").decode().splitlines())
    assert header[:5] == ["student", "status", "score", "max_score", "required_trials"]
    assert [",".join(row) for row in rows] == [
        "blank,graded,0,100,0,0,0,0,0,0,0,0",
        "crashes,needs marking,72,100,8,10,0,unmarked,15,17,22,unmarked",
        "partly_right,needs marking,73,100,8,7,12,unmarked,11,17,18,unmarked",
        "pdf,PDF, not a notebook,,100,,,,,,,,",
        "rearranged,needs marking,84,100,8,10,12,unmarked,15,17,22,unmarked",
        "right,needs marking,84,100,8,10,12,unmarked,15,17,22,unmarked",
        "truncated,unreadable notebook,,100,,,,,,,,",
        "two_copies,needs marking,84,100,8,10,12,unmarked,15,17,22,unmarked",
    ]
    assert files.keys() == {"report.html", *(f"feedback/{row[0]}.html" for row in rows)}
    assert b"A sample holds a point twice" in files["feedback/partly_right.html"]
    assert files["feedback/right.html"].count(b"<img ") == 2
