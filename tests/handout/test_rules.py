"""What is stripped and what is refused, in a course with a small library of its own."""

import re
import runpy
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.errors import CourseError
from coursekit.handout.week import Week
from coursekit.homework.source import homework_sources
from coursekit.lectures import lecture_sources
from coursekit.units import is_homework, listed_units
from tests.course.test_build import edit
from tests.course.test_homework import ROOT

SUMS = '''
def shared(x):
    return x + 1001


def _inner(x):
    # a telling remark, with no docstring above it
    return x + 1002


def _outer(x):
    """Help."""
    return _inner(x) + 1003


def first(x):
    """Be the first task."""
    # a telling comment
    return _outer(shared(x)) + 1004


def second(x):
    """Be the second task."""
    return x + 1005


def taught(x):
    """Be the open-book task."""
    return shared(x) + 1006


class Model:
    def fit(self):
        return taught(0)

    def polish(self):
        return second(0)
'''
HOMEWORK = '# %% task="{0}"{1}\nfrom robustlib.sums import {0}\n'
FILES = {
    "robustlib/__init__.py": "from robustlib.sums import Model, first, second\n",
    "robustlib/sums.py": SUMS,
    "robustlib/__pycache__/sums.pyc": "the whole library",
    "solutions/hw01_a.py": HOMEWORK.format("first", "")
    + HOMEWORK.format("taught", " open_book=true"),
    "solutions/hw02_b.py": HOMEWORK.format("second", ""),
    "notebooks/source/01_a.py": "import robustlib as rl\nfirst = rl.Model().fit()\nfirst.second\n",
    "notebooks/source/02_b.py": "import robustlib as rl\nrl.first(0)\n",
    "units.txt": "01_a\nhw01_a  # a remark\n\n02_b\nhw02_b\n",
}


def small_course(folder, changes=()):
    for name, text in (FILES | dict(changes)).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def stripped(root, homework):
    return {name.rpartition(".")[2] for name in Week(root, homework).stripped()}


def test_tasks_and_their_own_helpers_lose_their_bodies(tmp_path, snapshot):
    Week(small_course(tmp_path), "hw01").write_library(tmp_path / "out")
    text = (tmp_path / "out/robustlib/sums.py").read_text()
    assert [number for number in range(1001, 1007) if str(number) in text] == [1001, 1006]
    assert "telling" not in text and not list(tmp_path.glob("out/**/*.pyc"))
    sums = runpy.run_path(tmp_path / "out/robustlib/sums.py")
    assert sums["Model"]().fit() == 2007
    assert sums["first"].__doc__ == "Be the first task."
    with pytest.raises(RuntimeError, match=r"second is left out .* hw02_b"):
        sums["second"](0)


def test_a_past_task_returns_only_if_a_unit_needs_it(tmp_path):
    assert stripped(small_course(tmp_path), "hw02_b") == {"second"}
    small_course(tmp_path, {"notebooks/source/02_b.py": "print(2)"})
    assert stripped(tmp_path, "hw02") == {"first", "second", "_inner", "_outer"}


def test_a_lecture_may_use_the_task_of_a_skipped_homework(tmp_path):
    week = Week(small_course(tmp_path, {"units.txt": "02_b\n# hw01_a\nhw02_b"}), "hw02")
    week.refuse_conflicts()
    assert stripped(tmp_path, "hw02") == {"second"}


@pytest.mark.parametrize(
    "lecture",
    [
        "import robustlib as rl\nrl.second(0)",
        "import robustlib.sums\nrobustlib.sums.second(0)",
        "from robustlib import sums as s\nprint(s.second)",
        "from robustlib import second as other",
        "from robustlib import Model\nModel().polish()",
    ],
)
def test_a_lecture_that_needs_a_task_to_come_is_refused(tmp_path, lecture):
    week = Week(small_course(tmp_path, {"notebooks/source/01_a.py": lecture}), "hw01")
    with pytest.raises(CourseError, match=r"01_a needs robustlib.sums.second, which hw02_b"):
        week.refuse_conflicts()
    assert "robustlib.sums.second" in week.stripped()


@given(units=st.permutations(["01_a", "hw01_a", "02_b", "hw02_b"]), week=st.integers(0, 1))
def test_in_any_order_no_task_leaks_before_its_time(tmp_path_factory, units, week):
    root = small_course(tmp_path_factory.mktemp("order"), {"units.txt": "\n".join(units)})
    to_come = list(filter(is_homework, units))[week:]
    tasks = {{"hw01_a": "first", "hw02_b": "second"}[homework] for homework in to_come}
    assert tasks <= stripped(root, to_come[0])
    if "first" in tasks and units.index("02_b") < units.index(to_come[0]):
        with pytest.raises(CourseError, match="put hw01_a above 02_b"):
            Week(root, to_come[0]).refuse_conflicts()
    else:
        Week(root, to_come[0]).refuse_conflicts()


def test_the_list_names_every_unit():
    named = (ROOT / "units.txt").read_text().split()
    assert {s.stem for s in homework_sources(ROOT) + lecture_sources(ROOT)} <= set(named)


@pytest.mark.parametrize(
    ("track", "numbers"),
    [
        ("A", "00 01 02 hw01 03 hw02 04 hw03 05 06 hw04 08 hw06 09 hw07 11 12 hw09"),
        ("b", "00 01 07 hw05 08 hw06 10 hw08"),
    ],
)
def test_a_track_is_a_list_that_can_be_handed_out(command, tmp_path, track, numbers):
    assert command(tmp_path, "init", ".", "--track", track) == 0
    units = listed_units(tmp_path)
    assert [unit.partition("_")[0] for unit in units] == numbers.split()
    for homework in filter(is_homework, units):
        Week(tmp_path, homework).refuse_conflicts()


@pytest.mark.parametrize(
    ("units", "cause"),
    [
        ("08_ransac\n09_panorama\nhw06_ransac", "put hw06_ransac above 09_panorama"),
        ("08_ransak\nhw06_ransac", "lists 08_ransak, but there is no"),
        ("08_ransac\n08_ransac\nhw06_ransac", "lists 08_ransac twice"),
        ("08_ransac", "does not list hw06_ransac"),
    ],
)
def test_a_faulty_list_is_refused(command, course, units, cause):
    (course / "units.txt").write_text(units)
    assert cause in command(course, "handout", "hw06", "--out", "week.zip")
    assert not (course / "week.zip").exists()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("robustlib/consensus/planning.py", "return sigma *", "return 7 * sigma *"),
        ("solutions/hw06_ransac.py", "def test_twenty_points():", "def test_twenty_points(typo):"),
    ],
)
def test_a_homework_that_its_own_solution_fails_is_refused(command, course, file, old, new):
    edit(course / file, old, new)
    complaint = command(course, "handout", "hw06", "--out", "week.zip")
    assert re.search(r"hw06_ransac.py: the model solution fails \w+-test_\w+: \w+", complaint)
    assert not (course / "week.zip").exists()


def test_what_a_teacher_leaves_lying_about_stays_behind(command, course):
    (course / "units.txt").write_text("\ufeff08_ransac\r\nhw06_ransac\r\n", encoding="utf-8")
    solved = (course / "solutions/hw06_ransac/hw06_ransac.ipynb").read_bytes()
    for name in [
        "assignments/hw06_ransac/hw06_ransac.ipynb",
        "notebooks/answers.ipynb",
        "robustlib/consensus/planning.py.orig",
        "robustlib/consensus/planning-Copy1.py",
    ]:
        (course / name).write_bytes(b"'BEGIN SOLUTION'" if "Copy" in name else solved)

    assert command(course / "docs", "handout", "hw06", "--out", "../week.zip") == 0

    with ZipFile(course / "week.zip") as week:
        assert not [name for name in week.namelist() if b"BEGIN SOLUTION" in week.read(name)]
    assert "exists already" in command(course, "handout", "hw06", "--out", "week.zip")
    lecture = course / "notebooks/08_ransac.ipynb"
    lecture.write_bytes(lecture.read_bytes().replace(b"import robustlib", b"import  robustlib"))
    assert "run `course build 08_ransac`" in command(course, "handout", "hw06", "--out", "b.zip")
