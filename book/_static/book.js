// The theme chooses light or dark only after the page is drawn, which then flashes and is styled twice.
if ((document.documentElement.dataset.mode ||= "auto") === "auto") {
  document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
}

// A formula, table or listing that is wider than the screen scrolls. Show that, and let the keyboard reach it.
addEventListener("DOMContentLoaded", () => {
  function mark(box) {
    const { scrollLeft: left, scrollWidth, clientWidth } = box;
    if (scrollWidth > clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    if (scrollWidth <= clientWidth + 2) return box.removeAttribute("data-hidden");
    box.dataset.hidden = `${left > 2 ? "left" : ""} ${left + clientWidth < scrollWidth - 2 ? "right" : ""}`;
  }

  const boxes = document.querySelectorAll("div.math > mjx-container, .pst-scrollable-table-container, .highlight pre");
  const observer = new ResizeObserver((changes) => changes.forEach(({ target }) => mark(target)));
  for (const box of boxes) {
    observer.observe(box);
    box.addEventListener("scroll", () => mark(box), { passive: true });
  }
});

// The theme marks a section in the contents when its heading passes. A link to a theorem passes none.
for (const event of ["DOMContentLoaded", "hashchange"]) {
  addEventListener(event, () => {
    const target = document.getElementById(location.hash.slice(1));
    const links = [...document.querySelectorAll("#pst-page-toc-nav a")];
    const current = links.findLast((link) => document.getElementById(link.hash.slice(1))?.contains(target));
    if (!current) return;
    for (const link of links) {
      link.classList.toggle("active", link === current);
      link.ariaCurrent = link === current ? "true" : null;
      link.parentElement.classList.toggle("active", link.parentElement.contains(current));
    }
  });
}
