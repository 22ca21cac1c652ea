"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
LIBRARY_PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/library/*.md"))]
PAGES = [*LIBRARY_PAGES, *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", LIBRARY_PAGES, ids=lambda page: page.name)
def test_the_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    exec("\n".join(examples), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_topic_points_to_a_section_that_exists():
    table = (ROOT / "docs" / "topics.md").read_text(encoding="utf-8")
    places = re.findall(r"notebooks/(\w+)\.ipynb\) \| (?!the opening)(.+) \|", table)
    assert places
    for lecture, section in places:
        source = (ROOT / "notebooks" / "source" / f"{lecture}.py").read_text(encoding="utf-8")
        assert f"## {section}\n" in source, (lecture, section)
