"""Finish the pages that Sphinx wrote: formulas, decks, dark figures, hover cards and search."""

from pathlib import Path

from selectolax.lexbor import LexborHTMLParser
from sphinx.application import Sphinx
from sphinx.util import logging

from autograder.site.finish import dark_figures, formulas, hover_cards, search
from autograder.site.slides.assemble import write_decks
from autograder.site.slides.extension import is_deck

log = logging.getLogger(__name__)


def finish_pages(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    site, cache = Path(app.outdir), Path(app.srcdir).with_name("formulas")
    pages = {
        name: LexborHTMLParser((site / f"{name}.html").read_bytes())
        for name in sorted(app.env.found_docs)
    }
    # First, because the decks, the cards and the search copy the formulas.
    for name, fault in formulas.typeset(pages, site, cache):
        log.warning("%s", fault, location=name)
    decks = {name: pages.pop(name) for name in list(pages) if is_deck(name)}
    for name, fault in write_decks(decks, pages, site):
        log.warning("%s", fault, location=name)
    search.write_index(pages, site)
    hover_cards.add_cards(pages)
    for name, page in pages.items():
        dark_figures.add_dark_versions(page, (site / name).parent)
        (site / f"{name}.html").write_text(page.html or "", "utf-8")
    # The theme always loads this 1.5 MB script, though its style sheet draws the same icons.
    (site / "_static/scripts/fontawesome.js").write_text("", "utf-8")
