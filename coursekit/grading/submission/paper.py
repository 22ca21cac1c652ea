"""A submission made ready to run: the right notebook, rebuilt, with the files beside it."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbformat import NotebookNode

from coursekit.grading.exam import Exam
from coursekit.grading.submission.cells import Cell, Ungradable, read_cells
from coursekit.grading.submission.rebuilding import Rebuilder

MOST_EXTRA_BYTES, MOST_EXTRA_FILES = 20 << 20, 200
LIBRARY_IMPORT = re.compile(r"(?m)^from robustlib\b.*")


@dataclass
class Paper:
    """A notebook, what was mended in it, and what a person should look at."""

    notebook: NotebookNode
    files: dict[str, bytes] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)


def prepare(files: list[Path], exam: Exam) -> Paper:
    """Choose the notebook with the most answers and rebuild it, or raise `Ungradable`."""
    expected = f"{exam.name}.ipynb"
    notebooks = [file for file in files if _may_be_notebook(file)]
    readable, faults = _read_all(notebooks, exam)
    if not readable:
        raise faults[0] if faults else _no_notebook(files)
    chosen = max(readable, key=lambda f: (len(readable[f].answers), f.name == expected, f.name))
    best = readable.pop(chosen)
    damaged = [fault for fault in faults if fault.args[0] != "another homework"]
    if damaged and not best.answers:  # the work may well be in the damaged one
        raise damaged[0]

    paper = Paper(best.notebook(), _extras(files, notebooks), best.repairs(), best.concerns)
    if readable:
        others = ", ".join(file.name for file in readable)
        paper.repairs.insert(0, f"Graded {chosen.name}, with the most answers, and not {others}.")
    elif chosen.name != expected:
        paper.repairs.insert(0, f"Graded {chosen.name} as {expected}.")
    paper.concerns += [fault.args[1] for fault in damaged]
    paper.concerns += [
        f"{file.name} has answers that are not in {chosen.name}, which was graded."
        for file, other in readable.items()
        if other.answers.items() - best.answers.items()
    ]
    return paper


def _read_all(files: list[Path], exam: Exam) -> tuple[dict[Path, Rebuilder], list[Ungradable]]:
    readable, faults = {}, []
    for file in files:
        try:
            cells = read_cells(file)
            if not any(_is_of(exam, cell) for cell in cells):
                raise Ungradable("another homework", f"{file.name} has no task of {exam.name}.")
            readable[file] = Rebuilder(cells, exam)
        except Ungradable as fault:
            faults.append(fault)
    return readable, faults


def _is_of(exam: Exam, cell: Cell) -> bool:
    """Tell whether a cell holds a task. To import the library's, as a lecture does, is no sign."""
    own = replace(cell, source=LIBRARY_IMPORT.sub("", cell.source))
    return cell.name in exam.tasks or any(map(own.defines, exam.tasks))


def _may_be_notebook(file: Path) -> bool:
    if file.suffix.lower() in (".pdf", ".html"):  # often a printout, named after the notebook
        return False
    with file.open("rb") as opened:
        return ".ipynb" in file.name.lower() or b'"cell_type"' in opened.read(2000)


def _no_notebook(files: list[Path]) -> Ungradable:
    names = ", ".join(file.name for file in files[:5])
    is_pdf = any(file.suffix.lower() == ".pdf" for file in files)
    explanation = f"There is no notebook, only {names}." if files else "Nothing was handed in."
    return Ungradable("PDF, not a notebook" if is_pdf else "no notebook", explanation)


def _extras(files: list[Path], notebooks: list[Path]) -> dict[str, bytes]:
    """Return the other files, modules first, as far as the limits allow."""
    extras, room = {}, MOST_EXTRA_BYTES
    others = sorted(set(files) - set(notebooks), key=lambda file: (file.suffix != ".py", file))
    for file in others[:MOST_EXTRA_FILES]:
        if file.stat().st_size <= room and not file.name.startswith("."):
            extras[file.name] = file.read_bytes()
            room -= len(extras[file.name])
    return extras
