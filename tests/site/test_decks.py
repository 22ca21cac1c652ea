"""How a lecture is cut into slides."""

from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coursekit.site.blocks import Block, Kind, blocks_of
from coursekit.site.decks import cut

LONG = "Word " * 45
PICTURE = {"text/html": '<img alt="A line" src="line.png">', "text/plain": "Picture: A line"}


def code(source, *outputs, **metadata):
    shown = [new_output("display_data", data=forms) for forms in outputs]
    return new_code_cell(source, outputs=shown, metadata=metadata)


def slides_of(*cells):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return cut(blocks_of(new_notebook(cells=cells)), "Title")


def outline(*cells):
    return [" ".join(block.kind for block in slide.blocks) for slide in slides_of(*cells)]


def lines_of(*cells):
    page = "".join(block.html for slide in slides_of(*cells) for block in slide.blocks)
    return [line.text for line in BeautifulSoup(page, "html.parser").select("pre > div, p > span")]


@given(
    st.lists(st.tuples(st.sampled_from(Kind), st.sampled_from(["", "**A**", LONG]), st.booleans()))
)
def test_every_block_is_shown_once_in_order_under_its_section(recipe):
    blocks = [Block(kind, str(n), text, folded) for n, (kind, text, folded) in enumerate(recipe)]
    expected, section = [], "Title"
    for block in blocks:
        if block.kind is Kind.SECTION:
            section = block.html
        elif block.kind is not Kind.SUBSECTION:
            expected.append((section, block))
    assert [(s.section, block) for s in cut(blocks, "Title") for block in s.blocks] == expected


def test_a_formula_stays_with_its_paragraph():
    prose = f"{LONG}\n\n{LONG}\n\n$$a < b$$\n\nwhere it ends."
    assert outline(prose) == ["paragraph", "paragraph display paragraph"]
    assert r"\[a &lt; b\]" in slides_of(prose)[1].blocks[1].html


def test_a_picture_stays_in_view_while_it_is_discussed():
    cells = (
        "Look.",
        code("figures.show(plot)", PICTURE, {"text/plain": "3"}),
        f"*Credit.*\n\n{LONG}",
    )
    assert outline(*cells) == ["paragraph picture printed credit", "paragraph"]
    first, second = slides_of(*cells)
    assert second.reminder == first.blocks[1]


def test_a_short_remark_joins_a_bare_picture():
    assert outline(code("show()", PICTURE), "See.\n\nNext.") == ["picture paragraph", "paragraph"]
    assert slides_of(code("show()", PICTURE), "See.\n\nNext.")[1].reminder is None


def test_a_prediction_comes_before_its_picture_and_its_answer_is_folded():
    cells = (
        "**Predict first.** Up?",
        code("def scene(size):\n    return size"),
        code("figures.explore(scene)", PICTURE),
        "<details><summary>What happens</summary>\n\nDown.\n\n</details>\n\nNext.",
    )
    assert outline(*cells) == ["paragraph", "picture", "prompt paragraph", "paragraph"]
    assert [b.text for slide in slides_of(*cells) for b in slide.blocks if b.folded] == ["Down."]


def test_plumbing_and_hidden_cells_are_left_out():
    assert lines_of(
        code("import numpy as np"),
        code("def step(): ...\ndef draw(): plots.data()\nx = step()\nshow(draw())", PICTURE),
        code("def verify(): ...", jupyter={"source_hidden": True}),
        code("%time fit()"),
        code("fit = rl.lad(A, b)\nassert fit\nprint(fit)", {"text/plain": "<Linear>"}),
    ) == ["def step(): ...", "<Linear>"]


def test_each_sentence_can_have_its_own_line():
    lines = lines_of("Ask M. Fischler et al. 1981. **Why. Not?** It is 0.5! $a. B$ is `c. D`.")
    assert lines == ["Ask M. Fischler et al. 1981. ", "Why. Not? It is 0.5! ", r"\(a. B\) is c. D."]
