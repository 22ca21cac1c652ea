"""A student's folder in `autograded/`, which Formgrader shows and a run resumes from."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from coursekit.files import write_whole
from coursekit.grading.submission.paper import Paper
from coursekit.workspace import notebook_path

# Where Markdown would start a tag, or a link or picture that is not one of the cell's own.
ACTIVE = re.compile(r"<(?=[A-Za-z/!?])|\](?=\((?:attachment:([^()\s]+)\))?|:)|\\(?=href)")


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
        """Keep a paper. Formgrader would run a student's HTML, so a space breaks each tag."""
        ours = {cell.source for cell in master.cells}
        for cell in paper.notebook.cells:
            if cell.cell_type != "code" and cell.source not in ours:
                cell.metadata.typed, cell.source = cell.source, _inert(cell)
        paper.notebook.metadata.grading = {
            "fingerprint": fingerprint,
            "repairs": paper.repairs,
            "concerns": paper.concerns,
        }
        write_whole(self.path, json.dumps(paper.notebook))

    def withdraw(self, manual_entries: Any) -> None:
        """Delete the notebook, and keep what people entered until there is one to mark again."""
        if manual_entries:
            write_whole(self.set_aside, json.dumps(manual_entries))
        self.path.unlink(missing_ok=True)

    def entries_set_aside(self) -> Any:
        """Return what `withdraw` kept."""
        return json.loads(self.set_aside.read_bytes()) if self.set_aside.exists() else {}


def _inert(cell: NotebookNode) -> str:
    own = cell.get("attachments", {})
    return ACTIVE.sub(lambda found: found[0] + " " * (found[1] not in own), cell.source)
