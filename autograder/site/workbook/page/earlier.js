// The list of texts that were replaced, each with a way back.

import { button, make } from "./dom.js";

export class EarlierWork {
  #summary = make("summary");
  #list = make("div");
  #shown;
  element = make("details", { className: "wb-earlier" }, this.#summary, this.#list);

  constructor(page) {
    this.page = page;
  }

  show() {
    const versions = this.page.work.earlier();
    const ids = versions.map(({ id }) => id).join();
    if (ids === this.#shown) return;
    this.#shown = ids;
    this.element.hidden = !versions.length;
    this.#summary.textContent = `Earlier work (${versions.length})`;
    this.#list.replaceChildren(...versions.map((version) => this.#item(version)));
  }

  #item(version) {
    const { work } = this.page;
    const title = `${version.name}, replaced on ${new Date(version.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`;
    const then = (action) => () => (action(), this.page.show(), this.#summary.focus());
    const buttons = [
      button("Put back", then(() => work.putBack(version)), { subject: title }),
      button("Delete", then(() => confirm("Delete this text? You cannot undo that.") && work.store.set(version.id, undefined)), { subject: title, className: "wb-quiet" }),
    ];
    return make("div", {}, make("p", { className: "wb-title" }, title), make("pre", {}, version.entry.source), make("div", { className: "wb-tools" }, ...buttons));
  }
}
