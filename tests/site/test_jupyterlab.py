"""A lecture in a real JupyterLab, which the test starts on the loopback address."""

import json
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

LECTURE = Path(__file__).parents[2] / "notebooks/01_least_squares.ipynb"
PATIENCE = 120  # seconds; only a failure waits so long


@pytest.fixture
def lab(chromium, tmp_path):
    """The address of the lecture, cleared and unfolded, in a JupyterLab with no history."""
    notebook = nbformat.read(LECTURE, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None, metadata={})
    nbformat.write(notebook, tmp_path / LECTURE.name)
    settings = tmp_path / "CONFIG/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    # Otherwise only the cells in view are in the page.
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')

    folders = {f"JUPYTER_{use}_DIR": str(tmp_path / use) for use in ("CONFIG", "DATA", "RUNTIME")}
    token = secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options += ["--LabApp.extension_manager=readonly", "--LabApp.news_url=None"]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=tmp_path,
        env=os.environ | folders | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(tmp_path / "ipy")},
        stdin=subprocess.DEVNULL,
    ) as server:
        try:
            port = port_of(server, tmp_path / "RUNTIME")
            yield f"http://127.0.0.1:{port}/lab/tree/{LECTURE.name}?token={token}"
        finally:
            server.terminate()


def port_of(server, runtime):
    # The server listens, then describes itself in a file, and then writes a page that opens it.
    for _ in range(10 * PATIENCE):
        assert server.poll() is None, "JupyterLab stopped"
        if any(runtime.glob("jpserver-*-open.html")):
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text())["port"]
        time.sleep(0.1)
    raise TimeoutError("JupyterLab did not start")


def test_a_lecture_runs_and_its_slider_changes_the_picture(lab, page):
    page.goto(lab)
    page.get_by_text("| Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    cells = page.locator(".jp-CodeCell")
    last_prompt = cells.last.locator(".jp-InputPrompt")
    expect(last_prompt).to_have_text(f"[{cells.count()}]:", timeout=1000 * PATIENCE)
    assert page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count() == 0

    widget = page.locator(".widget-vbox").first
    before = widget.locator("img").get_attribute("src")
    widget.locator(".noUi-base").click()  # the middle of the track
    expect(widget.locator("img")).not_to_have_attribute("src", before, timeout=1000 * PATIENCE)
    assert widget.locator("img").evaluate("image => image.decode().then(() => image.width)") > 300
