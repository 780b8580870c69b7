"""The Sphinx extension that fits the theme and sphinx-proof to this book."""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from autograder.site import downloads, page_size, stage

PUNCTUATION = re.compile(r"[.,;:?!)]+")


def _stage_checkout(app: Sphinx, config: Config) -> None:
    """Let a plain `jupyter-book build .` work too, by pointing it at a staged copy."""
    if (app.srcdir / "book").is_dir():
        work = app.doctreedir.parent
        stage.stage_book(app.srcdir, work)
        app.srcdir = app.confdir = work / "stage"
        config.html_static_path = ["_static"]
        app.add_css_file("book.css", priority=800)
        app.add_js_file("book.js")


def _tidy_proofs(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """sphinx-proof gives every proof the same id, and every statement's body another."""
    for node in list(doctree.findall(nodes.Element)):
        if node["ids"] == ["proof"]:
            node["ids"], node["classes"] = [], ["proof-body"]
            opening = next(node.findall(nodes.Text))
            rest = nodes.Text(opening.removeprefix("Proof."))
            opening.parent.replace(opening, [nodes.strong("", "Proof."), rest])
        elif node["ids"] == ["proof-content"]:
            node["ids"] = [f"{node.parent['label']}-content"]


def _tie_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Stop a browser from starting a line with the full stop that follows a formula."""
    for formula in list(doctree.findall(nodes.math)):
        line = formula.parent
        place = line.index(formula)
        after = line[place + 1] if place + 1 < len(line) else None
        if isinstance(after, nodes.Text) and (mark := PUNCTUATION.match(after)):
            tied = nodes.inline("", "", formula, nodes.Text(mark[0]), classes=["book-unbroken"])
            line[place : place + 2] = [tied, nodes.Text(after[mark.end() :])]


def _fix_markup(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Fix two things that docutils writes and screen readers misread."""
    if body := context.get("body"):
        body = body.replace('role="doc-biblioentry"', 'role="listitem"')
        context["body"] = re.sub(r"<th [^>]*><p></p></th>", "<td></td>", body)


def setup(app: Sphinx) -> dict[str, Any]:
    # Jupyter Book always sets this, for an extension that _config.yml leaves out.
    app.add_config_value("comments_config", {}, "")
    app.connect("config-inited", _stage_checkout, priority=100)
    for step in (_tidy_proofs, _tie_punctuation, downloads.offer_download):
        app.connect("doctree-resolved", step)
    app.connect("html-page-context", _fix_markup)
    app.connect("build-finished", downloads.write_downloads)
    app.connect("build-finished", page_size.write_scripts)
    return {"parallel_read_safe": True}
