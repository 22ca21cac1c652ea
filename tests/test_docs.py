"""The manual's examples and commands run, and its links lead somewhere."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tomllib
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from coursekit.files import read_text, write_whole
from coursekit.homework.answers import fill_in, sample_answers
from coursekit.workspace import notebook_path
from tests.handout.test_weeks import lend_compiled_kernels

ROOT = Path(__file__).parent.parent
README, INSTRUCTOR, STUDENT = (
    ROOT / f"{n}.md" for n in ("README", "docs/instructor", "docs/student")
)
LIBRARY_PAGES = [README, *sorted(ROOT.glob("docs/library/*.md"))]
PAGES = [*LIBRARY_PAGES, *sorted(ROOT.glob("docs/*.md"))]
HOMEWORK = "hw06_ransac"


def fenced(page, language):
    return re.findall(rf"(?s)```(?:{language})\n(.*?)```", read_text(page))


@pytest.mark.parametrize("page", LIBRARY_PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    examples = fenced(page, "python")
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read_text(page)):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", read_text(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_every_topic_points_to_a_section_that_exists():
    rows = re.findall(
        r"(?m)^\| (?:\[.*/(\w+)\.ipynb\) )?\| (.+?) \|", read_text(ROOT / "docs/topics.md")
    )
    assert rows
    for lecture, section in rows:
        if lecture:
            source = read_text(ROOT / "notebooks" / "source" / f"{lecture}.py")
        assert section == "the opening" or f"## {section}\n" in source


@pytest.fixture(scope="module")
def installed(built):
    """Give each command this Python's programs, and the course as pip would install it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        patch.setenv("PYTHONPATH", str(built / "site"))
        patch.setenv("COLUMNS", "200")
        yield


def run(folder, command):
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def has_its_target(folder, command):
    run(folder, f"{command} --dry-run")


def has_its_options(folder, command):
    usage = help_of(folder, command.partition(" --")[0])
    assert set(re.findall(r"--[\w-]+", command)) <= set(re.findall(r"--[\w-]+", usage))


@cache
def help_of(folder, program):
    return run(folder, f"{program} --help")


def has_its_files(folder, command):
    paths = [word for word in command.split() if "/" in word]
    assert paths and all(any(folder.glob(path)) for path in paths)


def is_installed(_, command):
    assert shutil.which(command.replace(" ", "-"))


def installs_what_exists(folder, command):
    project = tomllib.loads(read_text(folder / "pyproject.toml"))["project"]
    name, extra = re.search(r'"(\.|\w+)\[(\w+)\]', command).groups()
    assert name in (".", project["name"]) and extra in project["optional-dependencies"]
    assert all((folder / file).is_file() for file in re.findall(r"\S+\.txt", command))


def names_the_conda_environment(folder, command):
    last = shlex.split(command)[-1]
    assert (folder / last).is_file() or f"name: {last}\n" in read_text(folder / "environment.yml")


# The only commands that are not run as they stand, and what is checked instead.
CHEAPER = {
    # These install packages.
    r"(python -m )?pip install ": installs_what_exists,
    r"python -m venv ": has_its_options,
    r"conda ": names_the_conda_environment,
    r"make ": has_its_target,
    # These start or need a server. tests/site and tests/grading have their own.
    r"jupyter lab$": is_installed,
    r"course grade .* --scheduler ": has_its_options,
    # These are the tests themselves, and benchmarks that take minutes.
    r"pytest ": has_its_files,
    r"python -m benchmarks": has_its_options,
}


def commands_of(page):
    """Yield a page's commands without their comments, and with Python's programs by plain names."""
    for line in "".join(fenced(page, "sh|shell|bash|console|powershell")).splitlines():
        command = re.sub(r"^\S+[/\\](bin|Scripts)[/\\]|\s+# .*", "", line)
        yield re.sub(r"^py ", "python ", command)


def follow(page, folder, clone=None):
    """Run a page's commands in order, and return the folder in which they leave the reader."""
    for command in commands_of(page):
        if command.startswith("cd "):
            folder = folder / command.removeprefix("cd ")
        elif cheaper := [check for start, check in CHEAPER.items() if re.match(start, command)]:
            cheaper[0](clone or folder, command)
        else:
            run(folder, command)
    return folder


@pytest.fixture(scope="module")
def course(installed, tmp_path_factory):
    """The working copy that the README makes, in an empty folder."""
    folder = follow(README, tmp_path_factory.mktemp("reader"), clone=ROOT)
    lend_compiled_kernels(folder)
    return folder


@pytest.fixture(scope="module")
def taught(course, confinement):
    """That copy after the instructor's page, for a class of one who got the code right."""
    samples = sample_answers(course / "solutions" / f"{HOMEWORK}.py")
    blank = nbformat.read(notebook_path(course, "assignments", HOMEWORK), 4)
    solved = nbformat.writes(fill_in(blank, {task: s.right for task, s in samples.items()}))
    with ZipFile(course / "submissions.zip", "w") as download:
        download.writestr("okoropat_44_907_hw06.ipynb", solved)
    write_whole(notebook_path(course / "submitted", "rsilva", HOMEWORK), solved)
    shutil.copy(ROOT / "tests/lms/sheets/canvas.csv", course / "sheet.csv")
    return follow(INSTRUCTOR, course)


def test_the_readme_leads_to_a_graded_class(course, snapshot):
    files = snapshot(course / "demo")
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


def test_the_instructors_week_ends_with_marks_in_the_sheet(taught):
    assert '"Okoro, Pat",44,00904,pokoro,Vision,,8.4,' in read_text(taught / "filled.csv")
    assert "84 / 100" in read_text(taught / "marks6/feedback/okoropat_44.html")
    assert "84 / 100" in read_text(taught / f"feedback/rsilva/{HOMEWORK}/{HOMEWORK}.html")
    assert (taught / "site/08_ransac.slides.html").is_file()


def test_the_students_commands_fit_the_handout(taught, tmp_path):
    shutil.unpack_archive(taught / "week6.zip", tmp_path)
    follow(tmp_path / "README.md", tmp_path)


@pytest.mark.parametrize(
    "page",
    [
        page
        for page in PAGES
        if page not in (README, INSTRUCTOR, STUDENT) and any(commands_of(page))
    ],
    ids=lambda page: page.name,
)
def test_the_other_pages_commands_run(course, page):
    follow(page, course)
