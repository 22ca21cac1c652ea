// What a reader would see to be wrong. Each function returns a list of descriptions.
window.faults = {
  maths(root) {
    const errors = [...root.querySelectorAll('[data-mjx-error], mjx-container [fill="red"]')];
    const prose = root.cloneNode(true);
    prose.querySelectorAll("pre, code, mjx-container, script").forEach((part) => part.remove());
    return [
      ...errors.map((error) => `bad TeX: ${error.closest("mjx-container").textContent}`),
      ...(prose.textContent.match(/.{0,30}(\$|\\[a-zA-Z([]|\*\*).{0,30}/g) ?? []),
    ];
  },

  pictures(root) {
    const images = [...root.querySelectorAll("img")];
    return images.filter((image) => !image.naturalWidth || !image.alt).map((image) => image.src);
  },

  // Sizes are in pixels of a screen that is 720 high.
  slide() {
    const slide = Reveal.getCurrentSlide();
    const found = new Set();
    for (const part of slide.querySelectorAll(":not(mjx-container *), mjx-container > svg")) {
      const box = part.getBoundingClientRect();
      if (!box.height) continue;
      const room = (part.closest(".body") ?? slide).getBoundingClientRect();
      const beyond = [room.top - box.top, box.bottom - room.bottom, box.right - room.right];
      const offScreen = [-box.top, -box.left, box.bottom - innerHeight, box.right - innerWidth];
      if (Math.max(...offScreen) > 0 || Math.max(...beyond) > 8) found.add("overflows");

      const unit = innerHeight / 720;
      const squeeze = part.matches("svg") ? box.width / unit / part.width.baseVal.value : 1;
      if (parseFloat(getComputedStyle(part).fontSize) * squeeze < 18) found.add("has small type");
      if (part.matches(".picture img") && box.height < 300 * unit) found.add("has a small picture");
    }
    const words = slide.innerText.replace(/\s+/g, " ").slice(0, 90);
    return [...found].map((fault) => `slide ${Reveal.getIndices().h + 1} ${fault}: ${words}`);
  },

  deck() {
    return Reveal.getSlides().flatMap((_, number) => {
      Reveal.slide(number, 0, 0);
      return faults.slide();
    });
  },
};
