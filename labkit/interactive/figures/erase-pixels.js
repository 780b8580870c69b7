// Chapter 6: erase pixels of a face, and fill them in from the eigenfaces.

/** The singular values and vectors of the matrix with these columns, by Jacobi's rotations. */
function singularPairs(columns) {
  const A = columns.map((a) => Float64Array.from(columns, (b) => dot(a, b)));
  const V = A.map((row, i) => row.map((_, j) => i === j));
  const rotate = (u, v, c, s) => u.forEach((a, j) => ((u[j] = c * a - s * v[j]), (v[j] = s * a + c * v[j])));
  // Turning two rows of A = WᵀW until they are perpendicular, again and again, leaves σ²v in each.
  for (let sweep = 0, turned = true; turned && sweep < 30; sweep++) {
    turned = false;
    A.forEach((u, p) =>
      A.slice(0, p).forEach((v, q) => {
        const [uu, vv, uv] = [dot(u, u), dot(v, v), dot(u, v)];
        if (Math.abs(uv) <= 1e-9 * Math.sqrt(uu * vv) || Math.min(uu, vv) < 1e-28) return;
        const angle = Math.atan((2 * uv) / (vv - uu)) / 2;
        for (const rows of [A, V]) rotate(rows[p], rows[q], Math.cos(angle), Math.sin(angle));
        turned = true;
      }),
    );
  }
  return A.map((row, l) => ({ sigma: dot(row, row) ** 0.25, v: V[l] }));
}

function build(figure, { shape, faces, mean, components, patterns, penalty }) {
  const UNSEEN = 1e-6; // a singular value below this is rounding noise
  const k = figure.slider("Components k", { min: 1, max: components.length, value: 30 });
  const face = figure.select("Face", faces.map((_, i) => `Stranger ${i + 1}`));
  const fit = figure.select("Fit", ["Least squares", "Ridge"]);
  const [damaged, filled, original, miss] = ["Drag to erase", "Filled in", "Original", "Error"].map((label) =>
    figure.image(label, shape, { width: 138 }),
  );
  const gaps = damaged.paintable(3);
  const setGaps = (pattern) => gaps.forEach((_, j) => (gaps[j] = Boolean(pattern[j])));
  for (const [name, pattern] of Object.entries(patterns)) figure.button(name, () => setGaps(pattern));
  figure.button("Restore", () => setGaps([]));
  setGaps(patterns.Eyes);
  const [count, least, error, baseline] = [
    "Known pixels",
    "Smallest singular value",
    "RMS error in the gaps",
    "With the mean face",
  ].map((label) => figure.readout(label));

  const inView = (values) => values.filter((_, j) => !gaps[j]);
  function gapError(guess, x) {
    const misses = combine([-1], [guess], x).filter((_, j) => gaps[j]);
    return misses.length ? Math.sqrt(dot(misses, misses) / misses.length).toFixed(3) : "no gaps";
  }

  return () => {
    const x = faces[face.value];
    const columns = components.slice(0, k.value).map(inView);
    const target = inView(combine([-1], [mean], x));
    const overlaps = columns.map((column) => dot(column, target));
    const pairs = singularPairs(columns);
    const damping = fit.value ? penalty : 0;
    const amounts = pairs.map(({ sigma, v }) => (sigma < UNSEEN ? 0 : dot(v, overlaps) / (sigma ** 2 + damping)));
    const guess = combine(combine(amounts, pairs.map(({ v }) => v)), components, mean);
    const mended = x.map((value, j) => (gaps[j] ? guess[j] : value));

    damaged.draw(x, { range: [0, 1], mask: gaps });
    filled.draw(mended, { range: [0, 1] });
    original.draw(x, { range: [0, 1] });
    miss.draw(combine([-1], [mended], x), { signed: true, limit: 0.5 });
    const sigma = Math.min(...pairs.map((pair) => pair.sigma));
    count.set(target.length);
    least.set(sigma < UNSEEN ? "0 (a direction is hidden)" : sigma.toPrecision(3));
    error.set(gapError(guess, x));
    baseline.set(gapError(mean, x));
  };
}
