// The frame of a figure: its controls, readouts and text, and a little linear algebra.
// A figure's script defines build(figure, data), which makes the parts and returns a function
// that draws them. That function runs once at the start and again after every change.

const PALETTE = ["blue", "orange", "green", "red", "purple", "sky", "grey", "ink", "brown", "violet"];

/** The theme's CSS colour for a name in PALETTE, or for a group's number. */
const colour = (c) => `var(--lr-${typeof c === "number" ? PALETTE[c % PALETTE.length] : c})`;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);

/** offset + Σ weights[l] · rows[l], over as many rows as there are weights. */
function combine(weights, rows, offset) {
  const result = offset ? Array.from(offset) : Array(rows[0].length).fill(0);
  weights.forEach((weight, l) => rows[l].forEach((value, j) => (result[j] += weight * value)));
  return result;
}

/** Append a new HTML element to `parent`. */
function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/**
 * Call back with each event of a press or drag on `target`, by mouse, pen or finger, and with the
 * event before it in the same drag. A finger that moves up or down first scrolls the page, unless
 * the target's CSS says `touch-action: none`.
 */
function onPointerDrag(target, callback) {
  let previous, undecided;
  const follow = (event) => {
    callback(event, previous);
    [previous, undecided] = [event, false];
  };
  target.classList.add("lr-draggable");
  target.addEventListener("pointerdown", (event) => {
    target.setPointerCapture(event.pointerId);
    previous = event;
    undecided = event.pointerType === "touch" && getComputedStyle(target).touchAction !== "none";
    if (!undecided) follow(event);
  });
  target.addEventListener("pointermove", (event) => {
    if (!target.hasPointerCapture(event.pointerId)) return;
    const [across, down] = [event.clientX - previous.clientX, event.clientY - previous.clientY];
    if (undecided && Math.abs(across) > Math.max(Math.abs(down), 4)) follow(previous);
    if (!undecided) follow(event);
  });
  target.addEventListener("pointerup", (event) => undecided && follow(event));
}

/** Make `target` a tab stop, and call back with [right, down] for each arrow key. */
function onArrowKey(target, hint, callback) {
  const moves = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  target.setAttribute("tabindex", "0");
  target.setAttribute("role", "application");
  target.setAttribute("aria-label", `${target.getAttribute("aria-label")}. ${hint}`);
  target.addEventListener("keydown", (event) => {
    if (!moves[event.key]) return;
    event.preventDefault();
    callback(moves[event.key]);
  });
}

class Figure {
  constructor(root) {
    const body = element(root, "div", { className: "lr-body" });
    // The site turns the page on an arrow key, and JupyterLab moves to another cell.
    body.dataset.lmSuppressShortcuts = "true";
    body.addEventListener("keydown", (event) => {
      if (event.key.startsWith("Arrow")) event.stopPropagation();
    });
    this.controls = element(body, "div", { className: "lr-controls" });
    this.panels = element(body, "div", { className: "lr-panels" });
    this.readouts = element(body, "div", { className: "lr-readouts", ariaLive: "polite" });
    this.redraw = () => {};
  }

  /** A slider. Its `value` is a number, and may be set. */
  slider(label, { min, max, step = 1, value = min, format = String }) {
    const row = element(this.controls, "label", { className: "lr-slider" });
    element(row, "span", { textContent: label });
    const input = element(row, "input", { type: "range", min, max, step, value, ariaLabel: label });
    const shown = element(row, "span", { className: "lr-value" });
    const show = () => (shown.textContent = input.ariaValueText = format(input.valueAsNumber));
    input.addEventListener("input", () => (show(), this.redraw()));
    show();
    return {
      get value() {
        return input.valueAsNumber;
      },
      set value(number) {
        input.value = number;
        show();
      },
    };
  }

  /** A slider over the steps 0 … count − 1, with Back and Next buttons. */
  stepper(label, count, format = String) {
    const slider = this.slider(label, { min: 0, max: count - 1, format });
    this.button("Back", () => (slider.value -= 1));
    this.button("Next", () => (slider.value += 1));
    return slider;
  }

  /** A menu. Its `value` is the position of the chosen option, and may be set. */
  select(label, options, value = 0) {
    const row = element(this.controls, "label");
    element(row, "span", { textContent: label });
    const menu = element(row, "select", { ariaLabel: label, onchange: () => this.redraw() });
    options.forEach((textContent) => element(menu, "option", { textContent }));
    menu.selectedIndex = value;
    return {
      get value() {
        return menu.selectedIndex;
      },
      set value(position) {
        menu.selectedIndex = position;
      },
    };
  }

  button(label, action) {
    const onclick = () => (action(), this.redraw());
    element(this.controls, "button", { type: "button", textContent: label, onclick });
  }

  /** A labelled number under the panels, with an optional colour key: `set(text)`. */
  readout(label, key) {
    const row = element(this.readouts, "span");
    if (key !== undefined) element(row, "span", { className: "lr-key" }).style.background = colour(key);
    row.append(`${label}: `);
    const value = element(row, "strong");
    value.dataset.readout = label;
    return { set: (text) => (value.textContent = text) };
  }

  /** A key to the colours, from {label: colour} or a list of such pairs. */
  legend(entries) {
    const box = element(this.panels, "div", { className: "lr-legend" });
    for (const [label, key] of Array.isArray(entries) ? entries : Object.entries(entries)) {
      const row = element(box, "span");
      element(row, "span", { className: "lr-key" }).style.background = colour(key);
      row.append(label);
    }
  }

  /** A paragraph: `set(text)`, or `set([{text, colour, title}, …])` to highlight pieces. */
  text(label) {
    const box = element(this.panels, "div", { className: "lr-text" });
    box.dataset.readout = label;
    const add = ({ text, colour: key, title }) => {
      const span = element(box, "span", { textContent: text, ...(title && { title }) });
      if (key === undefined || key === null) return;
      span.className = "lr-marked";
      span.style.setProperty("--lr-mark", colour(key));
    };
    return {
      set(pieces) {
        box.replaceChildren();
        (typeof pieces === "string" ? [{ text: pieces }] : pieces).forEach(add);
      },
    };
  }

  /** Start a new line of panels, under an optional heading. */
  row(heading = "") {
    element(this.panels, "div", { className: "lr-row", textContent: heading });
  }

  plot(label, options) {
    return new Plot(this, label, options);
  }

  image(label, shape, options) {
    return new Picture(this, label, shape, options);
  }
}

/** Undo `packed` wherever it was used in `value`. */
function unpack(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(unpack);
  if (value.packedBytes === undefined) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, unpack(item)]));
  }
  const bytes = atob(value.packedBytes);
  const length = bytes.length / value.low.length;
  return value.low.map((low, i) =>
    Array.from({ length }, (_, j) => low + value.step[i] * bytes.charCodeAt(i * length + j)),
  );
}

function mount(root, build, data) {
  root.querySelector(".lr-body")?.remove();
  const figure = new Figure(root);
  figure.redraw = build(figure, unpack(data));
  figure.redraw();
  root.classList.add("lr-live");
}
