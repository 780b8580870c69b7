// The browser's storage for one assignment: one entry a cell, so that two tabs can share it.

export class Store {
  #prefix;
  #values = new Map(); // what this tab shows, as JSON
  #seen = new Map(); // what the storage held when this tab last looked
  #unsaved = new Set();

  /** Called with a key that another tab has changed. */
  onChange = () => {};
  /** Called with a key and the value that another tab stored unseen, before it is overwritten. */
  onClash = () => {};
  /** Called after each try to save, with the error if something is not saved. */
  onSave = () => {};

  constructor(prefix) {
    this.#prefix = prefix;
    this.#read();
    addEventListener("storage", () => this.#read());
    // A tab that was asleep has missed those events.
    addEventListener("pageshow", () => this.#read());
    document.addEventListener("visibilitychange", () => this.#read());
  }

  get isSaved() {
    return this.#unsaved.size === 0;
  }

  get(key) {
    return parsed(this.#values.get(key));
  }

  keys(kind) {
    return [...this.#values.keys()].filter((key) => key.startsWith(kind)).sort();
  }

  /** `undefined` removes the entry. */
  set(key, value) {
    const text = JSON.stringify(value);
    if (text === this.#values.get(key)) return;
    if (text === undefined) this.#values.delete(key);
    else this.#values.set(key, text);
    this.#unsaved.add(key);
    this.save();
  }

  save() {
    let failure;
    // An earlier version goes first: until it is stored, nothing may replace it.
    const isEarlier = (key) => key.startsWith("earlier:") && this.#values.has(key);
    for (const key of [...this.#unsaved].sort((a, b) => isEarlier(b) - isEarlier(a))) {
      try {
        this.#write(key);
      } catch (error) {
        failure = error;
        if (isEarlier(key)) break;
      }
    }
    this.onSave(failure);
  }

  /** Find out whether there is a store, and room in it, before the student types. */
  test() {
    try {
      localStorage.setItem("lowrank test", " ".repeat(2000));
      localStorage.removeItem("lowrank test");
      this.onSave();
    } catch (error) {
      this.onSave(error);
    }
  }

  #write(key) {
    const stored = localStorage.getItem(this.#prefix + key) ?? undefined;
    const text = this.#values.get(key);
    if (stored !== undefined && stored !== text && stored !== this.#seen.get(key)) {
      this.#seen.set(key, stored);
      this.onClash(key, parsed(stored));
    }
    if (text === undefined) localStorage.removeItem(this.#prefix + key);
    else localStorage.setItem(this.#prefix + key, text);
    this.#seen.set(key, text);
    this.#unsaved.delete(key);
  }

  #read() {
    let stored;
    try {
      const own = Object.entries(localStorage).filter(([name]) => name.startsWith(this.#prefix));
      stored = new Map(own.map(([name, text]) => [name.slice(this.#prefix.length), text]));
    } catch {
      return; // `test` tells the student.
    }
    const keys = [...new Set([...stored.keys(), ...this.#values.keys()])];
    const changed = keys.filter((key) => !this.#unsaved.has(key) && stored.get(key) !== this.#values.get(key));
    for (const key of changed) {
      this.#seen.set(key, stored.get(key));
      if (stored.has(key)) this.#values.set(key, stored.get(key));
      else this.#values.delete(key);
    }
    changed.forEach((key) => this.onChange(key));
  }
}

function parsed(text) {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}
