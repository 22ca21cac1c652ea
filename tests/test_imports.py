"""Imports run one way: between files, between folders, and from the course to the library."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from coursekit.contents import PACKAGES, course_files
from coursekit.grading.exam import STUDENTS_PART

ROOT = Path(__file__).parent.parent
FILES = {
    name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
    for name, path in course_files(ROOT, PACKAGES).items()
    if path.suffix == ".py"
}
# `lad` returns a `Linear`, and models are fitted by the rest of `regression`.
AGAINST_THE_FOLDERS = {("robustlib.regression.lad", "robustlib.models.linear")}


def imported_by(module):
    """Yield the modules that one imports, at its top or inside a function."""
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {(module, other) for module in FILES for other in imported_by(module)}
OURS = {(module, other) for module, other in IMPORTS if other in FILES}


def require_no_cycle(pairs):
    graph = defaultdict(set)
    for importer, imported in pairs:
        graph[importer].add(imported)
    assert len(graph) > 10
    TopologicalSorter(graph).prepare()  # its error lists the cycle


def test_no_files_import_each_other():
    require_no_cycle(OURS)


def test_no_folders_import_each_other():
    def where_they_part(*modules):
        one, other = (module.split(".") for module in modules)
        for depth in range(1, min(len(one), len(other)) + 1):
            if one[:depth] != other[:depth]:
                return ".".join(one[:depth]), ".".join(other[:depth])
        return None  # a package and its own module

    require_no_cycle(filter(None, (where_they_part(*pair) for pair in OURS - AGAINST_THE_FOLDERS)))


@pytest.mark.parametrize(
    ("imported", "only_by"),
    [
        ("coursekit", "coursekit"),
        ("coursekit.commands", ("coursekit.commands", "coursekit.__main__")),
        ("typer", ("coursekit.commands", "coursekit.__main__")),
        ("robustlib.figures", "robustlib.figures"),
        ("robustlib.datasets", ("robustlib.datasets", "robustlib.figures")),
        ("robustlib.images", ("robustlib.images", "robustlib.datasets", "robustlib.figures")),
        ("numba", ("robustlib.kernels", "coursekit.grading.student.kernels")),
    ],
)
def test_an_outer_layer_stays_outside(imported, only_by):
    importers = {module for module, other in IMPORTS if f"{other}.".startswith(f"{imported}.")}
    assert importers
    assert [module for module in importers if not module.startswith(only_by)] == []


def test_a_students_process_is_given_all_that_it_imports():
    given = {module for module, path in FILES.items() if is_given(path)}
    assert {other for module, other in OURS if module in given} <= given
    assert "coursekit.grading.student.shell" in given


def is_given(path):
    return any(path.is_relative_to(ROOT / part) for part in STUDENTS_PART)
