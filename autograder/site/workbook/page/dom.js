/** A new element. Strings among its children become text, never markup. */
export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

/** A button that a screen reader calls "`label` `subject`". */
export function button(label, action, { subject, className = "" } = {}) {
  // The second click of a double click could land on a button that has just moved here.
  const onclick = (event) => void (event.detail > 1 || action());
  const unseen = subject && make("span", { className: "wb-unseen" }, ` ${subject}`);
  return make("button", { type: "button", className: `wb-button ${className}`, onclick }, label, unseen);
}

export const number = (value) => String(Number(value.toFixed(2)));
export const counted = (count, thing) => `${number(count)} ${thing}${count === 1 ? "" : "s"}`;
