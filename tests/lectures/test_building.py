"""Building a lecture, and checking it with nbval."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter

from coursekit.lectures import LectureError, build_lecture, lecture_sources

LECTURE = """# %% [markdown]
# # A title with σ

# %%
from robustlib import figures

print(f"{22 / 7:.2f}")
figures.explore(
    lambda height: figures.chart("x", "y", height=height)[0],
    height=figures.slider("height", [2, 3], start=2),
    alt="Empty axes.",
)
"""


def write_source(root, text, name="01_topic.py"):
    source = root / "notebooks" / "source" / name
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(text, encoding="utf-8")
    return source


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build_lecture(write_source(tmp_path_factory.mktemp("course"), LECTURE))


def test_sources_are_the_numbered_scripts_in_order(tmp_path):
    for name in ("10_b.py", "02_a.py", "notes.py"):
        write_source(tmp_path, "", name)
    assert [source.name for source in lecture_sources(tmp_path)] == ["02_a.py", "10_b.py"]


def test_a_second_build_gives_the_same_bytes(built, tmp_path):
    assert build_lecture(write_source(tmp_path, LECTURE)).read_bytes() == built.read_bytes()


def test_a_slider_is_stored_as_a_picture_with_alt_text(built):
    assert "widget" not in built.read_text(encoding="utf-8")
    page, _ = HTMLExporter().from_notebook_node(nbformat.read(built, as_version=4))
    assert [image["alt"] for image in BeautifulSoup(page, "html.parser")("img")] == ["Empty axes."]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('old', DeprecationWarning)", "DeprecationWarning: old"),
        ("import sys; print('oh dear', file=sys.stderr)", "It wrote:\noh dear"),
    ],
)
def test_a_failed_build_names_its_cause_and_keeps_the_old_notebook(tmp_path, code, cause):
    source = write_source(tmp_path, f"# %%\n{code}\n")
    old = tmp_path / "notebooks" / "01_topic.ipynb"
    old.write_text("the old notebook")
    with pytest.raises(LectureError, match=rf"(?s)01_topic\.py.*{cause}"):
        build_lecture(source)
    assert old.read_text() == "the old notebook"


def test_another_kernel_called_python3_is_not_used(tmp_path, monkeypatch):
    kernel = tmp_path / "kernels" / "python3" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text('{"argv": ["no-such-python"], "display_name": "", "language": "python"}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    source = write_source(tmp_path, f"# %%\nimport sys\nassert sys.prefix == {sys.prefix!r}\n")
    assert build_lecture(source).exists()


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [("base64,", "base64,AAAA", "1 passed"), ('"3.14\\n"', '"3.15\\n"', "1 failed")],
    ids=["pixels may differ", "numbers may not"],
)
def test_what_nbval_compares(built, tmp_path, old, new, verdict):
    text = built.read_text(encoding="utf-8")
    assert old in text
    (tmp_path / built.name).write_text(text.replace(old, new), encoding="utf-8")
    shutil.copy(Path(__file__).parents[2] / "notebooks" / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", built.name]
    assert verdict in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
