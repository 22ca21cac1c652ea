"""From a lecture's jupytext source to its executed notebook."""

import os
from pathlib import Path

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from coursekit.files import read_text, write_whole

CELL_SECONDS = 300
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
KERNEL_ARGUMENTS = [
    "--IPKernelApp.log_level=ERROR",
    # On a new machine Matplotlib announces its font cache, which is no fault of a lecture.
    "--IPKernelApp.exec_lines=import matplotlib.font_manager",
    "--IPKernelApp.exec_lines=import warnings; warnings.simplefilter('error')",
    "--IPKernelApp.exec_lines=warnings.filterwarnings('ignore', module='ipykernel')",
]


class LectureError(ValueError):
    """A lecture did not run cleanly from top to bottom."""


def lecture_sources(root: Path) -> list[Path]:
    """Return the lecture sources of the course in `root`, in course order.

    >>> lecture_sources(Path("no course here"))
    []
    """
    return sorted((root / "notebooks" / "source").glob("[0-9][0-9]_*.py"))


def notebook_path(source: Path) -> Path:
    """Return where the notebook of a source belongs.

    >>> notebook_path(Path("notebooks/source/08_ransac.py")).parts[-2:]
    ('notebooks', '08_ransac.ipynb')
    """
    return source.absolute().parent.parent / f"{source.stem}.ipynb"


def read_lecture(source: Path) -> NotebookNode:
    """Return the notebook of a source, not yet executed, with cell ids that never vary."""
    notebook: NotebookNode = jupytext.reads(read_text(source), fmt="py:percent")
    notebook.metadata = nbformat.from_dict(METADATA)
    for number, cell in enumerate(notebook.cells, start=1):
        cell.id = f"cell-{number}"
        cell.metadata.pop("lines_to_next_cell", None)
    return notebook


def execute(notebook: NotebookNode, source: Path) -> None:
    """Run the notebook of `source` in place, in a new kernel, with its own course's library.

    Raises:
        LectureError: A cell failed, warned, or wrote to standard error.
    """
    folder = notebook_path(source).parent
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=KERNEL_ARGUMENTS,
        resources={"metadata": {"path": folder}},
    )
    # With no folder to search, "python3" cannot be some other environment's kernel.
    client.create_kernel_manager().kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
    try:
        client.execute(env=os.environ | {"PYTHONPATH": str(folder.parent)})
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise LectureError(f"{source.name}: {strip_ansi(str(error))}") from None
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                raise LectureError(
                    f"{source.name}: this cell wrote to standard error:\n"
                    f"{cell.source}\n\nIt wrote:\n{output.text}"
                )


def build_lecture(source: Path) -> Path:
    """Execute `notebooks/source/NN_topic.py`, write `notebooks/NN_topic.ipynb`, and return that.

    Raises:
        LectureError: A cell failed or warned. The old notebook is then left as it was.
    """
    notebook = read_lecture(source)
    execute(notebook, source)
    # A stored widget is dead without its kernel. Viewers show the picture beside it instead.
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)

    write_whole(notebook_path(source), nbformat.writes(notebook) + "\n")
    return notebook_path(source)
