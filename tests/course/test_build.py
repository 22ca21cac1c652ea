import re
import shutil
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from coursekit.errors import CourseError
from coursekit.homework.build import build_homework
from coursekit.homework.notebook import master_notebook
from coursekit.homework.source import homework_sources

ROOT = Path(__file__).parents[2]
SOURCE = "solutions/hw06_ransac.py"
HIDDEN = '# %% test="hidden" points=6\n@checker\ndef test_refits'
LAST_ASSERT = '    assert np.array_equal(inliers, truth), "The mirror is right'
TEST = "def test_twenty_points():"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def test_the_committed_notebooks_are_what_the_sources_give(course, python):
    names = [source.stem for source in homework_sources(ROOT)]
    shutil.rmtree(course / "assignments")
    for name in names:
        shutil.rmtree(course / "solutions" / name)
    (course / "gradebook.db").write_bytes(b"marks")
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(f"c.CourseDirectory.root = {str(course)!r}\n")

    python(course / "docs", "-m", "coursekit", "build", *names)

    for folder in "solutions", "assignments":
        for name in names:
            file = Path(folder, name, f"{name}.ipynb")
            built, committed = ((root / file).read_text("utf-8") for root in (course, ROOT))
            assert built == committed, f"{file} has drifted: run `course build {name}`"
    assert (course / "gradebook.db").read_bytes() == b"marks"


def test_tasks_come_from_the_library_of_this_copy(course):
    edit(course / "robustlib/consensus/planning.py", "return sigma *", "return 7 * sigma *")
    code = "\n".join(cell.source for cell in master_notebook(course / SOURCE).cells)
    assert "return 7 * sigma *" in code
    assert "    checks." not in code


def test_a_byte_order_mark_changes_nothing(course):
    before = master_notebook(course / SOURCE)
    for file in course / SOURCE, course / "robustlib/consensus/planning.py":
        file.write_bytes(BOM_UTF8 + file.read_bytes())
    assert master_notebook(course / SOURCE) == before


@pytest.mark.parametrize("width", [96, 97])
def test_a_copied_helper_keeps_to_the_line_limit_and_is_not_handed_out(course, python, width):
    comment = "    # A telling remark.".ljust(width, ".")
    with (course / "robustlib/consensus/planning.py").open("a", encoding="utf-8") as module:
        module.write(f"\n\ndef _wide():\n{comment}\n    return 1\n")
    edit(course / "robustlib/consensus/planning.py", "return sigma *", "return _wide() * sigma *")

    release = build_homework(course / SOURCE)

    master = course / "solutions/hw06_ransac/hw06_ransac.ipynb"
    python(course, "-m", "ruff", "check", "--select", "E501,F821", master)
    python(course, "-m", "ruff", "format", "--check", master)
    assert comment in master.read_text(encoding="utf-8")
    assert not re.search("telling|_wide", release.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (HIDDEN, HIDDEN.replace("hidden", "hiden"), "must match visible|hidden"),
        (HIDDEN, HIDDEN.replace("test=", "tset="), "none of the roles"),
        (HIDDEN, HIDDEN.replace("points", "pionts"), "takes points"),
        (HIDDEN, HIDDEN.replace("=6", "=-6"), "whole number"),
        (HIDDEN, HIDDEN.replace('"hidden"', '"hidden'), "marker"),
        *[
            (HIDDEN, HIDDEN.replace("# %% ", typo), "not a `# %%` marker")
            for typo in ("#%% ", "# % ", "# %%", " # %% ", "## %% ", "# ", "# %%% ", "%% ")
        ],
        (HIDDEN, HIDDEN.replace(' test="hidden" points=6', ""), "a test needs a marker"),
        (HIDDEN, HIDDEN.partition("\n")[2], "holds one function"),
        (HIDDEN, HIDDEN.replace("@checker\n", ""), "@checker"),
        (' task="find_mirror"', "", "does not use the task"),
        ('task="find_mirror"', 'given="find_mirror"', "does not use the task"),
        ('task="find_mirror"', 'task="find_miror"', "does not use the task"),
        ("[markdown] written", "[markdwn] written", "is wrong"),
        ("    steps, middles", "    ### BEGIN SOLUTON\n    steps, middles", "hide nothing"),
        ("planning import exact", "textbook import exact", "does not define exact_trials"),
        (TEST, f"{TEST}\n    exact_trials(4, 5, 2, 0.9)\n# %%\ndef rest():", "asserts nothing"),
        (LAST_ASSERT, "    np.allclose(inliers, truth)\n#", "bare comparison"),
        (LAST_ASSERT, "    offset == 3\n#", "bare comparison"),
        (LAST_ASSERT, "    return offset == 3\n#", "returns a value"),
        (LAST_ASSERT, '    assert (offset == 3, "wrong")\n#', "asserts a constant"),
        (LAST_ASSERT, "    assert offset\n#", "no message"),
        (LAST_ASSERT, f"    exact_trials(4, 5, 2, 0.9)\n{LAST_ASSERT}", "another task"),
        (LAST_ASSERT, f"    if\n{LAST_ASSERT}", "not Python"),
    ],
)
def test_a_slip_is_refused_with_its_file_and_cell(course, old, new, cause):
    edit(course / SOURCE, old, new)
    with pytest.raises(CourseError, match=rf"^{SOURCE}:\d+, cell \d+: .*{re.escape(cause)}"):
        build_homework(course / SOURCE)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("points=8", "points=9", "add up to 101, not 100 .*formula_promise 9"),
        (' written="formula_promise" points=8', "", "add up to 92"),
        ('task="exact_trials"', 'task="exact_trials" open_book=true', "35 points, over 25"),
    ],
)
def test_points_must_add_up(course, old, new, cause):
    edit(course / SOURCE, old, new)
    with pytest.raises(CourseError, match=f"^{SOURCE}: .*{cause}"):
        build_homework(course / SOURCE)


@pytest.mark.parametrize(
    "stray",
    ["solutions/hw06_ransac/key.py", "solutions/hw06_ransac/a.ipynb", "assignments/hw06_ransac/.a"],
)
def test_a_stray_file_is_refused_and_kept(course, snapshot, stray):
    (course / stray).write_text("answers")
    before = snapshot(course)
    with pytest.raises(CourseError, match="would reach students") as refusal:
        build_homework(course / SOURCE)
    assert str(Path(stray)) in str(refusal.value)
    assert snapshot(course) == before


def test_a_failure_in_nbgrader_changes_nothing(course, snapshot):
    edit(course / SOURCE, "A butterfly", "A moth")
    edit(course / "nbgrader_config.py", "c.Execute", "c.ClearSolutions.code_stub = {}\nc.Execute")
    before = snapshot(course)
    with pytest.raises(CourseError, match="generate_assignment failed: ValueError: language"):
        build_homework(course / SOURCE)
    assert snapshot(course) == before
