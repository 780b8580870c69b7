// How each kind of cell looks on the page. A view has an `element`, and `show()` brings it up to date.

import { button, counted, make, number } from "./dom.js";
import { Editor } from "./editor.js";
import { drawFigure } from "./figures.js";

const NO_ANSWER = "YOUR ANSWER HERE"; // nbgrader's stub

function outputElement({ output_type: kind, text, data, traceback, figure }) {
  if (figure) return drawFigure(figure);
  if (kind === "advice") return make("p", { className: "wb-advice" }, text);
  const shown = traceback?.join("\n") ?? text ?? data["text/plain"] ?? "";
  return make("pre", { className: traceback ? "wb-error" : "", tabIndex: shown.split("\n").length > 20 ? 0 : -1 }, shown.trimEnd());
}

/** The bar's Stop is many presses of Tab away, so the cell that has the focus has its own. */
function cancelButton(page, starter) {
  return button("Cancel", () => (starter.focus(), page.python.stop()), { className: "wb-cancel" });
}

/** Where a cell's outputs go. */
class Outputs {
  element = make("div", { className: "wb-outputs", ariaLive: "polite" });

  show(outputs) {
    this.element.replaceChildren(...outputs.map(outputElement));
  }

  say(text) {
    this.show([{ output_type: "advice", text }]);
  }
}

class EditedView {
  constructor(cell, page, { label, onRun, hint }) {
    Object.assign(this, { cell, page });
    const isCode = cell.cell_type === "code";
    const frame = make("div", { className: `wb-editor ${isCode ? "wb-code" : "wb-text"}` });
    const reset = () => {
      const next = cell.isOwn ? Object.assign(this.element.previousElementSibling, { tabIndex: -1 }) : this.editor;
      page.replace(cell);
      next.focus();
    };
    this.reset = button(cell.isOwn ? "Remove" : "Start again", reset, { subject: cell.name, className: "wb-quiet" });
    this.revised = make("p", { className: "wb-advice" }, "The course has changed this cell since you began. “Start again” shows the new one, and keeps yours under “Earlier work”.");
    this.tools = make("div", { className: "wb-tools" }, this.reset);
    const title = (cell.isOwn || cell.role === "scratch") && make("p", { className: "wb-title" }, cell.isOwn ? "A cell of your own. It is handed in with the rest." : "Scratch cell. Try your functions here. It is not graded.");
    const keys = isCode && make("span", { className: "wb-keys", ariaHidden: "true" }, "Shift+Enter runs · Esc, then Tab, leaves");
    this.element = make("div", { className: "wb-cell" }, title, this.revised, frame, this.tools);
    if (keys) this.reset.before(keys);
    this.editor = new Editor(frame, { label, text: this.text, isCode, hint, onRun, onType: (text) => page.type(cell, text) });
  }

  get text() {
    return this.page.work.source(this.cell);
  }

  show() {
    this.editor.text = this.text;
    this.reset.hidden = !this.cell.isOwn && !this.page.work.isEdited(this.cell);
    this.revised.hidden = !this.page.work.isRevised(this.cell);
  }
}

/** Code that has a `test` is run by checking it. */
export class CodeView extends EditedView {
  outputs = new Outputs();

  constructor(cell, page, test) {
    const onRun = () => (test ? page.check([test]) : page.run(cell));
    super(cell, page, { label: cell.name, onRun });
    const isClosing = cell.role === "closing";
    const run = button(isClosing ? "Run the closing part" : "Run", onRun, { subject: !isClosing && cell.name });
    this.tools.prepend(...(test ? page.view(test).buttons : [run, cancelButton(page, run)]));
    this.element.append(this.outputs.element);
  }
}

export class TextView extends EditedView {
  #preview = make("div", { className: "wb-preview" });
  #shown;

  constructor(cell, page) {
    const hint = "Type your answer. Put formulas between dollar signs, as in $x_1^2$.";
    super(cell, page, { label: cell.isOwn ? cell.name : `Written answer: ${cell.name}`, hint });
    this.tools.before(this.#preview);
  }

  get text() {
    return super.text === NO_ANSWER ? "" : super.text;
  }

  async show() {
    super.show();
    this.#preview.hidden = !this.text.trim();
    if (this.#preview.hidden || this.#shown === this.text) return;
    const preview = await this.page.previewer();
    if (preview && this.#shown !== this.text) this.#preview.innerHTML = preview((this.#shown = this.text), this.page.work.pictures(this.cell));
  }
}

export class TestView {
  outputs = new Outputs();
  #state = make("strong");
  #report = make("pre");
  #verdict = make("div", { className: "wb-verdict", role: "status" }, this.#state, this.#report);
  #pending = "";

  constructor(cell, page) {
    Object.assign(this, { cell, page });
    this.button = button(`Check ${cell.name}`, () => page.check([cell]), { className: "wb-main" });
    this.buttons = [this.button, cancelButton(page, this.button)];
    this.element = make("div", { className: "wb-cell wb-test" }, make("div", { className: "wb-tools" }, ...this.buttons), this.outputs.element, this.#verdict);
  }

  /** Say this in place of the verdict, until it is called with nothing. */
  wait(text = "") {
    this.#pending = text;
    this.show();
  }

  show() {
    const result = this.page.work.result(this.cell);
    const [kind, state] = this.#pending ? ["pending", this.#pending]
      : !result ? ["none", ""]
      : result.isStale ? ["stale", "Something has changed since the last check. Check again."]
      : [result.status, `${number(result.points)} of ${counted(this.cell.points, "point")}`];
    const report = this.#pending ? "" : (result?.report ?? "");
    this.#verdict.dataset.state = kind;
    // A screen reader would repeat a text that is set again.
    if (this.#state.textContent !== state) this.#state.textContent = state;
    if (this.#report.textContent !== report) this.#report.textContent = report;
  }
}
