// Chapter 1: redraw noisy digits from k numbers, and weigh the signal lost against the noise kept.
function build(figure, { shape, clean, noise, mean, components, lost, start }) {
  const d = mean.length;
  const k = figure.slider("Numbers kept k", { min: 0, max: d, value: start });
  const level = figure.slider("Noise level", { min: 0, max: 6, step: 0.5, value: 4 });
  const noiseKept = (m) => (m * level.value ** 2) / d;
  const expected = (m) => lost[m] + noiseKept(m);
  const sizes = [...lost.keys()];
  figure.button("Best k", () => (k.value = sizes.reduce((a, b) => (expected(b) < expected(a) ? b : a))));

  const sheet = (digits) => tile(digits, shape, 5);
  const [original, seen, result] = ["Clean", "Noisy", "Redrawn"].map((label) =>
    figure.image(label, sheet(clean).shape, { width: 205 }),
  );
  figure.row();
  const graph = figure.plot("Expected error, over all unseen digits", {
    x: [0, d],
    y: [0, 38],
    xticks: [0, 16, 32, 48, 64],
    xlabel: "numbers kept, k",
    ylabel: "squared error per pixel",
    height: 170,
  });
  figure.legend({ "signal lost": "red", "noise kept": "orange", "their sum": "ink" });
  const before = figure.readout("Noisy error");
  const after = figure.readout("Redrawn error");
  const average = figure.readout("Expected error", "blue");
  graph.onDrag(([m]) => (k.value = m));

  const minus = (a, b) => combine([-1], [b], a);
  const error = (digits) => {
    const gaps = minus(digits.flat(), clean.flat());
    return dot(gaps, gaps) / gaps.length;
  };
  const show = (picture, digits) => picture.draw(sheet(digits).values, { range: [0, 16], ink: true });
  const curve = (height) => sizes.map((m) => [m, height(m)]);

  return () => {
    const noisy = clean.map((x, i) => combine([level.value], [noise[i]], x));
    const codes = noisy.map((x) => components.slice(0, k.value).map((w) => dot(w, minus(x, mean))));
    const redrawn = codes.map((z) => combine(z, components, mean));
    show(original, clean);
    show(seen, noisy);
    show(result, redrawn);
    graph.clear();
    graph.line(curve((m) => lost[m]), { colour: "red", dashed: true });
    graph.line(curve(noiseKept), { colour: "orange" });
    graph.line(curve(expected));
    graph.points([[k.value, expected(k.value)]], { colour: "blue", radius: 5 });
    before.set(error(noisy).toFixed(2));
    after.set(error(redrawn).toFixed(2));
    average.set(expected(k.value).toFixed(2));
  };
}
