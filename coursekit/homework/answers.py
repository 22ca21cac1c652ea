"""Sample answers to a homework's tasks, from `solutions/hwNN_topic.answers.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from coursekit.errors import CourseError
from coursekit.files import read_text
from coursekit.roles import grade_id


@dataclass(frozen=True)
class Mistake:
    """A wrong answer, words that its feedback must hold, and whether it must earn nothing."""

    name: str
    code: str
    message: str
    worthless: bool


@dataclass(frozen=True)
class Answers:
    """A right answer that is written unlike the solution, and some wrong ones."""

    right: str
    wrong: list[Mistake]


def sample_answers(source: Path) -> dict[str, Answers]:
    """Read the answers that lie beside a homework's source, by task."""
    file = source.with_suffix(".answers.toml")
    answers = {}
    for task, entry in tomllib.loads(read_text(file)).items():
        wrong = []
        for name, mistake in entry["wrong"].items():
            code = mistake.get("code", entry["right"])
            for old, new in mistake.get("edit", {}).items():
                if old not in code:
                    raise CourseError(f"{file.name}: {task}.wrong.{name} finds no {old!r} to edit")
                code = code.replace(old, new)
            wrong.append(Mistake(name, code, mistake["message"], mistake.get("worthless", False)))
        answers[task] = Answers(entry["right"], wrong)
    return answers


def fill_in(notebook: NotebookNode, answers: dict[str, str]) -> NotebookNode:
    """Type answers into the cells of those names, as a student would."""
    for cell in notebook.cells:
        cell.source = answers.get(grade_id(cell), cell.source)
    return notebook
