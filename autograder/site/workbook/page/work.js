// The student's work: the released cells with their edits, the cells that they added, and the verdicts.
//
// The store has, by a cell's key: "cell:" its text, "pictures:" its attachments, and "result:" a
// test's verdict. "earlier:" holds each text that was replaced by anything but typing.

export const SCRATCH = { key: "the scratch cell", name: "the scratch cell", role: "scratch", cell_type: "code", released: "" };

const newKey = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

const codeOf = (cells) => cells.filter(({ cell_type, role }) => cell_type === "code" && role !== "scratch").map(({ source }) => source).join("\n");

export class Work {
  constructor(described, store) {
    Object.assign(this, { store, notebook: described.notebook });
    this.places = described.places.map((place, n) => {
      const cell = described.notebook.cells[n];
      return { ...place, cell, cell_type: cell.cell_type, released: cell.source };
    });
    this.tests = this.places.filter(({ role }) => role === "test");
    store.onClash = (key, entry) => key.startsWith("cell:") && this.#keepEarlier(key.slice(5), entry);
  }

  /** All cells in order. A stored one that has no place, as after a revision, is the student's own. */
  cells() {
    const known = new Set([...this.places, SCRATCH].map(({ key }) => key));
    const own = this.store.keys("cell:").map((key) => key.slice(5)).filter((key) => !known.has(key)).map((key, n) => {
      const { cell_type, after } = this.store.get(`cell:${key}`) ?? {};
      const isCode = cell_type === "code";
      return { key, after, name: `your cell ${n + 1}`, isOwn: true, role: isCode ? "code" : "written", cell_type: isCode ? "code" : "markdown", released: "" };
    });
    const placed = this.places.flatMap((place) => [place, ...own.filter(({ after }) => after === place.key)]);
    return [...placed, ...own.filter((cell) => !placed.includes(cell))];
  }

  source(cell) {
    const source = this.store.get(`cell:${cell.key}`)?.source;
    return typeof source === "string" && cell.isEditable !== false ? source : cell.released;
  }

  pictures(cell) {
    return this.store.get(`pictures:${cell.key}`) ?? cell.cell?.attachments ?? {};
  }

  isEdited(cell) {
    return this.source(cell).trim() !== cell.released.trim();
  }

  /** Has the assignment changed this cell since the student began on it? */
  isRevised(cell) {
    return (this.store.get(`cell:${cell.key}`)?.released ?? cell.released) !== cell.released;
  }

  type(cell, source) {
    const { cell_type, after, released } = cell;
    const entry = { cell_type, after, released, ...this.store.get(`cell:${cell.key}`), source };
    this.store.set(`cell:${cell.key}`, source === released && !cell.isOwn ? undefined : entry);
  }

  /** Put `entry` in place of a cell, or nothing, and keep what was there. */
  replace(key, entry) {
    const { attachments = {}, ...text } = entry ?? {};
    const before = this.store.get(`cell:${key}`);
    if (before?.source !== text.source) this.#keepEarlier(key, before);
    this.store.set(`cell:${key}`, entry && text);
    this.store.set(`pictures:${key}`, Object.keys(attachments).length ? attachments : undefined);
  }

  /** Make the page hold what was found in a notebook. */
  load({ placed, own, scratch }) {
    const left = new Set(this.cells().filter(({ isOwn }) => isOwn));
    const stem = newKey();
    own.forEach((entry, n) => {
      const same = [...left].find((cell) => this.source(cell) === entry.source);
      if (left.delete(same)) this.store.set(`cell:${same.key}`, undefined);
      this.replace(`${stem}-${String(n).padStart(3, "0")}`, entry);
    });
    for (const { key } of [...this.places, ...left]) this.replace(key, placed[key]);
    if (scratch) this.replace(SCRATCH.key, { source: scratch, cell_type: "code" });
  }

  earlier() {
    const found = this.store.keys("earlier:").reverse().map((id) => ({ id, ...this.store.get(id) }));
    return found.filter(({ entry }) => entry);
  }

  putBack({ id, key, entry }) {
    this.replace(key, entry);
    this.store.set(id, undefined);
  }

  #keepEarlier(key, entry) {
    const isKept = this.earlier().some((one) => one.key === key && one.entry.source === entry?.source);
    if (isKept || !entry?.source?.trim()) return;
    const name = [...this.places, SCRATCH].find((cell) => cell.key === key)?.name ?? "A cell of your own";
    const attachments = this.store.get(`pictures:${key}`);
    this.store.set(`earlier:${newKey()}`, { key, name, time: Date.now(), entry: { ...entry, attachments } });
  }

  /** The cells as Python takes them. */
  snapshot() {
    return [...this.cells(), SCRATCH].map((cell) => {
      const { key, name, role, cell_type } = cell;
      return { key, name, role, cell_type, id: key, metadata: cell.cell?.metadata ?? {}, source: this.source(cell) };
    });
  }

  /** An edit can give a verdict a new cell to depend on, as `sum = 3` does. Only Python can tell. */
  review(behind, snapshot) {
    for (const { key } of this.tests) {
      const { basis, status } = this.store.get(`result:${key}`) ?? {};
      if (basis && behind[key].some((one) => !(one in basis))) this.store.set(`result:${key}`, { status, isStale: true });
    }
    this.store.set("reviewed", codeOf(snapshot));
  }

  get isReviewed() {
    return this.store.get("reviewed") === codeOf(this.snapshot());
  }

  /** Keep a verdict with the code that it is about. */
  record(test, { behind, status, points, report }, snapshot) {
    this.review(behind, snapshot);
    const used = snapshot.filter(({ key }) => key === test.answer || behind[test.key].includes(key));
    const basis = Object.fromEntries(used.map(({ key, source }) => [key, source]));
    this.store.set(`result:${test.key}`, { status, points, report, basis, version: test.version });
  }

  forget(test) {
    this.store.set(`result:${test.key}`, undefined);
  }

  /** The test's last result, if any. It `isStale` once its code or its check has changed. */
  result(test) {
    const result = this.store.get(`result:${test.key}`);
    if (!result?.basis) return result;
    const cells = new Map(this.cells().map((cell) => [cell.key, cell]));
    const isSame = ([key, source]) => cells.has(key) && this.source(cells.get(key)) === source;
    return { ...result, isStale: result.version !== test.version || !Object.entries(result.basis).every(isSame) };
  }

  /** `unchecked` counts the tests whose answer has been written, but not checked as it is now. */
  score() {
    let [earned, possible, unchecked] = [0, 0, 0];
    for (const test of this.tests) {
      const [result, answer] = [this.result(test), this.places.find(({ key }) => key === test.answer)];
      possible += test.points;
      if (result && !result.isStale) earned += result.points;
      else if ((result && result.status !== "not attempted") || (answer && this.isEdited(answer))) unchecked += 1;
    }
    return { earned, possible, unchecked };
  }

  /** The notebook to hand in. The scratch cell goes where no grader runs it. */
  toNotebook() {
    const cells = this.cells().map((cell, n) => {
      const { cell_type } = cell;
      const [source, attachments] = [this.source(cell), this.pictures(cell)];
      // The grader holds work that passed when it was saved and fails there, so save no doubtful pass.
      const result = cell.role === "test" && this.isReviewed && this.result(cell);
      const outputs = result && !result.isStale ? [{ output_type: "stream", name: "stdout", text: `${result.report}\n` }] : [];
      const rest = cell_type === "code" ? { execution_count: null, outputs } : Object.keys(attachments).length ? { attachments } : {};
      return { cell_type, id: cell.cell?.id ?? `own-${n}`, metadata: cell.cell?.metadata ?? {}, source, ...rest };
    });
    const scratch = this.source(SCRATCH);
    return { ...this.notebook, metadata: { ...this.notebook.metadata, ...(scratch && { workbook: { scratch } }) }, cells };
  }
}
