// Makes each slide fit, by dividing it or by setting it in one of two smaller sizes of type.

const SIZES = ["large", "medium", "small"]; // defined in deck.css

function fit(slide) {
  const body = slide.querySelector(".body");
  const fitsAt = (size) => {
    body.dataset.size = size;
    return body.scrollHeight <= body.clientHeight;
  };
  const sizes = [...body.children].some(startsAfresh) ? ["large"] : SIZES;
  if (sizes.some(fitsAt)) return;

  const reminder = body.querySelector(".reminder");
  if (reminder) {
    reminder.remove();
  } else {
    const moved = surplus(body);
    if (!moved.length) return; // one formula or sentence, which cannot be divided
    const next = slide.cloneNode(true);
    next.querySelector(".body").replaceChildren(...moved);
    slide.after(next);
    fit(next);
  }
  fit(slide);
}

// A new sentence or table after a formula, list or result: a better place to divide than to shrink.
function startsAfresh(block) {
  const afterResult = ":is(.display, .printed) + :is(.paragraph, .display):not(.fragment)";
  return block.matches(afterResult) && !reluctance(block);
}

// Returns the blocks to move to a new slide, so that the two are as even as sense allows.
function surplus(body) {
  const blocks = [...body.children];
  if (blocks.length === 1) return secondHalf(blocks[0]);
  const top = blocks[0].offsetTop;
  const middle = top + (blocks.at(-1).offsetTop + blocks.at(-1).offsetHeight - top) / 2;
  const cost = (block) => Math.abs(block.offsetTop - middle) + reluctance(block);
  const first = blocks.slice(1).reduce((best, block) => (cost(block) < cost(best) ? block : best));
  return blocks.slice(blocks.indexOf(first));
}

// How bad it is to start a slide with this block, in pixels of unevenness.
function reluctance(block) {
  if (block.previousElementSibling.matches(".prompt")) return 2000;
  if (block.matches(".display + .display:has(table)")) return 0;
  if (block.matches(".display, .printed, .credit")) return 1000;
  if (/^\p{Ll}/u.test(block.querySelector("span")?.firstChild?.data ?? "")) return 600; // mid-sentence
  const isAfterthought = !block.nextElementSibling && block.textContent.length < 120;
  return block.matches(".paragraph") && isAfterthought ? 300 : 0;
}

// Takes half of the sentences, items, rows or lines out of a block, and returns them in a copy.
function secondHalf(block) {
  const parts = (element) => element.querySelector("tbody, ul, ol, pre, p");
  const count = parts(block)?.children.length ?? 0;
  if (count < 2) return [];
  const copy = block.cloneNode(true);
  const kept = Math.ceil(count / 2);
  parts(copy).replaceChildren(...[...parts(block).children].slice(kept));
  if (parts(copy).matches("ol")) parts(copy).start += kept;
  return [copy];
}
