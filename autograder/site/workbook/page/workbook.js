// Turn an assignment's page into a workbook: join its cells, the stored work and Python.

import "figure-library/style.css";
import "./workbook.css";
import { Bar } from "./bar.js";
import { CodeView, TestView, TextView } from "./cells.js";
import { counted, make, number } from "./dom.js";
import { EarlierWork } from "./earlier.js";
import { Python, Stopped } from "./python.js";
import { Store } from "./store.js";
import { SCRATCH, Work } from "./work.js";

const address = (path) => new URL(path, location.href).href;

class Page {
  #views = new Map();
  #previewer;
  #reviewing;

  constructor(description) {
    this.described = JSON.parse(description);
    const { files, memoryMb } = this.described;
    this.files = Object.fromEntries(Object.entries(files).map(([name, path]) => [name, address(path)]));
    // The path tells two courses on one host apart.
    const store = new Store(`lowrank ${new URL(this.files.handout).pathname} `);
    this.work = new Work(this.described, store);
    this.python = new Python({ ...this.files, memoryMb, description });
    this.bar = new Bar(this);
    this.earlier = new EarlierWork(this);
    this.scratch = this.view(SCRATCH);
    this.#mount();
    this.python.onState = (state) => this.bar.showPython(state);
    store.onSave = (error) => this.bar.showSaving(error);
    store.onChange = () => this.show();
    store.test();
    addEventListener("beforeunload", (event) => store.isSaved || event.preventDefault());
    this.show();
  }

  view(cell) {
    if (!this.#views.has(cell.key)) {
      const test = this.work.tests.find(({ answer, isSpec }) => answer === cell.key && isSpec);
      const View = cell.role === "test" ? TestView : cell.cell_type === "code" ? CodeView : TextView;
      this.#views.set(cell.key, new View(cell, this, test));
    }
    return this.#views.get(cell.key);
  }

  /** Put a view where the builder marked each cell. The code of a plain test stays on the page. */
  #mount() {
    this.work.places.forEach((place, n) => {
      place.element = document.querySelector(`.tag_cell-${n}`);
      if (!place.element || place.role === "locked") return;
      const { element } = this.view(place);
      if (place.role === "test" && !place.isSpec) place.element.after(element);
      else place.element.replaceWith(element);
      place.element = element;
    });
    const shown = this.work.places.filter(({ element }) => element);
    const home = shown.find(({ role }) => role === "setup") ?? shown.at(-1);
    (home?.element ?? document.querySelector(".wb-intro")).after(make("div", {}, this.scratch.element));
    document.querySelector(".wb-intro p").append(make("a", { className: "wb-unseen", href: "#wb-bar" }, " Go to the score and the buttons"));
    document.querySelector(".wb-intro").append(this.earlier.element);
    document.querySelector("article.bd-article").append(this.bar.element);
    document.documentElement.classList.add("wb-ready");
  }

  /** Bring everything up to date with the work. */
  show() {
    const cells = this.work.cells();
    const keys = new Set([...cells, SCRATCH].map(({ key }) => key));
    for (const [key, view] of this.#views) {
      if (!keys.has(key) && this.#views.delete(key)) view.element.remove();
    }
    cells.forEach((cell, n) => {
      if (!cell.isOwn || this.#views.has(cell.key)) return;
      const above = cells[n - 1].element ?? this.#views.get(cells[n - 1].key)?.element;
      const below = cells.slice(n).find(({ element }) => element)?.element ?? this.bar.element;
      if (above) above.after(this.view(cell).element);
      else below.before(this.view(cell).element);
    });
    for (const view of [...this.#views.values(), this.earlier]) view.show();
    this.bar.showScore(this.work);
  }

  type(cell, text) {
    this.work.type(cell, text || cell.cell_type === "code" ? text : cell.released);
    if (cell.cell_type === "code") this.#reviewSoon();
    this.show();
  }

  /** The first review also starts Python, while the student is still typing. */
  #reviewSoon() {
    clearTimeout(this.#reviewing);
    this.#reviewing = setTimeout(async () => {
      let cells;
      const behind = await this.python.askQuietly(() => ({ review: (cells = this.work.snapshot()) }));
      if (behind) this.work.review(behind, cells);
      this.show();
    }, 400);
  }

  replace(cell) {
    this.work.replace(cell.key, undefined);
    this.show();
    this.bar.say("Your text is kept under “Earlier work”, at the top of the page.");
  }

  async check(tests) {
    tests.forEach((test) => this.view(test).wait("Checking…"));
    try {
      for (const test of tests) if (!(await this.#checkOne(test))) break;
    } finally {
      tests.forEach((test) => this.view(test).wait());
    }
  }

  /** Return whether to go on with the next. */
  async #checkOne(test) {
    const view = this.view(test);
    let cells;
    view.outputs.show([]);
    try {
      const result = await this.python.ask(() => ({ check: test.key, cells: (cells = this.work.snapshot()) }));
      this.work.record(test, result, cells);
      this.bar.clearProblem();
      view.outputs.show(result.outputs);
      return true;
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      if (cells) this.work.forget(test);
      view.outputs.say(error.message);
      if (error.endsAll) this.bar.say(error.message, true);
      return !error.endsAll;
    } finally {
      view.wait();
      this.show();
    }
  }

  /** The cells of the closing part run together, because each uses the variables of the last. */
  async run(cell) {
    const cells = cell.role === "closing" ? this.work.places.filter(({ role }) => role === "closing") : [cell];
    const waiting = new Map(cells.map((one) => [one.key, this.view(one).outputs]));
    waiting.forEach((outputs) => outputs.say("Running…"));
    const onOutputs = (key, outputs) => (waiting.get(key).show(outputs), waiting.delete(key));
    try {
      await this.python.ask(() => ({ run: cells.map(({ key }) => key), cells: this.work.snapshot() }), { onOutputs });
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      waiting.forEach((outputs) => outputs.say(error.message));
    }
  }

  download() {
    const download = this.described.file;
    const href = URL.createObjectURL(new Blob([JSON.stringify(this.work.toNotebook(), null, 1)], { type: "application/x-ipynb+json" }));
    make("a", { href, download }).click();
    const { earned, possible, unchecked } = this.work.score();
    const empty = this.work.places.filter((place) => place.role === "written" && !this.work.isEdited(place)).length;
    const partial = this.work.tests.filter((test) => test.mayHideMore).map((test) => test.name);
    const notes = [
      `Hand in ${download}. Its checked answers earn ${number(earned)} of ${number(possible)}.`,
      partial.length && `The grader may have further tests for ${partial.join(", ")}, so its score may be lower.`,
      unchecked && `It also holds ${counted(unchecked, "answer")} that you have not checked.`,
      empty && `You have left ${counted(empty, "written answer")} empty.`,
    ];
    this.bar.say(notes.filter(Boolean).join(" "));
  }

  async load(file) {
    this.bar.say(`Reading ${file.name}…`);
    try {
      // One byte over the limit is enough for Python to refuse it.
      const content = new Uint8Array(await file.slice(0, this.described.largestFile + 1).arrayBuffer());
      const found = await this.python.ask(() => ({}), { content });
      if (found.refused) return this.bar.say(`${file.name} was not loaded, because ${found.refused}. Your work is unchanged.`, true);
      const before = this.work.earlier().length;
      this.work.load(found);
      this.show();
      const replaced = this.work.earlier().length > before ? " What it replaced is kept under “Earlier work”, at the top of the page." : "";
      this.bar.say(`${file.name} is loaded.${replaced}`);
    } catch (error) {
      return this.bar.say(`${file.name} was not loaded. ${error.message}`, true);
    }
    await this.check(this.work.tests);
  }

  /** Resolves to the function that renders a written answer, or to nothing if it cannot be loaded. */
  previewer() {
    this.#previewer ??= new Promise((resolve) => {
      const onerror = () => resolve((this.#previewer = undefined));
      const script = make("script", { src: this.files.previewScript, onload: () => resolve(globalThis.workbookPreview), onerror });
      document.head.append(make("link", { rel: "stylesheet", href: this.files.previewStyle }), script);
    });
    return this.#previewer;
  }
}

new Page(document.getElementById("workbook").textContent);
