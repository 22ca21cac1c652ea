"""Time `course grade` against stock nbgrader, on distinct submissions of homework 6.

python -m benchmarks.grading                     # 40 submissions, both graders
python -m benchmarks.grading --scaling 200 2000  # time and memory of `course grade` alone
"""

import argparse
import compileall
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import psutil
from nbgrader.api import Gradebook

from coursekit.demo import HOMEWORK
from coursekit.files import write_whole
from coursekit.gradebook.marks import Mark
from coursekit.gradebook.records import read_record
from coursekit.homework.answers import fill_in, sample_answers
from coursekit.roles import grade_id, role
from coursekit.stock import nbgrader, scratch_course
from coursekit.workspace import COURSEKIT, gradebook_url, lay_out, notebook_path

SHARE_RIGHT = 0.8  # of the answers; each of the rest is one of the task's sample slips


def submissions(course: Path, count: int) -> Iterator[tuple[str, str]]:
    """Yield students and their notebooks, no two of which have the same code."""
    release = nbformat.read(notebook_path(course, "assignments", HOMEWORK), 4)
    samples = sample_answers(course / "solutions" / f"{HOMEWORK}.py")
    rng = np.random.default_rng(0)
    for number in range(count):
        student = f"student{number:04}"
        answers = {grade_id(cell): student for cell in release.cells if role(cell) == "written"}
        for task, sample in samples.items():
            slips = [mistake.code for mistake in sample.wrong if not mistake.worthless]
            code = sample.right if rng.random() < SHARE_RIGHT else slips[rng.integers(len(slips))]
            answers[task] = f"{code}\nauthor = {student!r}"
        yield student, nbformat.writes(fill_in(deepcopy(release), answers))


@contextmanager
def course_with_class(count: int) -> Iterator[Path]:
    """Make a working copy, with a class's submissions in `download`."""
    with TemporaryDirectory() as name:
        course = Path(name).resolve()
        lay_out(course)
        for student, text in submissions(course, count):
            write_whole(course / "download" / student / f"{HOMEWORK}.ipynb", text)
        yield course


def time_ours(course: Path) -> tuple[float, float, float]:
    """Return the seconds, and the peak megabytes of the main process and of all together."""
    command = [sys.executable, "-P", "-m", "coursekit", "grade", HOMEWORK, "download"]
    start, main, together = time.perf_counter(), 0, 0
    run = psutil.Popen([*command, "--out", "out"], cwd=course, stdout=subprocess.DEVNULL)
    while run.returncode is None:
        with suppress(psutil.Error):
            sizes = [process.memory_info().rss for process in [run, *run.children(recursive=True)]]
            main, together = max(main, sizes[0]), max(together, sum(sizes))
        with suppress(psutil.TimeoutExpired):
            run.wait(1)
    if run.returncode:
        sys.exit("course grade failed")
    return time.perf_counter() - start, main / 1e6, together / 1e6


def time_stock(course: Path, stock: Path, count: int) -> float:
    """Return the seconds of `autograde` and `generate_feedback`, in a `scratch_course`."""
    master = notebook_path(course, "solutions", HOMEWORK).read_text(encoding="utf-8")
    write_whole(notebook_path(stock, "solutions", HOMEWORK), master)
    for student, text in submissions(course, count):
        write_whole(notebook_path(stock / "submitted", student, HOMEWORK), text)
    nbgrader(stock, "generate_assignment", HOMEWORK)
    start = time.perf_counter()
    nbgrader(stock, "autograde", HOMEWORK)
    nbgrader(stock, "generate_feedback", HOMEWORK)
    return time.perf_counter() - start


def marks(course: Path) -> dict[str, dict[str, Mark]]:
    """Read every student's mark for every cell."""
    with Gradebook(gradebook_url(course)) as book:
        return {s.id: read_record(book, HOMEWORK, s.id).marks for s in book.students}


def compare(count: int) -> None:
    """Print both graders' times, and fail unless their marks are the same."""
    with course_with_class(count) as course, scratch_course(course) as stock:
        ours, *_ = time_ours(course)
        theirs = time_stock(course, stock, count)
        print(f"{count} submissions: stock {theirs:.1f} s, ours {ours:.1f} s: {theirs / ours:.1f}x")
        if marks(course) != marks(stock):
            sys.exit("The marks differ.")
        print("The marks are the same, cell for cell.")


def scale(counts: list[int]) -> None:
    """Print the time and memory of `course grade` for each size of class."""
    for count in counts:
        with course_with_class(count) as course:
            seconds, main, together = time_ours(course)
        print(
            f"{count} submissions: {seconds:.0f} s, {seconds / count:.3f} s each; "
            f"peak memory {main:.0f} MB in the main process, {together:.0f} MB in all"
        )


def main() -> None:
    """Run the benchmark that the command line asks for."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--submissions", type=int, default=40)
    parser.add_argument("--scaling", type=int, nargs="+", metavar="SIZE")
    options = parser.parse_args()
    # Without bytecode, each of stock's kernels would compile the packages afresh.
    for folder in {COURSEKIT, COURSEKIT.with_name("robustlib"), Path(np.__file__).parents[1]}:
        compileall.compile_dir(folder, quiet=2)
    if options.scaling:
        scale(options.scaling)
    else:
        compare(options.submissions)


if __name__ == "__main__":
    main()
