"""The site and the decks in Chromium, opened from file://."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from coursekit.site.build import build_site

ARTICLE = "document.querySelector('article')"


@pytest.fixture(autouse=True)
def fault_finders(page):
    page.add_init_script(path=Path(__file__).with_name("faults.js"))


def open_deck(page, site, lecture):
    page.goto((site / f"{lecture}.slides.html").as_uri())
    page.wait_for_selector(".reveal.ready")


def test_a_page_shows_its_maths_and_pictures(page, site, lecture):
    page.goto((site / f"{lecture}.html").as_uri())
    page.evaluate("MathJax.startup.promise")
    assert page.locator("article mjx-container").count() >= page.locator(".math").count() > 0
    assert page.locator("article img").count() > 0
    assert page.evaluate(f"faults.maths({ARTICLE})") == []
    assert page.evaluate(f"faults.pictures({ARTICLE})") == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_every_slide_fits_and_can_be_read(page, site, lecture):
    open_deck(page, site, lecture)
    assert page.evaluate("Reveal.getTotalSlides()") > 15
    assert page.evaluate("faults.maths(document.body)") == []
    assert page.evaluate("faults.pictures(document.body)") == []
    assert page.evaluate("faults.deck()") == []
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.wait_for_function("Reveal.getScale() === 1.5")
    assert page.evaluate("faults.deck()") == []


@pytest.mark.parametrize(
    ("term", "title"), [("Pompeii", "RANSAC"), ("required_trials", "robustlib.required_trials")]
)
def test_search_leads_to_a_term(page, site, term, title):
    page.goto((site / "search.html").as_uri() + f"?q={term}")
    page.locator("#search-results a", has_text=title).first.click()
    page.wait_for_url(lambda url: "search.html" not in url)
    assert term in page.locator("article").inner_text()


def test_an_answer_on_a_page_unfolds_at_a_click(page, site):
    page.goto((site / "08_ransac.html").as_uri())
    fold = page.locator("details", has=page.get_by_text("Answer", exact=True)).first
    expect(fold.locator("p")).to_be_hidden()
    fold.locator("summary").click()
    expect(fold.locator("p")).to_be_visible()


def test_an_answer_on_a_slide_waits_for_a_key_or_a_click(page, site):
    page.goto((site / "08_ransac.html").as_uri())
    page.get_by_text("Open as slides").click()
    page.wait_for_selector(".reveal.ready")
    number = page.evaluate("Reveal.getSlides().findIndex((s) => s.querySelector('.prompt'))")
    answer, prompt = page.locator(".present .fragment"), page.locator(".present .prompt")
    for reveal in (lambda: page.keyboard.press("Space"), prompt.click):
        page.evaluate(f"Reveal.slide({number}, 0, -1)")
        expect(answer).to_be_hidden()
        reveal()
        expect(answer).to_be_visible()
    page.keyboard.press("Space")
    assert page.evaluate("Reveal.getIndices().h") == number + 1

    page.keyboard.press("Escape")  # in the overview, a click chooses a slide and goes no further
    page.locator(".slides > section").nth(number + 2).click()
    assert page.evaluate("Reveal.getState()")["indexh"] == number + 2
    assert not page.evaluate("Reveal.isOverview()")


def test_long_things_are_divided_and_what_cannot_be_is_noticed(page, toy, add_lecture):
    words = iter(f"W{number}x" for number in range(200))

    def forty(pattern):
        return "".join(pattern.format(next(words)) for _ in range(40))

    parts = [
        forty("Here stands {} in a sentence. "),
        forty("1. {}\n"),
        "| Head |\n|---|\n" + forty("| {} |\n"),
        "```python\n" + forty("{} = 1\n") + "```",
        "<details><summary>Answer</summary>\n\n" + forty("- {}\n") + "\n</details>",
    ]
    add_lecture("01_long", "# Long\n\n" + "\n\n".join(parts))
    tall, wide = r"\begin{matrix}" + r"1 \\" * 40 + r"\end{matrix}", "x + " * 80
    add_lecture("02_bad", f"# Bad\n\n$${tall}$$\n\n## Wide\n\n$${wide}$$\n\n$\\nonsense$ and $x")
    build_site(toy, toy / "site")

    open_deck(page, toy / "site", "01_long")
    assert page.evaluate("faults.deck()") == []
    text = page.locator(".slides").text_content()
    assert re.findall(r"W(\d+)x", text) == [str(number) for number in range(200)]
    assert page.evaluate("[...document.querySelectorAll('ol')].at(-1).start") > 30

    open_deck(page, toy / "site", "02_bad")
    too_tall, too_wide = page.evaluate("faults.deck()")
    assert "overflows" in too_tall and "small type" in too_wide
    bad_maths = " ".join(page.evaluate("faults.maths(document.body)"))
    assert "nonsense" in bad_maths and "$x" in bad_maths
