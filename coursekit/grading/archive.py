"""A student's folder in `autograded/`, which Formgrader shows and a run resumes from."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from coursekit.grading.paper import Paper
from coursekit.homework.build import notebook_path, write_file

TAG_START = re.compile(r"<(?=[A-Za-z/!?])")


class Archive:
    """Keeps a paper that has been run, under a fingerprint of all that went into it."""

    def __init__(self, root: Path, folder: str, homework: str) -> None:
        self.path = notebook_path(root / "autograded", folder, homework)
        self.set_aside = self.path.with_name("manual_marks.json")

    def load(self) -> Paper | None:
        """Return the paper that is kept, if there is one that can be read."""
        with suppress(FileNotFoundError, ValueError, AttributeError):
            notebook = nbformat.v4.reads(self.path.read_text(encoding="utf-8"))
            notes = notebook.metadata.get("grading", {})
            return Paper(notebook, {}, notes.get("repairs", []), notes.get("concerns", []))
        return None

    def holds(self, fingerprint: str) -> bool:
        """Tell whether the paper that is kept came of the same files, tests and settings."""
        paper = self.load()
        notes = paper.notebook.metadata.get("grading", {}) if paper else {}
        return bool(notes.get("fingerprint") == fingerprint)

    def store(self, paper: Paper, fingerprint: str, master: NotebookNode) -> None:
        """Keep a paper. Formgrader would run a student's HTML, so its tags are broken first."""
        ours = {cell.source for cell in master.cells}
        for cell in paper.notebook.cells:
            is_students_text = cell.cell_type != "code" and cell.source not in ours
            if is_students_text and TAG_START.search(cell.source):
                cell.metadata.typed, cell.source = cell.source, TAG_START.sub("< ", cell.source)
        paper.notebook.metadata.grading = {
            "fingerprint": fingerprint,
            "repairs": paper.repairs,
            "concerns": paper.concerns,
        }
        write_file(self.path, json.dumps(paper.notebook, indent=1))

    def withdraw(self, manual_entries: Any) -> None:
        """Delete the notebook, and keep what people entered until there is one to mark again."""
        if manual_entries:
            write_file(self.set_aside, json.dumps(manual_entries))
        self.path.unlink(missing_ok=True)

    def entries_set_aside(self) -> Any:
        """Return what `withdraw` kept."""
        return json.loads(self.set_aside.read_bytes()) if self.set_aside.exists() else {}
