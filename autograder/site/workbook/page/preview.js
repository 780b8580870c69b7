// A written answer as Jupyter would show it. This file is large, so it loads when it is first needed.

import { tex } from "@mdit/plugin-tex";
import katex from "katex";
import "katex/dist/katex.css";
import MarkdownIt from "markdown-it";

const PICTURE = /^image\/(png|jpeg|gif|webp)$/;
// MathJax, which Jupyter uses, has these.
const MACROS = { "\\mbox": "\\text", "\\eqref": "(\\text{#1})", "\\label": "\\vphantom{\\text{#1}}" };
const render = (formula, displayMode) =>
  katex.renderToString(formula.replaceAll("{eqnarray", "{align"), { macros: { ...MACROS }, displayMode, throwOnError: false, strict: false, errorColor: "var(--wb-wrong)", maxSize: 20 });
const markdown = new MarkdownIt({ html: false }).use(tex, { render, allowInlineWithSpace: true });

// Only a picture that is in the notebook, because the page makes no outside request.
markdown.renderer.rules.image = (tokens, n, _, { pictures }) => {
  const { escapeHtml, lib } = markdown.utils;
  const name = lib.mdurl.decode(tokens[n].attrGet("src")).replace(/^attachment:/, "");
  const [type, data] = Object.entries(pictures[name] ?? {}).find(([kind]) => PICTURE.test(kind)) ?? [];
  const words = escapeHtml(tokens[n].content || "a picture");
  return type ? `<img alt="${words}" src="data:${type};base64,${escapeHtml(String(data))}">` : `[${words}]`;
};

// In Jupyter, $$…$$ within a line and a bare \begin{align} are displayed formulas too.
const DISPLAYED = /(`+)[^]*?\1|\$\$([^]+?)\$\$|\$(?:[^$\n]|\n(?!\n))*\$|(\\begin\{([a-z]+\*?)\}[^]*?\\end\{\4\})/g;
const setApart = (text) =>
  text.replace(DISPLAYED, (all, code, inside, bare) => (inside ?? bare ? `\n\n$$\n${(inside ?? bare).trim()}\n$$\n\n` : all));

globalThis.workbookPreview = (text, pictures) => markdown.render(setApart(text), { pictures });
