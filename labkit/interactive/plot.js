// A pair of axes in SVG. Points are [x, y] in the data's own units.

function svgElement(parent, tag, attributes = {}, text = "") {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

/** Three to six round numbers between low and high. */
function ticks([low, high]) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = unit * [1, 2, 5, 10].find((factor) => (high - low) / (unit * factor) <= 6);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(10)));
}

/** The range of `values` with a margin on each side, for a plot's limits. */
function extent(values, margin = 0.05) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const room = margin * (high - low || 1);
  return [low - room, high + room];
}

class Plot {
  /** `x` and `y` are [low, high]. With `equal`, a unit is as long on both axes. */
  constructor(figure, label, { x, y, xlabel, ylabel, equal = false, width = 284, height = 230, xticks, yticks, xformat = String, yformat = String }) {
    const [left, top] = [60, 8];
    if (equal) height = (width * (y[1] - y[0])) / (x[1] - x[0]);
    Object.assign(this, { figure, x, y, left, top, width, height, xformat, yformat });
    const panel = element(figure.panels, "div", { className: "lr-plot" });
    element(panel, "div", { className: "lr-title", textContent: label });
    const viewBox = `0 0 ${left + width + 16} ${top + height + 42}`;
    this.svg = svgElement(panel, "svg", { viewBox, role: "img", "aria-label": label });
    this.drawAxes(xlabel, ylabel, xticks ?? ticks(x), yticks ?? ticks(y));
    // A nested svg clips its marks to the frame.
    const frame = { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` };
    this.marks = svgElement(this.svg, "svg", frame);
  }

  drawAxes(xlabel, ylabel, xticks, yticks) {
    const { svg, left, top, width, height } = this;
    const write = (text, x, y, more) => svgElement(svg, "text", { x, y, ...more }, text);
    for (const tick of xticks) {
      const [x] = this.toScreen([tick, 0]);
      svgElement(svg, "path", { d: `M${x},${top}v${height}`, class: "lr-grid" });
      write(this.xformat(tick), x, top + height + 16);
    }
    for (const tick of yticks) {
      const [, y] = this.toScreen([0, tick]);
      svgElement(svg, "path", { d: `M${left},${y}h${width}`, class: "lr-grid" });
      write(this.yformat(tick), left - 5, y + 4, { style: "text-anchor: end" });
    }
    svgElement(svg, "rect", { x: left, y: top, width, height, class: "lr-frame" });
    write(xlabel, left + width / 2, top + height + 35);
    write(ylabel, -top - height / 2, 13, { transform: "rotate(-90)" });
  }

  toScreen([x, y]) {
    return [
      this.left + (this.width * (x - this.x[0])) / (this.x[1] - this.x[0]),
      this.top + (this.height * (this.y[1] - y)) / (this.y[1] - this.y[0]),
    ];
  }

  /** Where a pointer event fell, in the units of toScreen. */
  locate({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return [x, y];
  }

  clear() {
    this.marks.replaceChildren();
  }

  /** Dots, drawn as one path so that thousands stay quick. `shape`: circle, square or triangle. */
  points(points, { colour: key = "blue", radius: r = 3, opacity = 1, hollow = false, shape = "circle" } = {}) {
    const outline = {
      circle: `m${-r},0a${r},${r} 0 1,0 ${2 * r},0a${r},${r} 0 1,0 ${-2 * r},0`,
      square: `m${-r},${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
      triangle: `m0,${-1.3 * r}l${1.2 * r},${2.1 * r}h${-2.4 * r}z`,
    }[shape];
    const d = points.map((point) => `M${this.toScreen(point)}${outline}`).join("");
    const style = hollow ? `fill: none; stroke: ${colour(key)}; stroke-width: 2` : `fill: ${colour(key)}`;
    svgElement(this.marks, "path", { d, style, opacity });
  }

  /** Several lines in one style, each a list of points. */
  lines(lines, { colour: key = "ink", width = 2, opacity = 1, dashed = false } = {}) {
    const d = lines.map((line) => "M" + line.map((point) => this.toScreen(point)).join("L")).join("");
    const style = `fill: none; stroke: ${colour(key)}; stroke-width: ${width}`;
    svgElement(this.marks, "path", { d, style, opacity, "stroke-dasharray": dashed ? "5 4" : "none" });
  }

  line(points, style) {
    this.lines([points], style);
  }

  /** A filled polygon: a bar, a band or the area under a curve. */
  area(points, { colour: key = "blue", opacity = 1 } = {}) {
    const corners = points.map((point) => this.toScreen(point)).join(" ");
    svgElement(this.marks, "polygon", { points: corners, style: `fill: ${colour(key)}`, opacity });
  }

  text(point, text, { anchor = "middle" } = {}) {
    const [x, y] = this.toScreen(point);
    svgElement(this.marks, "text", { x, y, style: `text-anchor: ${anchor}` }, text);
  }

  /** Call back with the point pressed or dragged to. Give the keyboard a slider that does the same. */
  onDrag(callback) {
    onPointerDrag(this.svg, (event) => {
      const [across, down] = this.locate(event);
      callback([
        this.x[0] + ((across - this.left) / this.width) * (this.x[1] - this.x[0]),
        this.y[1] - ((down - this.top) / this.height) * (this.y[1] - this.y[0]),
      ]);
      this.figure.redraw();
    });
  }

  /** Choose a point by hover, tap or arrow keys. `value` is its position; `points` may be replaced. */
  picker(points, value = 0) {
    const picker = { points, value };
    const choose = (position) => {
      picker.value = position;
      this.figure.redraw();
    };
    const chooseNearest = (event) => {
      const [across, down] = this.locate(event);
      const gaps = picker.points.map((p) => this.toScreen(p)).map(([x, y]) => Math.hypot(x - across, y - down));
      choose(gaps.reduce((best, gap, i) => (gap < gaps[best] ? i : best), 0));
    };
    this.svg.addEventListener("pointermove", chooseNearest);
    this.svg.addEventListener("pointerdown", chooseNearest);
    onArrowKey(this.svg, "Arrow keys move from point to point.", ([right, down]) => {
      const axis = right ? 0 : 1;
      const order = [...picker.points.keys()].sort((i, j) => picker.points[i][axis] - picker.points[j][axis]);
      choose(order[order.indexOf(picker.value) + right - down] ?? picker.value);
    });
    return picker;
  }
}
