"""What the site holds, and what it must not."""

import re
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

import robustlib
from coursekit.commands.site import site as site_command
from coursekit.errors import CourseError
from coursekit.homework.source import homework_sources, read_cells
from coursekit.homework.tasks import task_code
from coursekit.lectures import notebook_path
from coursekit.site.build import build_site
from coursekit.site.lectures import LINK, relink, taught_lectures


@cache
def parsed(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


def test_every_link_and_file_of_the_site_exists(site):
    @cache
    def anchors(file):
        return {"", *(tag["id"] for tag in parsed(file).find_all(id=True))}

    for file in site.rglob("*.html"):
        if "_static" in file.parts:
            continue
        for tag in parsed(file).find_all(["a", "img", "script", "link"]):
            address = urlsplit(tag.get("href") or tag.get("src") or "")
            if address.scheme or address.netloc:
                assert tag.name == "a" or address.scheme == "data", (file, tag)
                continue
            target = (file.parent / unquote(address.path)).resolve() if address.path else file
            assert target.is_file(), (file, tag)
            assert not address.fragment or address.fragment in anchors(target), (file, tag)


def test_a_lectures_links_name_real_files(working_copy, lecture):
    # The site would hide a mistyped one, as it does a link to a lecture that is not taught.
    folder = working_copy / "notebooks"
    cells = nbformat.read(folder / f"{lecture}.ipynb", 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert [file for _, file, _ in LINK.findall(prose) if not (folder / file).exists()] == []


def test_the_reference_has_every_exported_name(site):
    documented = {tag.get("id") for f in site.glob("api/*.html") for tag in parsed(f)("dt")}
    names = [*robustlib.__all__, "images.stitch", "Line.fit", "Homography.inverse"]
    assert {f"robustlib.{name}" for name in names} <= documented


def test_no_withheld_solution_is_published(working_copy, site):
    assert {file.suffix for file in site.rglob("*")}.isdisjoint({".py", ".ipynb", ".doctree"})
    text = "".join("".join(parsed(file).text.split()) for file in site.rglob("*.html"))
    shown = {True: [], False: []}
    for source in homework_sources(working_copy):
        for task in (cell for cell in read_cells(source) if cell.role == "task"):
            code = task_code(task, working_copy)
            lines = ["".join(line.split()) for line in code.split("BEGIN SOLUTION")[1].split("\n")]
            lines = [line for line in lines if len(line) > 20]
            if sum(line in text for line in lines) > len(lines) / 2:
                shown[task.open_book].append(task.label)
    assert shown[False] == []
    assert "largest_consensus" in shown[True]  # so the search does find what a lecture shows


def test_a_track_with_a_teachers_changes(toy, add_lecture, monkeypatch):
    (toy / "solutions/hw01_a.py").write_text('# %% task="secret"\ndef secret():\n    return 271828')
    (toy / "notebooks/my sketch.png").write_bytes(b"sketch")
    add_lecture(
        "01_first",
        "# A < B | C\n\n[On](03_third.ipynb#Why-so?), [skipped](02_second.ipynb), "
        "[homework](../assignments/hw01_a/hw01_a.ipynb).\n\n![A sketch](my%20sketch.png)",
        {"text/plain": "def secret():\n    return 271828", "text/html": "<pre>271828</pre>"},
        {"application/vnd.jupyter.widget-view+json": {"model_id": "0"}, "text/plain": "a <slider>"},
        {"image/png": "cGxvdA==\n", "text/plain": "A plot"},
    )
    add_lecture("02_second", "# Second")
    add_lecture("03_third", "# Third\n\n## Why so?\n\nBecause.")
    (toy / "units.txt").write_text("03_third\n# 02_second\nhw01_a\n01_first\n")
    monkeypatch.chdir(toy / "notebooks")
    site_command(site := toy / "site")

    listed = [link.text for link in parsed(site / "index.html").select("td:first-child a")]
    assert listed == ["Third", "A < B | C"]
    assert not list(site.glob("02_*"))
    for name in ("01_first.html", "01_first.slides.html"):
        page = parsed(site / name)
        assert page.find("a", string="On")["href"] == "03_third.html#why-so"
        assert "On, skipped, homework." in page.text
        assert "a <slider>" in page.text and "secret is left out" in page.text
        pictures = {image["alt"]: (site / image["src"]).read_bytes() for image in page("img")}
        assert pictures == {"A sketch": b"sketch", "A plot": b"plot"}
    assert not any(b"271828" in f.read_bytes() for f in [*site.glob("*.html"), *site.glob("*.js")])
    assert "Return |x| *y, or a <b>_ tag." in parsed(site / "api/errors.html").text
    assert parsed(site / "api/index.html").pre.text == "a   |1|\nb   2\n"


def test_a_warning_stops_the_build(toy, add_lecture, capsys):
    add_lecture("01_first", "# First\n\n[Back](#No-such-heading)")
    with pytest.raises(CourseError, match="not built"):
        build_site(toy, toy / "site")
    assert re.search(r"notebooks.01_first.*no-such-heading", capsys.readouterr().err)
    assert not (toy / "site").exists()


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda source: source.unlink(), "lists 01_first, but there is no"),
        (lambda source: notebook_path(source).unlink(), "run `course build 01_first`"),
        (lambda source: notebook_path(source).write_text("{"), "run `course build 01_first`"),
        (lambda source: source.write_text("# %%\nnew"), "run `course build 01_first`"),
        (lambda source: source.write_text("# %% [markdown]\n# Hi"), "must begin with its title"),
        (lambda source: source.write_text("# %% [markdown]\n# # A\n# ![B](c.png)"), "shows c.png"),
        (lambda source: (source.parents[2] / "units.txt").write_text(""), "lists no lecture"),
    ],
)
def test_a_lecture_that_cannot_be_shown_is_named(toy, add_lecture, damage, complaint):
    damage(add_lecture("01_first", "# First", {"text/plain": "1"}))
    with pytest.raises(CourseError, match=complaint):
        taught_lectures(toy, toy / "site")


@pytest.mark.parametrize(
    "text", ["$f[i](x)$", "`fits[0](np.pi)`", "$a[k](x/2)$", "[Home](https://example.org/a.md)"]
)
def test_only_links_to_files_are_rewritten(text):
    assert relink(text, "01_first", ["01_first"]) == text
