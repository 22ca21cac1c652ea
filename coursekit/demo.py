"""A small made-up class, with the mess that a real one hands in."""

import shutil
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from coursekit.errors import CourseError
from coursekit.files import refuse_to_overwrite, write_whole
from coursekit.grading.batch import Progress, grade_class
from coursekit.grading.exam import load_exam
from coursekit.grading.output.results import OWN, REPORT, SHEET
from coursekit.grading.sandbox import require_confinement
from coursekit.grading.settings import Settings
from coursekit.homework.answers import fill_in, sample_answers
from coursekit.roles import grade_id, role
from coursekit.workspace import installed_material, lay_out, notebook_path

HOMEWORK = "hw06_ransac"
WRITTEN_ANSWER = "A student's answer would stand here, for a person to mark."
CRASH = "def exact_trials(*arguments):\n    import os\n\n    os._exit(1)"


def run_demo(out: Path, progress: Progress) -> list[dict[str, str]]:
    """Grade the class into `out`, apart from any real gradebook, and return the sheet's rows."""
    material = installed_material()
    if not notebook_path(material, "solutions", HOMEWORK).is_file():
        raise CourseError(f"the demo needs solutions/{HOMEWORK}, which {material} does not have")
    files = made_up_class(material)
    pages = [f"feedback/{Path(name).parent}.html" for name in files]
    refuse_to_overwrite(out, [SHEET, REPORT, OWN, *pages])
    with TemporaryDirectory(prefix="course-") as name:
        root, download = Path(name, "course").resolve(), Path(name, "download")
        lay_out(root)
        for file, text in files.items():
            write_whole(download / file, text)
        exam = load_exam(root, HOMEWORK, Settings(confined=_can_confine()))
        results = grade_class(root, exam, download, out, progress)
    shutil.rmtree(out / OWN)
    return list(results.rows.values())


def made_up_class(material: Path) -> dict[str, str]:
    """Return the text of each `student/file`. The partly right one slips on every second task."""
    release = nbformat.read(notebook_path(material, "assignments", HOMEWORK), 4)
    samples = sample_answers(material / "solutions" / f"{HOMEWORK}.py")
    right = {task: answers.right for task, answers in samples.items()}
    right |= {grade_id(cell): WRITTEN_ANSWER for cell in release.cells if role(cell) == "written"}
    slips = {task: samples[task].wrong[0].code for task in list(samples)[1::2]}

    def notebook(answers: dict[str, str]) -> str:
        return str(nbformat.writes(fill_in(deepcopy(release), answers)))

    # As if pasted into a new notebook: no metadata, no tests, and one answer twice.
    pasted = [cell for cell in fill_in(deepcopy(release), right).cells if role(cell) != "test"]
    pasted.append(next(cell for cell in pasted if role(cell) == "task"))
    new_cell = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    bare = nbformat.v4.new_notebook(cells=[new_cell[c.cell_type](c.source) for c in pasted])
    return {
        f"right/{HOMEWORK}.ipynb": notebook(right),
        f"partly_right/{HOMEWORK}.ipynb": notebook(right | slips),
        f"blank/{HOMEWORK}.ipynb": notebook({}),
        "rearranged/Untitled.ipynb": "\N{BYTE ORDER MARK}" + nbformat.writes(bare),
        f"two_copies/{HOMEWORK}.ipynb": notebook({}),
        f"two_copies/{HOMEWORK} (1).ipynb": notebook(right),
        f"crashes/{HOMEWORK}.ipynb": notebook(right | {"exact_trials": CRASH}),
        f"truncated/{HOMEWORK}.ipynb": notebook(right)[:5000],
        f"pdf/{HOMEWORK}.pdf": "%PDF-1.7\n",
    }


def _can_confine() -> bool:
    """These submissions are our own, so the demo runs even where nothing can be confined."""
    try:
        require_confinement()
    except CourseError:
        return False
    return True
