"""Which of the library's functions a piece of code can reach, found without running anything.

A function is reached if reached code names it. A method is reached if its class is, and reached
code uses an attribute of that name. So the answer errs on the side of too many.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from coursekit.contents import course_files
from coursekit.files import read_text

# Modules, data and pictures. An editor's backup or copy of a module would leak its tasks.
LIBRARY_FILE = re.compile(r"(\w+/)+(\w+\.py|py\.typed|[^/]+\.(csv|npy|npz|png|jpg))")


class Module:
    """Parsed code, with what each of its global names stands for."""

    def __init__(self, text: str, file_name: str) -> None:
        self.text, self.file_name = text, file_name
        self.name = file_name.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self.tree = ast.parse(text, file_name)
        self.imports = dict(_imports(self.tree))
        self.definitions = {name: node for node in self.tree.body for name in _defined_by(node)}


class Library:
    """The source of `robustlib`. A definition goes by its dotted name, at the place it is made."""

    def __init__(self, root: Path) -> None:
        files = course_files(root, ("robustlib",))
        self.files = {name: path for name, path in files.items() if LIBRARY_FILE.fullmatch(name)}
        modules = [
            Module(read_text(path), name)
            for name, path in self.files.items()
            if path.suffix == ".py"
        ]
        self.modules = {module.name: module for module in modules}
        self.definitions = {
            f"{module.name}.{name}": (module, node)
            for module in modules
            for name, node in module.definitions.items()
        }

    def reached_from(self, notebook: Module) -> set[str]:
        """Return the definitions that a notebook imports or may run."""
        reached: set[str] = set()
        attributes: set[str] = set()
        methods: list[tuple[Module, ast.FunctionDef]] = []
        names = {self._follow(name) for name in notebook.imports.values()}
        pending: list[tuple[Module, ast.AST]] = [(notebook, notebook.tree)]
        while pending:
            for module, node in pending:
                names |= self.named_in(module, node)
                attributes |= {n.attr for n in ast.walk(node) if isinstance(n, ast.Attribute)}
            pending = []
            for name in (names & self.definitions.keys()) - reached:
                reached.add(name)
                module, node = self.definitions[name]
                for part in ast.iter_child_nodes(node):
                    if isinstance(node, ast.ClassDef) and isinstance(part, ast.FunctionDef):
                        methods.append((module, part))
                    else:
                        pending.append((module, part))
            used = [m for m in methods if m[1].name in attributes or m[1].name.startswith("__")]
            methods = [method for method in methods if method not in used]
            pending += used
        return reached

    def named_in(self, module: Module, code: ast.AST) -> set[str]:
        """Return the definitions that some code of a module names."""
        return {self._meaning(module, node) for node in ast.walk(code)} & self.definitions.keys()

    def _meaning(self, module: Module, node: ast.AST) -> str:
        match node:
            case ast.Name(id=name):
                return self._follow(module.imports.get(name, f"{module.name}.{name}"))
            case ast.Attribute() if (owner := self._meaning(module, node.value)) in self.modules:
                return self._follow(f"{owner}.{node.attr}")
        return ""

    def _follow(self, dotted: str) -> str:
        """Trace a name through the modules that only pass it on."""
        owner, _, name = dotted.rpartition(".")
        origin = self.modules[owner].imports.get(name, dotted) if owner in self.modules else dotted
        return dotted if origin == dotted else self._follow(origin)


def _imports(tree: ast.Module) -> Iterable[tuple[str, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from ((a.asname or a.name, f"{node.module}.{a.name}") for a in node.names)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                package = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (package, package)


def _defined_by(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
    elif isinstance(statement, ast.Assign | ast.AnnAssign):
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                yield node.id
