// The figures of labkit.draw, drawn with the book's own figure library.

import { colour, extent, Figure, ticks } from "figure-library";
import { make } from "./dom.js";

const SHAPES = ["circle", "square", "triangle"];
const MOST_MARKERS = 25; // on a longer curve they would hide the line
const WIDTH = 480;
const short = (value) => String(Number(value.toPrecision(3)));

export function drawFigure(parts) {
  const root = make("div", { className: "lr-figure lr-live" });
  ({ lines, points, bars, pictures })[parts.kind](new Figure(root), parts);
  return root;
}

/** An axis for these values. A logarithmic one holds their powers of ten. */
function axis(values, isLog = false) {
  const place = (value) => (value === null ? NaN : isLog ? Math.log10(value) : value);
  const placed = values.map(place).filter(Number.isFinite);
  const limits = extent(placed.length ? placed : [0]);
  const all = ticks(limits);
  const whole = all.filter(Number.isInteger);
  const isWhole = whole.length > 1 && (isLog || placed.every(Number.isInteger));
  const format = (tick) => (!isLog ? tick : Math.abs(tick) < 4 ? short(10 ** tick) : (10 ** tick).toExponential(0));
  return { place, limits, ticks: isWhole ? whole : all, format };
}

function plotOn(figure, { title, xlabel, ylabel }, x, y, height) {
  const axes = { x: x.limits, y: y.limits, xticks: x.ticks, yticks: y.ticks, xformat: x.format, yformat: y.format };
  const plot = figure.plot(title, { ...axes, xlabel, ylabel, height, width: WIDTH });
  const placed = (list) => list.map(([a, b]) => [x.place(a), y.place(b)]).filter((point) => point.every(Number.isFinite));
  return [plot, placed];
}

function legend(figure, entries) {
  if (entries.length > 1) figure.legend(entries);
}

function lines(figure, parts) {
  const { curves, levels, log } = parts;
  const x = axis(curves.flatMap(([, [xs]]) => xs), log.includes("x"));
  const y = axis([...curves.flatMap(([, [, ys]]) => ys), ...levels.map(([, level]) => level)], log.includes("y"));
  const [plot, placed] = plotOn(figure, parts, x, y, 250);
  curves.forEach(([, [xs, ys]], n) => {
    const list = placed(xs.map((value, i) => [value, ys[i] ?? null]));
    if (list.length) plot.line(list, { colour: n, dashed: n % 2 === 1 });
    if (list.length <= MOST_MARKERS) plot.points(list, { colour: n, shape: SHAPES[n % 3] });
  });
  levels.forEach(([, level], n) => {
    const height = y.place(level);
    if (Number.isFinite(height)) plot.line(x.limits.map((end) => [end, height]), { colour: 6 + n, width: 1.5, dashed: true });
  });
  legend(figure, [...curves.map(([label], n) => [label, n]), ...levels.map(([label], n) => [label, 6 + n])]);
}

function points(figure, parts) {
  const { groups, names, equal } = parts;
  const all = [...groups.flatMap(([, list]) => list), ...names.map(([, point]) => point)];
  const height = 340;
  let [x, y] = [0, 1].map((side) => axis(all.map((point) => point[side])));
  if (equal) {
    const unit = Math.max((x.limits[1] - x.limits[0]) / WIDTH, (y.limits[1] - y.limits[0]) / height);
    const widened = ({ limits: [low, high] }, length) => axis([-1, 1].map((side) => (low + high + side * unit * length) / 2));
    [x, y] = [widened(x, WIDTH), widened(y, height)];
  }
  const [plot, placed] = plotOn(figure, parts, x, y, height);
  groups.forEach(([, list], n) => plot.points(placed(list), { colour: n, shape: SHAPES[n % 3], radius: list.length < 40 ? 4.5 : 2.2, opacity: 0.8 }));
  for (const [name, point] of names) placed([point]).forEach((at) => plot.text(at, name));
  legend(figure, groups.map(([label], n) => [label, n]));
}

function table(figure, title, className, rows) {
  figure.panels.append(make("table", { className }, make("caption", {}, title), make("tbody", {}, ...rows)));
}

const heading = (text, scope) => make(text ? "th" : "td", { scope }, text);

function bars(figure, { title, xlabel, lengths }) {
  const longest = Math.max(...lengths.map(([, length]) => Math.abs(length))) || 1;
  const rows = lengths.map(([label, length]) => {
    const bar = make("span", { style: `width: ${(80 * Math.abs(length)) / longest}%; background: ${colour(length < 0 ? "red" : "blue")}` });
    return make("tr", {}, heading(label, "row"), make("td", {}, bar, length === null ? "not a number" : short(length)));
  });
  table(figure, title, "wb-bars", [make("tr", {}, heading(""), heading(xlabel, "col")), ...rows]);
}

function pictures(figure, { title, rows, columns }) {
  const picture = ({ shape: [height, width], pixels }, ariaLabel) => {
    const canvas = make("canvas", { width, height, role: "img", ariaLabel });
    const bytes = Uint8ClampedArray.from(atob(pixels), (letter) => letter.charCodeAt(0));
    canvas.getContext("2d").putImageData(new ImageData(bytes, width, height), 0, 0);
    return make("td", {}, canvas);
  };
  const top = columns.length ? [make("tr", {}, heading(""), ...columns.map((name) => heading(name, "col")))] : [];
  const body = rows.map(([label, row]) => make("tr", {}, heading(label, "row"), ...row.map((one, n) => picture(one, `${label}, ${columns[n] ?? n + 1}`))));
  table(figure, title, "wb-pictures", [...top, ...body]);
}
