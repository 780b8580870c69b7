// Runs inside the builder, after MathJax's components, with no browser. See formulas.py.

const { adaptors, core, handlers, input, mathjax, output } = MathJax._;
const adaptor = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(adaptor);

// These hide a mistake, load other files, or change what ordinary TeX means.
const UNWANTED = ["noerrors", "autoload", "require", "physics", "colorv2", "textmacros"];

/** Typeset formulas that are written as \(…\) or \[…\]. */
function typesetPage(sources) {
  const packages = input.tex.AllPackages.AllPackages.filter((name) => !UNWANTED.includes(name));
  const tex = new input.tex_ts.TeX({ packages, macros: { require: ["", 1] } });
  const chtml = new output.chtml_ts.CHTML({ fontURL: "fonts", font: new output.chtml.fonts.tex_ts.TeXFont({ fontURL: "fonts" }) });
  const page = mathjax.mathjax.document("", { InputJax: tex, OutputJax: chtml });
  const mathml = new core.MmlTree.SerializedMmlVisitor.SerializedMmlVisitor();

  // MathJax measures a character that its fonts lack beside this node.
  const place = adaptor.append(adaptor.body(page.document), adaptor.node("span"));

  function typesetOne(source) {
    const display = !source.startsWith("\\(");
    const item = new page.options.MathItem(source.replace(/^\\[([]|\\[)\]]$/g, ""), tex, display);
    item.start.node = place;
    item.setMetrics(16, 8, 640, 1e6, 1);
    item.compile(page);
    item.typeset(page);
    // Screen readers skip the drawing, and read the same formula as MathML.
    const spoken = mathml.visitTree(item.root).replace(/\n */g, "").replace(/ (xmlns|data-mjx-\w+)="[^"]*"/g, "");
    adaptor.setAttribute(adaptor.firstChild(item.typesetRoot), "aria-hidden", "true");
    // No style needs these attributes, and a chapter has thousands.
    const drawn = adaptor.outerHTML(item.typesetRoot).replace(/ (class="(MathJax|mjx-[ni])"|texclass="\w+")/g, "");
    const [, start, drawing, end] = drawn.match(/^(<[^>]*>)([^]*)(<\/mjx-container>)$/);
    const size = chtml.getBBox(item, page);
    return {
      html: start + framed(`${drawing}<mjx-assistive-mml>${spoken}</mjx-assistive-mml>`, size) + end,
      text: plainText(item.root).trim(),
      width: display ? rounded(size.w) : 0,
      fault: faultIn(item.root),
    };
  }

  const typeset = new Map();
  const formulas = sources.map((source) => {
    if (!typeset.has(source)) typeset.set(source, typesetOne(source));
    return typeset.get(source);
  });
  return { formulas, rules: adaptor.textContent(chtml.styleSheet(page)).split(/(?<=\})\s+/) };
}

const rounded = (length) => Number(length.toFixed(2));

/** Give a formula's width, height and depth in em, so that book.css can keep its place before it is laid out. */
function framed(html, { w, h, d, pwidth }) {
  // The size is not known if a \tag fills the line, or if a character is not in MathJax's fonts.
  if (pwidth || html.includes("<mjx-utext")) return html;
  return `<mjx-frame style="--w:${rounded(w)};--h:${rounded(h)};--d:${rounded(d)}">${html}</mjx-frame>`;
}

function faultIn(root) {
  let fault = null;
  root.walkTree((node) => {
    if (node.kind === "merror") fault ??= node.attributes.get("data-mjx-error");
    if (node.kind === "mtext" && /^\\\w/.test(node.getText())) fault ??= `Unknown command ${node.getText()}`;
  });
  return fault;
}

const pairs = (from, to) => Object.fromEntries([...from].map((letter, i) => [letter, [...to][i]]));
const LOWERED = pairs("0123456789+−ijklmnprstx", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₗₘₙₚᵣₛₜₓ");
const RAISED = pairs("0123456789+−()⊤′knt", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀ′ᵏⁿᵗ");

/** A formula on one line of ordinary characters, such as σ₁² or WᵀW = I. */
function plainText(node) {
  if (node.isToken) {
    const text = node.getText().replace(/[\u2061-\u2064]/g, " ");
    return /^[=≈≤≥<>∈×≠]$/.test(text) ? ` ${text} ` : text;
  }
  const parts = node.childNodes.map((child) => (child ? plainText(child) : ""));
  const [base, first, second] = parts;
  const grouped = (text) => (text.length > 2 ? `(${text})` : text);
  const script = (text, small) => {
    const letters = [...text.replaceAll(" ", "")];
    return letters.every((letter) => small[letter]) ? letters.map((letter) => small[letter]).join("") : text;
  };
  switch (node.kind) {
    case "msub": return base + script(first, LOWERED);
    case "msup": return base + script(first, RAISED);
    case "msubsup": return base + script(first, LOWERED) + script(second, RAISED);
    case "mover": return base + ({ "^": "\u0302", "~": "\u0303", "¯": "\u0304" }[first] ?? "");
    case "mfrac": return `${grouped(base)}/${grouped(first)}`;
    case "msqrt": return `√${grouped(base)}`;
    default: return parts.join(node.kind === "mtr" || node.kind === "mtable" ? " " : "");
  }
}
