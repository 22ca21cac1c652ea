"""A small made-up class, graded through stock nbgrader from hand-out to feedback."""

import shutil
from collections.abc import Callable
from pathlib import Path

import nbformat
from nbgrader import utils
from nbgrader.api import Gradebook

from coursekit.errors import CourseError
from coursekit.homework.answers import fill_in, sample_answers
from coursekit.homework.build import notebook_path, write_file
from coursekit.marks import cell_marks, grade_id, sheet_row, task_marks, write_sheet
from coursekit.stock import gradebook_url, nbgrader, scratch_course
from coursekit.workspace import installed_material, refuse_to_overwrite

HOMEWORK = "hw06_ransac"
STUDENTS = ("right", "partly_right", "blank")
WRITTEN_ANSWER = "A student's answer would stand here, for a person to mark."


def run_demo(out: Path, announce: Callable[[str], object]) -> list[dict[str, str]]:
    """Write `grades.csv` and `feedback/<student>.html` in `out`, and return the sheet's rows."""
    pages = {student: f"feedback/{student}.html" for student in STUDENTS}
    refuse_to_overwrite(out, ["grades.csv", *pages.values()])
    material = installed_material()
    if not notebook_path(material, "solutions", HOMEWORK).is_file():
        raise CourseError(f"the demo needs solutions/{HOMEWORK}, which {material} does not have")
    (out / "feedback").mkdir(parents=True, exist_ok=True)
    with scratch_course(material) as scratch:
        announce("Generating the assignment")
        shutil.copytree(material / "solutions" / HOMEWORK, scratch / "solutions" / HOMEWORK)
        nbgrader(scratch, "generate_assignment", HOMEWORK)
        submit_class(scratch, material / "solutions" / f"{HOMEWORK}.py")
        announce(f"Grading {len(STUDENTS)} submissions")
        nbgrader(scratch, "autograde", HOMEWORK)
        announce("Writing feedback")
        nbgrader(scratch, "generate_feedback", HOMEWORK)
        for student, page in pages.items():
            written = notebook_path(scratch / "feedback", student, HOMEWORK).with_suffix(".html")
            shutil.copyfile(written, out / page)
        rows = _sheet(scratch)
    write_sheet(out / "grades.csv", rows)
    return rows


def submit_class(course: Path, source: Path) -> None:
    """Hand in a notebook for each student. The middle one slips on every second task."""
    release = notebook_path(course, "assignments", source.stem)
    samples = sample_answers(source)
    cells = nbformat.read(release, 4).cells
    written = [grade_id(cell) for cell in cells if utils.is_solution(cell) and utils.is_grade(cell)]
    right = {task: answers.right for task, answers in samples.items()}
    right |= dict.fromkeys(written, WRITTEN_ANSWER)
    slips = {task: samples[task].wrong[0].code for task in list(samples)[1::2]}
    for student, answers in zip(STUDENTS, (right, right | slips, {}), strict=True):
        notebook = fill_in(nbformat.read(release, 4), answers)
        path = notebook_path(course / "submitted", student, source.stem)
        write_file(path, nbformat.writes(notebook))


def _sheet(course: Path) -> list[dict[str, str]]:
    release = nbformat.read(notebook_path(course, "assignments", HOMEWORK), 4)
    rows = []
    with Gradebook(gradebook_url(course)) as gradebook:
        for student in STUDENTS:
            marks = cell_marks(gradebook.find_submission_notebook(HOMEWORK, HOMEWORK, student))
            rows.append(sheet_row(student, task_marks(marks, release)))
    return rows
