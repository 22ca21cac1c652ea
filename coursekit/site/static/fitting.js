// Makes a slide fit: by one step down in type size if that is enough, and else by dividing it.

const overflows = (body) => body.scrollHeight > body.clientHeight;

function fit(slide) {
  const body = slide.querySelector(".body");
  if (!overflows(body)) return;
  body.classList.add("dense");
  if (!overflows(body)) return;

  const reminder = body.querySelector(".reminder");
  const moved = reminder ? [] : surplus(body);
  if (!reminder && !moved.length) return; // one formula or sentence, which cannot be divided
  reminder?.remove();
  body.classList.remove("dense");
  if (moved.length) {
    const next = slide.cloneNode(true);
    next.querySelector(".body").replaceChildren(...moved);
    slide.after(next);
    fit(next);
  }
  fit(slide);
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
  if (block.matches(".display, .printed, .credit")) return 1000;
  return /^\p{Ll}/u.test(block.textContent) ? 300 : 0; // the middle of a sentence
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
