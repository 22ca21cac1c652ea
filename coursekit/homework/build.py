"""Writing a homework's two notebooks. Nothing in the course changes until both are ready."""

from pathlib import Path

import nbformat

from coursekit.contents import files_under
from coursekit.errors import CourseError
from coursekit.files import DRAFT, write_whole
from coursekit.homework.notebook import master_notebook
from coursekit.stock import nbgrader, scratch_course
from coursekit.workspace import notebook_path

NEVER_RELEASED = (".ipynb_checkpoints", "__pycache__", ".DS_Store", f"*{DRAFT}")


def build_homework(source: Path) -> Path:
    """Write the master notebook and the students' one, and return the path of the latter."""
    root, name = source.parent.parent, source.stem
    master, release = (notebook_path(root, folder, name) for folder in ("solutions", "assignments"))
    for target in master, release:
        for stray in set(files_under(target.parent, NEVER_RELEASED)) - {target}:
            raise CourseError(
                f"{stray.relative_to(root)} would reach students as it is; move it elsewhere"
            )
    [(text, stripped)] = notebook_texts([source])
    write_whole(master, text)
    write_whole(release, stripped)
    return release


def notebook_texts(sources: list[Path]) -> list[tuple[str, str]]:
    """Return the master notebook and the students' one for each source of one course."""
    masters = {source.stem: nbformat.writes(master_notebook(source)) + "\n" for source in sources}
    with scratch_course(sources[0].parent.parent) as scratch:
        for name, text in masters.items():
            write_whole(notebook_path(scratch, "solutions", name), text)
        nbgrader(scratch, "generate_assignment", "hw*")
        return [
            (text, notebook_path(scratch, "assignments", name).read_text(encoding="utf-8"))
            for name, text in masters.items()
        ]
