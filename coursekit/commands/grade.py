"""`course grade`."""

from pathlib import Path
from typing import Annotated

import typer

from coursekit.commands.terminal import progress_bar, say
from coursekit.grading.settings import TIME_LIMIT, Settings
from coursekit.workspace import find_root


def grade(
    homework: Annotated[str, typer.Argument(help="Such as hw06 or hw06_ransac.")],
    submissions: Annotated[
        Path,
        typer.Argument(
            help="A Canvas, Moodle or Blackboard download, or a folder or zip of student/file."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to put marks and feedback.")],
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Submissions at a time. By default, one a core."),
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
    settings = Settings(time_limit, confined=not no_sandbox)
    with progress_bar("Grading") as progress:
        from coursekit.grading.batch import grade_class
        from coursekit.grading.exam import load_exam

        exam = load_exam(root, homework, settings)
        results = grade_class(
            root, exam, submissions, out, progress, jobs=jobs, scheduler=scheduler, force=force
        )
    scored = sum(bool(row["score"]) for row in results.rows.values())
    say(f"Graded {scored} of {len(results.rows)} submissions.")
    say(f"Repaired: {len(results.repairs)}. In need of your attention: {len(results.concerns)}.")
    if unmarked := results.with_status("needs marking"):
        say(f"With written answers to mark in Formgrader: {len(unmarked)}.")
    say(f"See {out / 'report.html'}, {out / 'grades.csv'} and the pages in {out / 'feedback'}")
