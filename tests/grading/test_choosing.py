"""The course's real notebooks, handed in for the wrong homework or with a task missing."""

from pathlib import Path

import nbformat
import pytest

from coursekit.built import read_built
from coursekit.grading.exam import Exam
from coursekit.grading.settings import Settings
from coursekit.grading.submission.cells import Ungradable
from coursekit.grading.submission.paper import prepare
from coursekit.roles import grade_id
from coursekit.workspace import notebook_path

ROOT = Path(__file__).parents[2]
HOMEWORK = sorted(ROOT.glob("assignments/*/*.ipynb"))
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb")) + HOMEWORK


def exam_of(blank):
    master = read_built(notebook_path(ROOT, "solutions", blank.stem))
    return Exam(blank.stem, master, read_built(blank), {}, {}, Settings())


@pytest.mark.parametrize("blank", HOMEWORK, ids=lambda path: path.stem)
def test_no_other_notebook_passes_for_the_homework(blank):
    exam = exam_of(blank)
    with pytest.raises(Ungradable, match="another homework"):
        prepare([path for path in NOTEBOOKS if path != blank], exam)
    whole_folder = prepare(NOTEBOOKS, exam)
    assert whole_folder.repairs == whole_folder.concerns == []


def test_a_task_that_the_student_never_had_is_flagged(tmp_path):
    exam, older = exam_of(HOMEWORK[0]), read_built(HOMEWORK[0])
    older.cells = [cell for cell in older.cells if not grade_id(cell).startswith(exam.tasks[-1])]
    nbformat.write(older, tmp_path / "older.ipynb")
    (concern,) = prepare([tmp_path / "older.ipynb"], exam).concerns
    assert concern.startswith(f"{exam.tasks[-1]} has no cell")
