// CodeMirror, for Python or for a written answer.

import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const notTyped = Annotation.define();

const FOR_CODE = [
  python(),
  lineNumbers(),
  indentUnit.of("    "),
  indentOnInput(),
  bracketMatching(),
  syntaxHighlighting(classHighlighter),
  keymap.of([{ key: "Tab", run: indentMore, shift: indentLess }]),
];
const FOR_TEXT = EditorView.contentAttributes.of({ spellcheck: "true", autocapitalize: "sentences" });

export class Editor {
  #view;

  constructor(parent, { label, text, isCode, hint, onType, onRun }) {
    const run = () => (onRun?.(), Boolean(onRun));
    const extensions = [
      keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
      isCode ? FOR_CODE : FOR_TEXT,
      history(),
      hint ? placeholder(hint) : [],
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, ...(isCode && { "aria-describedby": "wb-keys" }) }),
      // Keep the line that is being typed clear of the page's two bars.
      EditorView.scrollMargins.of(() => ({ top: 60, bottom: parent.closest(".wb-bar") ? 0 : document.querySelector(".wb-bar")?.offsetHeight })),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions.some((one) => one.annotation(notTyped))) onType(this.text);
      }),
    ];
    this.#view = new EditorView({ parent, doc: text, extensions });
    // The site turns the page on an arrow key, and searches on "/".
    this.#view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  set text(insert) {
    if (insert === this.text) return;
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert }, annotations: notTyped.of(true) });
  }

  focus() {
    this.#view.focus();
  }
}
