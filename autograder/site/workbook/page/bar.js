// The bar at the foot of the window: the score, what Python is doing, and the buttons for the whole page.

import { button, counted, make, number } from "./dom.js";

const STATES = { idle: "", starting: "Starting Python… The first time, this loads about 11 MB.", running: "Python is running…" };

export class Bar {
  #score = make("strong");
  #unchecked = make("span");
  #python = make("span");
  #saved = make("span");
  #marks = make("nav", { className: "wb-marks", ariaLabel: "The exercises" });
  #alert = make("p", { className: "wb-alert", role: "alert" });
  #message = make("span");
  #dock = make("div", { className: "wb-dock" });

  constructor(page) {
    const file = make("input", { type: "file", hidden: true, ariaLabel: "The notebook to load" });
    file.onchange = () => (file.files[0] && page.load(file.files[0]), (file.value = ""));
    this.stop = button("Stop", () => page.python.stop(), { subject: "Python" });
    this.checkAll = button("Check all", () => page.check(page.work.tests));
    this.scratch = button("Scratch cell", () => this.#toggleScratch(page.scratch));
    this.scratch.ariaPressed = false;
    this.close = button("Close", () => (this.say(""), this.checkAll.focus()), { subject: "this message", className: "wb-quiet" });
    const buttons = [this.stop, this.checkAll, this.scratch, button("Load notebook", () => file.click()), button("Download notebook", () => page.download(), { className: "wb-main" })];
    const score = make("span", { className: "wb-score", role: "status" }, this.#score, this.#unchecked);
    const state = make("div", { className: "wb-state" }, score, this.#marks, this.#saved, this.#python);
    this.#marks.append(...page.work.tests.map((test, n) => {
      const onclick = () => page.view(test).button.focus();
      return make("button", { type: "button", onclick }, String(n + 1), make("span", { className: "wb-unseen" }));
    }));
    const message = make("p", { className: "wb-message" }, make("span", { role: "status" }, this.#message), this.close);
    const row = make("div", { className: "wb-row" }, state, make("div", { className: "wb-tools" }, ...buttons, file));
    this.element = make("section", { id: "wb-bar", tabIndex: -1, className: "wb-bar", ariaLabel: "Your score and your notebook" }, this.#dock, this.#alert, message, row);
    // So that nothing which gets the focus is scrolled to behind the bar.
    new ResizeObserver(() => (document.documentElement.style.scrollPaddingBottom = `${this.element.offsetHeight + 16}px`)).observe(this.element);
    this.showPython("idle");
    this.say("");
  }

  showScore(work) {
    const { earned, possible, unchecked } = work.score();
    work.tests.forEach((test, n) => {
      const [result, mark] = [work.result(test), this.#marks.children[n]];
      mark.dataset.state = result && !result.isStale ? result.status : "not checked";
      mark.title = `${test.name}: ${mark.dataset.state}`;
      setText(mark.lastChild, `, ${mark.dataset.state}`);
    });
    const title = work.tests.some((test) => test.mayHideMore) ? "Score on the visible tests" : "Score";
    setText(this.#score, `${title}: ${number(earned)} of ${counted(possible, "automatic point")}`);
    setText(this.#unchecked, unchecked ? ` (${unchecked} to check)` : "");
  }

  showPython(state) {
    this.#python.textContent = STATES[state];
    this.stop.ariaDisabled = state === "idle";
    document.documentElement.dataset.python = state;
  }

  showSaving(error) {
    const cause = error?.name === "QuotaExceededError" ? "This browser's storage is full" : "This browser does not let the page store anything";
    setText(this.#alert, error ? `Your work cannot be saved. ${cause}. Press “Download notebook” before you close or reload the page.` : "");
    setText(this.#saved, error ? "Not saved" : "Saved in this browser");
  }

  say(text, isProblem = false) {
    this.#message.textContent = text;
    this.#message.className = isProblem ? "wb-problem" : "";
    this.close.hidden = !text;
  }

  clearProblem() {
    if (this.#message.className) this.say("");
  }

  /** Keep the scratch cell in view, or put it back. */
  #toggleScratch({ element, editor }) {
    const docks = element.parentElement !== this.#dock;
    if (docks) this.home = element.parentElement;
    (docks ? this.#dock : this.home).append(element);
    this.scratch.ariaPressed = docks;
    if (docks) editor.focus();
  }
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
