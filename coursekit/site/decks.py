"""Cutting a lecture into slides of one idea each.

Only a browser knows how much room an idea takes, so static/fitting.js divides those that are too
long.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from coursekit.site.assets import TEMPLATES
from coursekit.site.blocks import MARKDOWN, Block, Kind, blocks_of
from coursekit.site.lectures import Lecture

FEW_WORDS = 40  # so many fit above a picture, and paragraphs within so many share a slide


@dataclass
class Slide:
    """Blocks under their headings. `reminder` is the picture before, which they discuss."""

    section: str
    subsection: str
    blocks: list[Block]
    reminder: Block | None = None


def write_decks(lectures: list[Lecture], site: Path) -> None:
    """Write each lecture's deck beside its page."""
    for lecture in lectures:
        title = MARKDOWN.renderInline(lecture.title)
        slides = cut(blocks_of(lecture.notebook), title)
        deck = TEMPLATES.get_template("deck.html.j2")
        page = deck.render(name=lecture.name, title=title, slides=slides)
        (site / lecture.deck).write_text(page, encoding="utf-8")


def cut(blocks: Iterable[Block], title: str) -> list[Slide]:
    """Share out the blocks, in order. Slides before the first section go under the title."""
    slides: list[Slide] = []
    section, subsection, current = title, "", None
    for block in blocks:
        if block.kind is Kind.SECTION:
            section, subsection, current = block.html, "", None
        elif block.kind is Kind.SUBSECTION:
            subsection, current = block.html, None
        elif current and _belongs(block, current):
            current.blocks.append(block)
        else:
            current = Slide(section, subsection, [block], _discussed(block, current))
            slides.append(current)
    return slides


def _belongs(block: Block, slide: Slide) -> bool:
    """Tell whether a block carries on the idea of a slide."""
    last = slide.blocks[-1]
    kinds = {other.kind for other in slide.blocks}
    words = sum(len(other.text.split()) for other in [*slide.blocks, block])
    if block.folded or last.folded:
        return block.folded
    if Kind.PICTURE in kinds:
        if block.kind is Kind.PARAGRAPH:
            return kinds == {Kind.PICTURE} and words <= FEW_WORDS and not _has_label(block)
        completes = block.kind is Kind.DISPLAY and last.kind is Kind.PARAGRAPH
        return completes or block.kind in (Kind.PRINTED, Kind.CREDIT)
    if block.kind in (Kind.PICTURE, Kind.CODE):
        introduces = kinds == {Kind.PARAGRAPH} and words <= FEW_WORDS and not slide.reminder
        return introduces and not _asks_to_predict(slide.blocks[0])
    if block.kind is Kind.PARAGRAPH:
        if _asks_to_predict(block) or last.kind is Kind.CODE:
            return False
        if _has_label(block):
            return words <= FEW_WORDS and not slide.reminder
        return words <= FEW_WORDS or last.kind in (Kind.DISPLAY, Kind.PRINTED)
    return True


def _discussed(block: Block, before: Slide | None) -> Block | None:
    """Return the picture on the slide before, if this block is likely to be about it."""
    if before and block.kind in (Kind.PARAGRAPH, Kind.PROMPT) and not _has_label(block):
        for other in reversed(before.blocks):
            if other.kind not in (Kind.PRINTED, Kind.CREDIT):
                return other if other.kind is Kind.PICTURE else None
    return None


def _has_label(paragraph: Block) -> bool:
    """Bold words at the start, such as "Step 2", announce a new idea."""
    return paragraph.text.startswith("**")


def _asks_to_predict(paragraph: Block) -> bool:
    """Such a question stands alone, since the picture after it may give the answer away."""
    return paragraph.text.startswith("**Predict")
