// Chapter 3: turn a line through the mean of a centred cloud, and watch the residuals.
function build(figure, { points, best, xlabel, ylabel }) {
  const direction = (degrees) => [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
  const error = (w) => sum(points.map((x) => dot(x, x) - dot(x, w) ** 2));
  const curve = Array.from({ length: 181 }, (_, degrees) => [degrees, error(direction(degrees))]);
  const reach = 1.08 * Math.max(...points.map((x) => Math.hypot(...x)));

  const angle = figure.slider("Angle", { min: 0, max: 180, value: 20, format: (a) => `${a}°` });
  figure.button("Best line", () => (angle.value = best));
  const limits = [-reach, reach];
  const cloud = figure.plot("Drag to turn the line", { x: limits, y: limits, xlabel, ylabel, equal: true });
  const graph = figure.plot("The error at every angle", {
    x: [0, 180],
    y: [0, 1.08 * Math.max(...curve.map(([, value]) => value))],
    xticks: [0, 45, 90, 135, 180],
    xlabel: "angle (degrees)",
    ylabel: "sum of squared residuals",
    height: 284,
  });
  const shown = figure.readout("Sum of squared residuals", "red");
  cloud.onDrag(([x, y]) => (angle.value = ((Math.atan2(y, x) * 180) / Math.PI + 180) % 180));
  graph.onDrag(([degrees]) => (angle.value = degrees));

  return () => {
    const w = direction(angle.value);
    const along = (z) => combine([z], [w]);
    const feet = points.map((x) => along(dot(x, w)));
    cloud.clear();
    cloud.line([along(-2 * reach), along(2 * reach)], { width: 1.5 });
    cloud.lines(points.map((x, i) => [x, feet[i]]), { colour: "red", width: 1.2 });
    cloud.points(feet, { colour: "ink", radius: 1.8 });
    cloud.points(points);
    graph.clear();
    graph.line(curve, { colour: "grey" });
    graph.points([[angle.value, error(w)]], { colour: "red", radius: 5 });
    shown.set(error(w).toFixed(2));
  };
}
