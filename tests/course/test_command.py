from pathlib import Path

import pytest

from coursekit.commands.build import select

ROOT = Path(__file__).parents[2]


def test_without_the_extra_it_says_what_to_install(python):
    done = python(ROOT, "-S", "-m", "coursekit", "--help", status=1)
    assert done.stderr == 'course needs typer. Install it with: pip install "robustlib[course]"\n'


@pytest.mark.parametrize("name", ["init", "build", "handout", "grade", "export", "site", "demo"])
@pytest.mark.parametrize("option", ["--help", "-h"])
def test_help(command, capsys, name, option):
    assert command(ROOT, name, option) == 0
    usage = capsys.readouterr().out
    assert f"course {name}" in usage
    assert "<bool>" not in usage  # a flag takes no value


def test_build_needs_a_course_and_a_known_name(command, tmp_path):
    assert "course init DIR" in command(tmp_path, "build")
    assert "choose from hw" in command(ROOT / "tests", "build", "hw6")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grde"], "Did you mean 'grade'?"),
        (["grade", "--fast"], "No such option: --fast"),
        (["handout", "hw06"], "Missing option '--out'"),
        (["init", "copy", "--track", "C"], "'--track'"),
        (["export", "hw06", "absent.csv", "--out", "filled.csv"], "absent.csv: No such file"),
    ],
)
def test_a_slip_gets_one_line(command, capsys, arguments, cause):
    assert cause in command(ROOT, *arguments)
    assert capsys.readouterr() == ("", "")


def test_the_bare_command_gives_help(command, capsys):
    assert command(ROOT) == 0
    summaries = capsys.readouterr().out.partition("Commands:")[2]
    assert "handout" in summaries and "..." not in summaries


def test_names_select_by_number_or_in_full():
    sources = [Path("hw06_ransac.py"), Path("08_ransac.py"), Path("09_panorama.py")]
    assert select(sources, []) == sources
    assert select(sources, ["09_panorama", "hw06", "09"]) == sources[::2]


def test_build_runs_a_lecture_and_reports_a_broken_one(command, course):
    source = course / "notebooks" / "source" / "99_sums.py"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("# %%\nprint(6 * 7)\n")
    assert command(course, "build", "99") == 0
    source.write_text("# %%\n1 / 0\n")
    assert "99_sums.py did not run cleanly" in command(course, "build", "99")
    assert "42" in (course / "notebooks" / "99_sums.ipynb").read_text()


def test_a_lecture_is_built_with_the_library_of_its_own_course(command, course):
    with (course / "robustlib/__init__.py").open("a") as library:
        library.write("ADDED = 6 * 7007\n")
    source = course / "notebooks/source/99_added.py"
    source.write_text("# %%\nimport robustlib\nprint(robustlib.ADDED)\n")
    assert command(course, "build", "99") == 0
    assert "42042" in (course / "notebooks/99_added.ipynb").read_text()


@pytest.mark.parametrize(
    ("arguments", "mine"),
    [
        (["init", "."], "pyproject.toml"),
        (["init", "."], "solutions"),
        (["demo", "--out", "."], "grades.csv"),
        (["demo", "--out", "."], "feedback/blank.html"),
        (["demo", "--out", "notes"], "notes"),
    ],
)
def test_nothing_is_overwritten(command, snapshot, tmp_path, arguments, mine):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    assert f"{Path(mine)} exists already" in command(tmp_path, *arguments)
    assert snapshot(tmp_path) == {mine: b"mine"}


GRADE = "grade hw06 download --out marks"
HANDOUT = "handout hw06 --out week.zip"


@pytest.mark.parametrize(
    ("file", "added", "arguments", "cause"),
    [
        ("robustlib/consensus/planning.py", b"def (", "build hw06", "is not Python"),
        ("robustlib/norms.py", b"def (", GRADE, "is not Python"),
        ("notebooks/source/05_norms.py", b"def (", HANDOUT, "is not Python"),
        ("units.txt", b"# caf\xe9", "site --out site", "is not UTF-8"),
        ("solutions/hw06_ransac.py", b"# caf\xe9", "build hw06", "is not UTF-8"),
        ("notebooks/source/05_norms.py", b"# caf\xe9", "build 05", "is not UTF-8"),
        ("assignments/hw06_ransac/hw06_ransac.ipynb", b"<<<<<<<", GRADE, "course build hw06"),
        ("notebooks/00_start_here.ipynb", b"<<<<<<<", HANDOUT, "course build 00"),
    ],
)
def test_a_damaged_file_of_the_course_is_named(command, course, file, added, arguments, cause):
    with (course / file).open("ab") as damaged:
        damaged.write(added)
    complaint = command(course, *arguments.split())
    assert Path(file).name in complaint and cause in complaint
