// CodeMirror, for Python or for a written answer.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const FOR_CODE = [
  python(),
  lineNumbers(),
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  syntaxHighlighting(classHighlighter),
  highlightSpecialChars(),
  // Code from a web page or a PDF has spaces that Python refuses, and that nobody can see.
  EditorView.clipboardInputFilter.of((text) => text.replace(/^\t+/gm, (tabs) => "    ".repeat(tabs.length)).replaceAll("\u00a0", " ")),
];
const FOR_TEXT = [EditorView.lineWrapping, EditorView.contentAttributes.of({ spellcheck: "true", autocapitalize: "sentences" })];

export class Editor {
  #view;
  #extensions;
  #isWorkedIn = false;

  constructor(parent, { label, text, isCode, hint, onType, onRun }) {
    const run = () => (onRun?.(), Boolean(onRun));
    // Tab indents only once the student works in the editor, and not after Escape. Otherwise it moves on.
    const indenting = (command) => (view) => isCode && this.#isWorkedIn && command(view);
    this.#extensions = [
      keymap.of([{ key: "Tab", run: indenting(indentMore), shift: indenting(indentLess) }]),
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      isCode ? FOR_CODE : FOR_TEXT,
      history(),
      hint ? placeholder(hint) : [],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0", ...(isCode && { "aria-describedby": "wb-keys" }) }),
      // Keep the line that is being typed clear of the page's two bars.
      EditorView.scrollMargins.of(() => ({ top: 60, bottom: parent.closest(".wb-bar") ? 0 : document.querySelector(".wb-bar")?.offsetHeight })),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onType(this.text)),
    ];
    this.#view = new EditorView({ parent, doc: text, extensions: this.#extensions });
    const { dom } = this.#view;
    dom.addEventListener("pointerdown", () => (this.#isWorkedIn = true));
    dom.addEventListener("focusout", () => (this.#isWorkedIn = false));
    dom.addEventListener("keydown", (event) => {
      if (!["Tab", "Shift"].includes(event.key)) this.#isWorkedIn = event.key !== "Escape";
      event.stopPropagation(); // The site turns the page on an arrow key, and searches on "/".
    });
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** This ends the history too, or undo could erase what another tab has written. */
  set text(doc) {
    if (doc !== this.text) this.#view.setState(EditorState.create({ doc, extensions: this.#extensions }));
  }

  focus() {
    this.#view.focus();
  }
}
