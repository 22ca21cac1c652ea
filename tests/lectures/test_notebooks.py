"""Rules that every lecture obeys."""

import re
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from coursekit.lectures import execute, lecture_sources, notebook_path, read_lecture

ROOT = Path(__file__).parents[2]
MACHINE_PATH = re.compile(r"(?<![\w.])/(home|Users|tmp|usr|opt|var)/|\b[A-Z]:\\|site-packages")

MOVE_EVERY_SLIDER = """
import gc
import ipywidgets

moved = 0
for box in [item for item in gc.get_objects() if type(item) is ipywidgets.VBox]:
    *controls, view = box.children
    for control in controls:
        pictures = set()
        for end in (0, len(control.options) - 1):
            control.index = end
            pictures.add(view.value)
        assert len(pictures) == 2, f"the slider {control.description!r} changes nothing"
    moved += 1
print(moved)
"""


@pytest.fixture(params=lecture_sources(ROOT), ids=lambda source: source.stem)
def source(request):
    return request.param


@pytest.fixture
def notebook(source):
    return nbformat.read(notebook_path(source), as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def outputs(notebook):
    return [output for cell in code_cells(notebook) for output in cell.outputs]


def test_sources_and_notebooks_pair_up():
    expected = [notebook_path(source) for source in lecture_sources(ROOT)]
    assert expected
    assert sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb")) == expected


def test_notebook_matches_its_source(source, notebook):
    def content(notebook):
        return [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]

    fresh = read_lecture(source)
    assert content(notebook) == content(fresh), "run `course build`"
    assert notebook.metadata == fresh.metadata, "run `course build`"


def test_notebook_ran_cleanly_from_top_to_bottom(notebook):
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"


def test_notebook_is_under_two_megabytes(source):
    assert notebook_path(source).stat().st_size < 2_000_000


def test_every_picture_has_alt_text(notebook):
    bundles = [output.get("data", {}) for output in outputs(notebook)]
    bare = [kind for bundle in bundles for kind in bundle if not kind.startswith("text/")]
    assert not bare, "use figures.show or figures.explore"
    prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert "![](" not in prose
    page = "".join(bundle.get("text/html", "") for bundle in bundles) + prose
    images = BeautifulSoup(page, "html.parser").find_all("img")
    assert images
    assert all(image.get("alt", "").strip() for image in images)


def test_notebook_holds_no_path_of_a_machine(notebook):
    texts = [cell.source for cell in notebook.cells]
    for output in outputs(notebook):
        texts += [output.get("text", ""), *output.get("data", {}).values()]
    text = re.sub(r'base64,[^"]*', "", "\n".join(texts))
    assert not MACHINE_PATH.search(text)
    for folder in (ROOT, Path(sys.prefix)):
        assert str(folder / "_")[:-1] not in text


def test_every_slider_moves_to_both_ends(source):
    notebook = read_lecture(source)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_EVERY_SLIDER))
    execute(notebook, source)
    widgets = [
        kind for output in outputs(notebook) for kind in output.get("data", {}) if "widget" in kind
    ]
    assert int(notebook.cells[-1].outputs[-1].text) == len(widgets)
