"""The course as it is installed: from a littered copy, through an sdist, to a wheel."""

import os


def test_init_from_the_wheel_gives_the_course_and_no_litter(built, python, snapshot, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(built / "site")}
    python(tmp_path, "-m", "coursekit", "init", "copy", env=environment)
    clean = snapshot(built / "clean")
    assert snapshot(tmp_path / "copy") == clean
    assert {"Makefile", "constraints.txt", ".ci/run", "robustlib/py.typed"} <= clean.keys()
    assert len([name for name in snapshot(built / "site") if "dist-info" not in name]) == len(clean)
