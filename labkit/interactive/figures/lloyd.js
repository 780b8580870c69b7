// Chapter 2: replay Lloyd's algorithm half a round at a time, with Z and M beside the points.
const MARKERS = ["circle", "square", "triangle"];

/** Write `entries` in a grid from the corner [left, top], each tinted by `tint(i, j)` if it gives one. */
function drawMatrix(plot, name, entries, [left, top], width, tint) {
  plot.text([left + (width * entries[0].length) / 2, top + 0.35], name);
  entries.forEach((row, i) =>
    row.forEach((entry, j) => {
      const [x, y] = [left + width * j, top - i];
      const corners = [[x, y], [x + width, y], [x + width, y - 1], [x, y - 1], [x, y]];
      if (tint(i, j) !== null) plot.area(corners, { colour: tint(i, j), opacity: 0.35 });
      plot.line(corners, { colour: "grey", width: 0.5 });
      plot.text([x + width / 2, y - 0.78], entry);
    }),
  );
}

/** Z, M and their product, with a pointer at each row of Z that differs from `before`. */
function drawFactors(plot, { Z, labels, centres }, before) {
  const n = labels.length;
  const M = centres.map((centre) => centre.map((value) => value.toFixed(1).replace("-", "−")));
  plot.clear();
  drawMatrix(plot, "Z", Z, [0.9, n], 1.1, (i, l) => (Z[i][l] ? l : null));
  drawMatrix(plot, "M", M, [5.4, (n + M.length) / 2], 2.8, (l) => l);
  drawMatrix(plot, "ZM", labels.map((c) => M[c]), [12.3, n], 2.8, (i) => labels[i]);
  plot.text([4.8, n / 2 - 0.25], "×");
  plot.text([11.65, n / 2 - 0.25], "=");
  labels.forEach((c, i) => c === before.labels[i] || plot.text([0.5, n - i - 0.78], "›"));
}

function drawClusters(plot, points, { labels, centres }, before) {
  plot.clear();
  plot.lines(points.map((x, i) => [x, centres[labels[i]]]), { colour: "red", width: 1 });
  plot.lines(centres.map((centre, l) => [before.centres[l], centre]), { dashed: true, width: 1.5 });
  centres.forEach((centre, l) => {
    const look = { colour: l, shape: MARKERS[l] };
    plot.points(points.filter((_, i) => labels[i] === l), { ...look, radius: 3.5 });
    plot.points([centre], { ...look, radius: 8, hollow: true });
  });
}

/** What step t did, in words. Even steps assign, and odd steps update. */
function describe(t, now, before) {
  if (t === 0) return "Assign: each point takes the nearest of the three starting centres.";
  if (t % 2) {
    const still = String(now.centres) === String(before.centres);
    return still ? "Update: no centre moves." : "Update: Z stays, and each centre moves to its cluster's mean.";
  }
  const changed = sum(now.labels.map((c, i) => c !== before.labels[i]));
  if (!changed) return "Assign: no label changes, so the algorithm has stopped.";
  return `Assign: M stays, and ${changed} ${changed > 1 ? "rows of Z change" : "row of Z changes"} (marked ›).`;
}

function build(figure, { points, names, runs, costs }) {
  const step = figure.stepper("Step", runs[0].length, (t) => t + 1);
  const start = figure.select("Start", names);
  const story = figure.text("This step");
  const cloud = figure.plot("Points, and centres (hollow)", {
    x: [-30, 30],
    y: [-38, 17],
    xlabel: "feature 1",
    ylabel: "feature 2",
    equal: true,
  });
  const bare = { xticks: [], yticks: [], xlabel: "", ylabel: "" };
  const factors = figure.plot("The same as matrices", {
    x: [0, 18.2],
    y: [-0.3, points.length + 1.3],
    height: 270,
    ...bare,
  });
  const shown = figure.readout("J = ‖X − ZM‖²", "red");
  const fall = figure.readout("Fall in this step");

  for (const state of runs.flat()) state.labels = state.Z.map((row) => row.indexOf(1));

  return () => {
    const lastTwo = (all) => [Math.max(0, step.value - 1), step.value].map((t) => all[start.value][t]);
    const [before, now] = lastTwo(runs);
    const [oldCost, cost] = lastTwo(costs);
    story.set(describe(step.value, now, before));
    drawClusters(cloud, points, now, before);
    drawFactors(factors, now, before);
    shown.set(cost.toFixed(1));
    fall.set((oldCost - cost).toFixed(1));
  };
}
