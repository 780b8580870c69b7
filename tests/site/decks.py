"""Step through a deck in the browser, and find what is wrong with how its slides look."""

# The faults of the slide at `index`, both before its first step and after its last.
SLIDE_FAULTS = r"""(index) => {
  const faults = new Set();
  const slide = Reveal.getSlide(index);
  const words = (node) => (node.dataset.text ?? node.innerText ?? "").replace(/\s+/g, " ");
  const name = (node) => words(node).slice(0, 40);
  const isInside = (node, holder, what) => {
    const [inner, outer] = [node, holder].map((one) => one.getBoundingClientRect());
    const down = Math.max(inner.bottom - outer.bottom, outer.top - inner.top);
    const across = Math.max(inner.right - outer.right, outer.left - inner.left);
    if (inner.width && down > 2) faults.add(`${what} is ${Math.ceil(down)} px too tall`);
    if (inner.width && across > 2) faults.add(`${what} is ${Math.ceil(across)} px too wide`);
  };
  const last = slide.querySelectorAll(".fragment").length;
  // Other steps keep their room while they are hidden.
  for (const step of slide.querySelector("figcaption") ? [-1, last] : [last]) {
    Reveal.slide(index, 0, step);
    const body = slide.querySelector(".slide-body");
    for (const column of body.children) {
      const lowest = [...column.children].findLast((node) => node.offsetHeight);
      if (lowest) isInside(lowest, body, "the content");
    }
    for (const node of body.querySelectorAll("mjx-math, table, .lr-panels > *")) {
      const holder = node.closest(".lr-figure, .proof, .slide-column");
      isInside(node, holder, `"${name(node.closest(".math") ?? node)}"`);
    }
    for (const node of body.querySelectorAll("pre, div.math")) {
      const parts = [...node.children].reduce((total, part) => total + part.offsetWidth, 0);
      const width = node.matches("pre") ? node.scrollWidth : parts;
      if (width > node.clientWidth + 2) faults.add(`"${name(node)}" is too wide`);
    }
    for (const node of body.querySelectorAll(".lr-figure")) {
      isInside(node, node.parentElement, `the figure ${node.dataset.figure}`);
    }
  }
  const unset = ".lr-figure:not(.lr-live), mjx-merror, .math:not(:has(mjx-container, math))";
  for (const node of slide.querySelectorAll(unset)) faults.add(`not rendered: ${name(node)}`);
  for (const picture of slide.querySelectorAll("img")) {
    if (!picture.naturalWidth) faults.add(`no picture: ${picture.alt}`);
  }
  const prose = slide.cloneNode(true);
  prose.querySelectorAll("pre, code, .math, .lr-figure").forEach((node) => node.remove());
  const markup = /\$\$|\$\\|\\[a-z]{3}|:::|\{(eval|ref|eq)\}|\. \. \.|\|\|\||(^|\s)@[a-z]/;
  const raw = prose.textContent.match(markup);
  if (raw) faults.add(`raw markup: ${raw[0].trim()}`);
  const title = words(slide.querySelector("h2"));
  return [...faults].map((fault) => `slide ${index + 1} (${title}): ${fault}`);
}"""
READY = """async () => {
  if (!Reveal.isReady()) await new Promise((done) => Reveal.on("ready", done));
  await document.fonts.ready;
}"""
SCREEN = {"viewport": {"width": 1280, "height": 720}}


def deck_faults(page):
    page.evaluate(READY)
    return page.evaluate(f"[...Reveal.getSlides().keys()].flatMap({SLIDE_FAULTS})")
