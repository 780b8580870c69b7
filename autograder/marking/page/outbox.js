"use strict";
// Each mark is written to the browser's storage first. It leaves only when the server has it.

const settings = JSON.parse(document.getElementById("settings").textContent);

const outbox = {
  prefix: `lowrank-marks/${settings.store}|`,
  marks: new Map(),
  canStore: true,

  keyOf(mark) {
    return this.prefix + [mark.assignment, mark.question, mark.answer, mark.sitting].join("|");
  },

  // Take in what this page, or another tab of it, has stored.
  load() {
    this.attempt(() => {
      for (const key of Object.keys(localStorage).filter((name) => name.startsWith(this.prefix))) {
        const stored = JSON.parse(localStorage.getItem(key));
        if (!this.marks.has(key) || hasSeen(stored, this.marks.get(key))) this.marks.set(key, stored);
      }
    });
  },

  put(mark) {
    this.marks.set(this.keyOf(mark), mark);
    this.attempt(() => localStorage.setItem(this.keyOf(mark), JSON.stringify(mark)));
  },

  // A later edit of the same answer stays.
  remove(sent) {
    const key = this.keyOf(sent);
    if (this.marks.has(key) && hasSeen(sent, this.marks.get(key))) this.marks.delete(key);
    this.attempt(() => {
      const stored = JSON.parse(localStorage.getItem(key));
      if (stored && hasSeen(sent, stored)) localStorage.removeItem(key);
    });
  },

  all() {
    return [...this.marks.values()].sort((a, b) => a.at.localeCompare(b.at));
  },

  // The newest mark that waits here for the same text as `mark`, and that `mark` does not know.
  newestLike(mark) {
    const fields = ["assignment", "question", "answer", "text"];
    const alike = [...this.marks.values()].filter((own) => fields.every((f) => own[f] === mark[f]) && !hasSeen(mark, own));
    return alike.find((own) => alike.every((other) => hasSeen(own, other))) ?? alike.at(-1);
  },

  attempt(action) {
    try {
      action();
    } catch {
      this.canStore = false;
    }
  },
};

function hasSeen(mark, other) {
  return (mark.seen[other.sitting] ?? -1) >= other.seen[other.sitting];
}
