"""One week of the course: its units, and its copy of `robustlib`.

A library function that a homework withholds is stripped in every week. It returns only once that
homework is past, and then only if a unit so far needs it.
"""

import ast
import shutil
from collections.abc import Iterator
from pathlib import Path

from coursekit.errors import CourseError
from coursekit.files import read_text
from coursekit.handout.usage import Library, Module
from coursekit.homework.source import find_homework, homework_sources, read_cells
from coursekit.homework.tasks import start_of_body
from coursekit.units import UNITS, is_homework, listed_units, source_of


class Week:
    """The course as it stands when a homework is set. One that is not listed counts as the last."""

    def __init__(self, root: Path, homework: str) -> None:
        self.root, self.library = root, Library(root)
        self.homework, sources = find_homework(root, homework).stem, homework_sources(root)
        units = [*listed_units(root), self.homework]
        position = units.index(self.homework)
        self.units = units[: position + 1]
        self.withheld = {task: source.stem for source in sources for task in _withheld(source)}
        self.secret = {task for task, owner in self.withheld.items() if owner in units[position:]}
        self.needs = {
            unit: self.library.reached_from(_code_of(source))
            for unit in self.units
            if (source := source_of(root, unit)).is_file()
        }

    def refuse_conflicts(self) -> None:
        """Require that every unit so far runs without the tasks that are still to be solved."""
        for unit, needed in self.needs.items():
            for task in sorted(needed & self.secret):
                owner = self.withheld[task]
                raise CourseError(
                    f"{unit} needs {task}, which {owner} withholds; in {UNITS}, "
                    f"put {owner} above {unit}, or else make the task open-book"
                )

    def stripped(self) -> dict[str, str]:
        """Map each function that loses its body to the homework that is the reason."""
        needed = set().union(*self.needs.values()) - self.secret
        stripped = {task: owner for task, owner in self.withheld.items() if task not in needed}
        callees = {
            name: self.library.named_in(module, node) - {name}
            for name, (module, node) in self.library.definitions.items()
        }
        # A task's helpers are the functions of its own module, which `course build` nests in it.
        for caller in (queue := list(stripped)):
            for name in sorted(callees.get(caller, set()) - needed - stripped.keys()):
                module, node = self.library.definitions[name]
                if isinstance(node, ast.FunctionDef) and caller.rpartition(".")[0] == module.name:
                    stripped[name] = stripped[caller]
                    queue.append(name)
        while shared := {
            name
            for caller in callees.keys() - stripped.keys()
            for name in callees[caller] & stripped.keys() - self.withheld.keys()
        }:
            stripped = {name: owner for name, owner in stripped.items() if name not in shared}
        return stripped

    def write_library(self, into: Path) -> None:
        """Write `into/robustlib`. Files that lose nothing keep their dates, which numba goes by."""
        stripped = self.stripped()
        for task in sorted(stripped.keys() - self.library.definitions.keys()):
            raise CourseError(f"{stripped[task]} withholds {task}, which is not defined there")
        texts = {m.file_name: _without_bodies(m, stripped) for m in self.library.modules.values()}
        for name, source in self.library.files.items():
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            if text := texts.get(name):
                (into / name).write_text(text, encoding="utf-8", newline="\n")
            else:
                shutil.copy2(source, into / name)


def _withheld(source: Path) -> Iterator[str]:
    for cell in read_cells(source):
        if cell.is_withheld:
            yield from (
                f"{statement.module}.{cell.label}"
                for statement in cell.statements()
                if isinstance(statement, ast.ImportFrom)
            )


def _code_of(source: Path) -> Module:
    """Return a lecture's code, or a homework's without the imports that stand for its tasks."""
    if is_homework(source.stem):
        cells = [cell for cell in read_cells(source) if cell.kind == "code"]
        kept = [c.text for c in cells if c.role != "task" or not c.text.startswith("from ")]
        return Module("\n".join(kept), source.name)
    return Module(read_text(source), source.name)


def _without_bodies(module: Module, stripped: dict[str, str]) -> str | None:
    """Return a module's text with the stripped functions emptied, or None if it has none."""
    lines = module.text.split("\n")
    for node in reversed(module.tree.body):
        if isinstance(node, ast.FunctionDef) and (name := f"{module.name}.{node.name}") in stripped:
            message = f"{node.name} is left out of this copy: you write it in {stripped[name]}"
            start = start_of_body(node, lines)
            lines[start : node.end_lineno] = [f'    raise RuntimeError("{message}")']
    text = "\n".join(lines)
    return None if text == module.text else text
