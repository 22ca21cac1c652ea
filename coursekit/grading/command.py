"""`course grade`. It imports its machinery when it runs, so that `--help` is instant."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from coursekit.errors import CourseError
from coursekit.grading.settings import TIME_LIMIT, Settings
from coursekit.workspace import find_root

if TYPE_CHECKING:
    from coursekit.grading.results import Results

MOST_DEFAULT_JOBS = 8  # each may take 2 GB


def grade(
    homework: Annotated[str, typer.Argument(help="Such as hw06 or hw06_ransac.")],
    submissions: Annotated[
        Path,
        typer.Argument(
            help="A Canvas, Moodle or Blackboard download, or a folder or zip of `student/file`."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put marks and feedback.")],
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Submissions at a time. By default, one a core.")
    ] = None,
    time_limit: Annotated[
        float, typer.Option(min=0.1, metavar="SECONDS", help="Processor time for one cell.")
    ] = TIME_LIMIT,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Run even the submissions that have not changed.")
    ] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
) -> None:
    """Grade a class, with each student's code confined.

    Writes DIR/grades.csv, DIR/report.html and DIR/feedback/, and the course's gradebook.db and
    autograded/. Run it again to resume, to regrade, or to take in marks from Formgrader.
    """
    root = find_root(Path.cwd())
    # jsonschema, under nbformat, would spend a second on a grammar that no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    gc.set_threshold(50_000)  # and the collector would spend as long on the imports
    settings = Settings(time_limit, confined=not no_sandbox)
    results = run(root, homework, submissions, out, settings, jobs, scheduler, force=force)
    scored = sum(bool(row["score"]) for row in results.rows.values())
    print(f"Graded {scored} of {len(results.rows)} submissions.")
    print(f"Repaired: {len(results.repairs)}. In need of your attention: {len(results.concerns)}.")
    if unmarked := results.with_status("needs marking"):
        print(f"With written answers to mark in Formgrader: {len(unmarked)}.")
    print(f"See {out / 'report.html'}, {out / 'grades.csv'} and the pages in {out / 'feedback'}")


def run(
    root: Path,
    homework: str,
    submissions: Path,
    out: Path,
    settings: Settings,
    jobs: int | None = None,
    scheduler: str | None = None,
    *,
    force: bool = False,
) -> "Results":
    """Grade a homework of the course at `root`, behind a progress bar."""
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        line = bar.add_task("Grading", total=None)

        from coursekit.grading.batch import grade_class
        from coursekit.grading.exam import load_exam
        from coursekit.grading.runners import local_runner

        exam = load_exam(root, homework, settings)
        private = [path.resolve() for path in (root, submissions, out)]

        def open_runner(papers: int) -> Any:
            if scheduler:
                return _cluster_runner()(exam, private, scheduler)
            return local_runner(exam, private, min(papers, jobs or _default_jobs()))

        def progress(done: int, total: int) -> None:
            bar.update(line, completed=done, total=total)

        results = grade_class(root, exam, submissions, out, open_runner, progress, force=force)
        bar.live.transient = False  # after a failure, only its message stays
        return results


def _default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_DEFAULT_JOBS)


def _cluster_runner() -> Any:
    try:
        from coursekit.grading.cluster import cluster_runner
    except ModuleNotFoundError:
        raise CourseError('--scheduler needs Dask: pip install "robustlib[cluster]"') from None
    return cluster_runner
