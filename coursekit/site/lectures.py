"""The stored lectures, made fit to publish. The pages and the decks both start from these."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from coursekit.built import out_of_date, read_built
from coursekit.errors import CourseError
from coursekit.homework.source import homework_sources, read_cells
from coursekit.lectures import notebook_path, read_lecture
from coursekit.site.pictures import link_files, link_output
from coursekit.units import UNITS, is_homework, listed_units, require_source

# A link to a file, to a heading, or to both. A web address has a colon, and does not match.
LINK = re.compile(r"\[([^\[\]]+)\]\((?=[^)])([\w%-]*[./][\w./%-]*)?(?:#(\S+?))?\)")
CODE_OR_MATHS = re.compile(r"(```|`|\$\$?).*?\1", re.DOTALL)
TITLE = re.compile(r"# (.+)")
DEFINITION = re.compile(r"^def (\w+)\(", re.MULTILINE)


@dataclass(frozen=True)
class Lecture:
    """A lecture, such as 08_ransac. Its title, in Markdown, is no longer in the notebook."""

    name: str
    title: str
    notebook: NotebookNode

    @property
    def deck(self) -> str:
        """The file name of its slides."""
        return f"{self.name}.slides.html"


def taught_lectures(root: Path, site: Path) -> list[Lecture]:
    """Return the lectures that units.txt lists, and write their pictures into `site`."""
    names = [unit for unit in listed_units(root) if not is_homework(unit)]
    if not names:
        raise CourseError(f"{UNITS} lists no lecture")
    withheld = withheld_tasks(root)
    lectures = [_stored_lecture(root, name) for name in names]
    for lecture in lectures:
        for cell in lecture.notebook.cells:
            if cell.cell_type == "markdown":
                text = link_files(cell.source, root / "notebooks", site)
                cell.source = relink(text, lecture.name, names)
            for output in cell.get("outputs", []):
                if "data" in output:
                    output.data = link_output(_without(withheld, output.data), site)
    return lectures


def is_hidden(cell: NotebookNode) -> bool:
    """Tell whether JupyterLab folds a cell's source away."""
    return bool(cell.metadata.get("jupyter", {}).get("source_hidden"))


def withheld_tasks(root: Path) -> set[str]:
    """Return the names of the functions that students must write unaided."""
    cells = (cell for source in homework_sources(root) for cell in read_cells(source))
    return {cell.label for cell in cells if cell.is_withheld}


def relink(markdown: str, lecture: str, taught: Collection[str]) -> str:
    """Keep a lecture's links to the taught lectures, and make plain text of those to other files.

    >>> relink("[One](01_a.ipynb#Why-so?), [two](02_b.ipynb).", "03_c", ["01_a", "03_c"])
    '[One](01_a.ipynb#why-so), two.'
    """

    def rewrite(link: re.Match[str]) -> str:
        text, file, heading = link.groups()
        name = Path(file or lecture).name.removesuffix(".ipynb")
        if name not in taught:
            return text
        # JupyterLab's anchors keep capitals and punctuation; those of the site do not.
        anchor = "#" + re.sub(r"[^\w-]", "", unquote(heading).lower()) if heading else ""
        return f"[{text}]({name}.ipynb{anchor})"

    literal = [span.span() for span in CODE_OR_MATHS.finditer(markdown)]
    return LINK.sub(
        lambda link: link[0] if any(a <= link.start() < b for a, b in literal) else rewrite(link),
        markdown,
    )


def _stored_lecture(root: Path, name: str) -> Lecture:
    source = require_source(root, name)
    notebook, file = read_lecture(source), notebook_path(source)
    # Only outputs come from the notebook: a teacher may have added cells to it in class.
    executed = (cell for cell in read_built(file).cells if cell.get("execution_count"))
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source:
            twin = next((other for other in executed if other.source == cell.source), None)
            if twin is None or any(output.output_type == "error" for output in twin.outputs):
                raise out_of_date(file)
            cell.outputs = twin.outputs
    return _titled(name, notebook)


def _titled(name: str, notebook: NotebookNode) -> Lecture:
    cells = notebook.cells
    title = TITLE.match(cells[0].source) if cells and cells[0].cell_type == "markdown" else None
    if not title:
        raise CourseError(f"{name} must begin with its title, as a Markdown heading: # Title")
    cells[0].source = cells[0].source[title.end() :]
    return Lecture(name, title[1], notebook)


def _without(withheld: set[str], forms: dict[str, str]) -> dict[str, str]:
    """A lecture may show a task once its homework is past, but the site is open from week one."""
    if shown := withheld & set(DEFINITION.findall(forms.get("text/plain", ""))):
        return {"text/plain": f"The source of {min(shown)} is left out: it is a homework task."}
    return forms
