// Start the deck, and decide which keys belong to it and which to a figure.

// A presenter's remote control sends these two, so they always turn the page.
const PAGE_KEYS = ["PageUp", "PageDown"];
const isInFigure = (node) => Boolean(node?.closest?.(".lr-figure"));

addEventListener("keydown", (event) => {
  if (!isInFigure(event.target) || ![...PAGE_KEYS, "Escape"].includes(event.key)) return;
  event.preventDefault();
  event.target.blur();
  if (event.key === "Escape") event.stopPropagation(); // or it would open the overview too
}, { capture: true });

// After a click on a button, the arrow keys go on with the talk.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 8,
  display: "flex",
  center: false,
  controls: false,
  hash: true,
  transition: "none",
  viewDistance: 1,
  scrollActivationWidth: null,
  defaultTiming: 60, // turns on the pace in the speaker view; each slide has its own time
  keyboardCondition: () => !isInFigure(document.activeElement),
  plugins: [RevealNotes],
});

const fitFigures = () => Reveal.getCurrentSlide()?.querySelectorAll(".lr-live").forEach(fitFigure);
for (const change of ["ready", "slidechanged", "fragmentshown", "fragmenthidden"]) Reveal.on(change, fitFigures);
document.fonts.addEventListener("loadingdone", fitFigures);
// A browser loads a font when it first shows it, which is too late for printing.
document.fonts.forEach((font) => font.load());
document.querySelectorAll(".lr-live").forEach(prepareFigure);
for (const picture of document.querySelectorAll(".slide-picture > img[style]")) {
  picture.decode().then(() => picture.style.setProperty("--aspect", picture.naturalWidth / picture.naturalHeight));
}
