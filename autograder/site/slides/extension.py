"""Have Sphinx read the decks, for their references and formulas, and write each in deck.html."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from autograder.site.slides.source import FOLDER


def is_deck(docname: str) -> bool:
    return docname.startswith(f"{FOLDER}/")


def _admit_decks(app: Sphinx, config: Config) -> None:
    """Jupyter Book excludes every file that the table of contents does not list."""
    config.exclude_patterns = [name for name in config.exclude_patterns if not is_deck(name)]
    config.templates_path = [*config.templates_path, str(Path(__file__).parent)]


def _hold_labels(app: Sphinx, doctree: nodes.document) -> None:
    """Sphinx counts every formula with an id, so a `(label)=` would change the later numbers."""
    for formula in doctree.findall(nodes.math_block):
        if not formula.get("label"):
            formula["held_ids"], formula["ids"] = formula["ids"], []


def _return_labels(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for formula in doctree.findall(nodes.math_block):
        formula["ids"] += formula.get("held_ids", [])


def _use_template(app: Sphinx, name: str, _: str, context: dict[str, Any], __: Any) -> str | None:
    if not is_deck(name):
        return None
    context["chapter_title"] = app.env.titles[name.removeprefix(f"{FOLDER}/")].astext()
    return "deck.html"


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", _admit_decks, priority=950)
    app.connect("doctree-read", _hold_labels)
    app.connect("doctree-resolved", _return_labels)
    app.connect("html-page-context", _use_template, priority=950)
    return {"parallel_read_safe": True}
