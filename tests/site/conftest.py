import os
import re
import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import sync_playwright

from coursekit.lectures import lecture_sources, notebook_path, read_lecture
from coursekit.site.build import build_site
from coursekit.workspace import lay_out

PROJECT = Path(__file__).parents[2]
NETWORK = re.compile(r"^https?://(?!127\.0\.0\.1:)")


def pytest_generate_tests(metafunc):
    if "lecture" in metafunc.fixturenames:
        metafunc.parametrize("lecture", [source.stem for source in lecture_sources(PROJECT)])


@pytest.fixture(scope="session")
def working_copy(tmp_path_factory):
    """The course as `course init` lays it out, teaching every lecture that it has."""
    root = tmp_path_factory.mktemp("site") / "my course"
    lay_out(root)
    (root / "units.txt").write_text("\n".join(source.stem for source in lecture_sources(root)))
    return root


@pytest.fixture(scope="session")
def site(working_copy):
    build_site(working_copy, working_copy / "my site")
    return working_copy / "my site"


@pytest.fixture
def toy(tmp_path):
    """A course with a one-function library, and no lecture until `add_lecture` adds some."""
    root = tmp_path / "toy"
    for folder in ("robustlib/errors", "notebooks/source", "solutions"):
        (root / folder).mkdir(parents=True)
    (root / "nbgrader_config.py").touch()
    (root / "units.txt").touch()
    (root / "robustlib/errors/__init__.py").write_text(
        '__all__ = ["toy_fit"]\n\ndef toy_fit(x):\n    """Return |x| *y, or a <b>_ tag."""\n'
    )
    (root / "robustlib/__init__.py").write_text(
        '"""A table:\n\n    a   |1|\n    b   2\n\nNo more."""'
    )
    return root


@pytest.fixture
def add_lecture(toy):
    """Add a lecture: some Markdown, and then a code cell for each output."""

    def add(name, markdown, *outputs):
        source = toy / f"notebooks/source/{name}.py"
        prose = "".join(f"# {line}\n" for line in markdown.split("\n"))
        source.write_text(f"# %% [markdown]\n{prose}" + "\n# %%\nshown\n" * len(outputs), "utf-8")
        notebook = read_lecture(source)
        for cell, forms in zip(notebook.cells[1:], outputs, strict=True):
            cell.execution_count = 1
            cell.outputs = [nbformat.v4.new_output("display_data", data=forms)]
        nbformat.write(notebook, notebook_path(source))
        with (toy / "units.txt").open("a") as units:
            units.write(f"{name}\n")
        return source

    return add


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    if program := next(filter(None, map(shutil.which, names)), None):
        return program
    give_up = pytest.fail if "CI" in os.environ else pytest.skip
    return give_up(f"the browser tests need one of {', '.join(names)} on PATH")


# Playwright keeps an event loop running, which must not outlive the tests that need it.
@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab in which a script error, a missing file or a request to the network fails the test."""
    faults = []

    def refuse(route):
        faults.append(f"asked the network for {route.request.url}")
        route.abort()

    def note_missing(request):
        if request.url.startswith("file:") and "ERR_ABORTED" not in request.failure:
            faults.append(f"could not load {request.url}")

    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(120_000)
        context.route(NETWORK, refuse)
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("requestfailed", note_missing)
        yield tab
    assert faults == []
