// Interactive figures on a slide: the options `set`, `hide` and `omit`, and the panels' size.

const PARTS = ":is(.lr-controls, .lr-panels, .lr-readouts) > :not(style)";
// Relative to the size in the book. A figure that does not fit at the least size overflows.
const [LEAST_SIZE, GREATEST_SIZE] = [0.85, 3];

/** The controls, panels and readouts whose label starts with `name`. */
function partsNamed(figure, name) {
  const labelOf = (part) => part.dataset.readout ?? part.querySelector("[aria-label]")?.ariaLabel ?? part.textContent;
  const parts = [...figure.querySelectorAll(PARTS)];
  const exact = parts.filter((part) => labelOf(part) === name);
  const found = exact.length ? exact : parts.filter((part) => labelOf(part).startsWith(name));
  if (found.length) return found;
  throw new Error(`${figure.dataset.figure} has no part "${name}". It has: ${parts.map(labelOf).filter(Boolean).join("; ")}`);
}

function setControl(figure, setting) {
  const [name, value] = setting.split(/\s*=\s*(.*)/);
  const [part] = partsNamed(figure, name);
  if (part.matches("button")) return part.click();
  const control = part.querySelector("input, select");
  control.value = value;
  if (control.value !== value) throw new Error(`${figure.dataset.figure}: "${name}" cannot be ${value}`);
  for (const kind of ["input", "change"]) control.dispatchEvent(new Event(kind));
}

function prepareFigure(figure) {
  const listed = (option) => figure.dataset[option]?.split(/\s*;\s*/) ?? [];
  listed("set").forEach((setting) => setControl(figure, setting));
  for (const option of ["hide", "omit"]) {
    listed(option).flatMap((name) => partsNamed(figure, name)).forEach((part) => part.classList.add(`slide-${option}`));
  }
  for (const picture of figure.querySelectorAll(".lr-picture")) {
    picture.style.width = `calc(${picture.style.width} * var(--size))`;
  }
  // A readout or a passage can grow while the figure is in use.
  const refit = () => requestAnimationFrame(() => figure.offsetWidth && !fits(figure) && fitFigure(figure));
  new ResizeObserver(refit).observe(figure);
}

function fits(figure) {
  const panels = figure.querySelector(".lr-panels");
  return figure.offsetHeight <= figure.parentElement.clientHeight && panels.scrollWidth <= panels.clientWidth + 1;
}

/** Put the controls above or beside the panels, whichever lets the panels be larger. Text keeps its size. */
function fitFigure(figure) {
  const apply = (layout, size) => {
    figure.dataset.layout = layout;
    figure.style.setProperty("--size", size);
  };
  const largest = (layout) => {
    let [low, high] = [0, GREATEST_SIZE];
    while (high - low > 0.03) {
      const size = (low + high) / 2;
      apply(layout, size);
      if (fits(figure)) low = size;
      else high = size;
    }
    return low;
  };
  const [above, beside] = ["above", "beside"].map(largest);
  apply(above >= beside ? "above" : "beside", Math.max(above, beside, LEAST_SIZE));
}
