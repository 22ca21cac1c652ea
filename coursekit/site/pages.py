"""The pages, which Sphinx builds with the settings in conf.py."""

import copy
import subprocess
import sys
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from coursekit.errors import CourseError
from coursekit.site.assets import TEMPLATES
from coursekit.site.lectures import Lecture, is_hidden


def write_pages(root: Path, lectures: list[Lecture], scratch: Path, site: Path) -> None:
    """Write the front page, the lectures, the search and the reference into `site`."""
    source = scratch / "source"
    source.mkdir(parents=True)
    index = TEMPLATES.get_template("index.md.j2").render(lectures=lectures)
    (source / "index.md").write_text(index, encoding="utf-8")
    for lecture in lectures:
        nbformat.write(_page(lecture), source / f"{lecture.name}.ipynb")

    # A process of its own, started in `root`, documents that working copy's robustlib.
    options = [
        "--quiet",
        "--no-color",
        "--fail-on-warning",
        "--conf-dir",
        str(Path(__file__).parent),
    ]
    options += ["--doctree-dir", str(scratch / "doctrees")]
    sphinx = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "sphinx", *options, source, site],
        cwd=root,
        capture_output=True,
        encoding="utf-8",
    )
    if sphinx.returncode:
        print(sphinx.stderr.replace(str(source), "notebooks").strip(), file=sys.stderr)
        raise CourseError("the site was not built, because of the faults above")


def _page(lecture: Lecture) -> NotebookNode:
    notebook = copy.deepcopy(lecture.notebook)
    link = f'<p class="to-slides"><a href="{lecture.deck}">Open as slides</a></p>'
    notebook.cells[0].source = f"# {lecture.title}\n\n{link}\n{notebook.cells[0].source}"
    for cell in filter(is_hidden, notebook.cells):
        cell.metadata.tags = ["hide-input"]
    return notebook
