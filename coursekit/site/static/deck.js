// Typeset the maths, fit each slide to the screen, and only then hand the deck to reveal.js.
addEventListener("load", async () => {
  await Promise.all([...document.fonts].map((font) => font.load()));
  await MathJax.startup.promise;
  await MathJax.typesetPromise();
  document.querySelectorAll("section:has(.body)").forEach(fit);

  const deck = document.querySelector("main");
  deck.classList.add("reveal");
  deck.addEventListener("click", ({ target, defaultPrevented }) => {
    const isTaken = defaultPrevented || target.closest("a") || getSelection().toString();
    if (!isTaken) Reveal.next();
    document.activeElement.blur(); // or the next press of Space would click the button again
  });
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 8,
    center: false,
    display: "flex",
    controls: false,
    hash: true,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
  });
});
