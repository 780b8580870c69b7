"""Finish the pages that Sphinx wrote: formulas, decks, dark figures, hover cards and search.

Sphinx may have written only a few. So each page is kept as a draft, with its formulas typeset, and
is finished again from that draft when something changes that it copies from another page.
"""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from selectolax.lexbor import LexborHTMLParser
from sphinx.application import Sphinx
from sphinx.util import logging

from autograder.course.files import write_whole
from autograder.site.finish import dark_figures, formulas, hover_cards, search
from autograder.site.slides.assemble import write_decks
from autograder.site.slides.extension import is_deck
from autograder.site.slides.source import FOLDER as SLIDES

NO_INDEX = "no_index"  # a tag of Sphinx: whoever sets it calls `write_search_index` later
Pages = dict[str, LexborHTMLParser]
log = logging.getLogger(__name__)


class Extract(TypedDict):
    """What the rest of the site needs to know of a page."""

    cards: dict[str, str]
    links: list[str]
    records: list[str]  # for the search


def finish_pages(written: set[str], app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    site, cache = Path(app.outdir), Path(app.srcdir).with_name("formulas")
    names = sorted(app.env.found_docs)
    pages = _parsed(site, written.intersection(names))
    written.clear()
    # First, because the decks, the cards and the search copy the formulas.
    for name, fault in formulas.typeset(pages, site, cache, names):
        log.warning("%s", fault, location=name)
    old_cards = _cards(_extracts(site, pages))
    _keep(pages, site)
    extracts = _extracts(site, names)
    cards = _cards(extracts)
    changed = {address for address, card in old_cards.items() if cards.get(address) != card}
    pages |= _parsed(_drafts(site), _affected(pages, changed, extracts, names) - pages.keys())

    decks = {name: pages.pop(name) for name in sorted(pages) if is_deck(name)}
    for name, fault in write_decks(decks, pages, site):
        log.warning("%s", fault, location=name)
    for name, page in pages.items():  # A step that needs only its own page belongs here.
        hover_cards.add_cards(name, page, cards)
        dark_figures.add_dark_versions(page, (site / name).parent)
        (site / f"{name}.html").write_text(page.html or "", "utf-8")
    # The theme always loads this 1.5 MB script, though its style sheet draws the same icons.
    (site / "_static/scripts/fontawesome.js").write_text("", "utf-8")
    if NO_INDEX not in app.tags:
        write_search_index(names, site)


def write_search_index(names: Iterable[str], site: Path) -> None:
    extracts = _extracts(site, sorted(names)).values()
    search.write_index((record for extract in extracts for record in extract["records"]), site)


def _affected(
    edited: Iterable[str], changed_cards: set[str], extracts: Mapping[str, Extract], all_: list[str]
) -> set[str]:
    """A chapter and its deck are always finished together."""
    citing = [name for name, page in extracts.items() if changed_cards.intersection(page["links"])]
    chapters = {name.removeprefix(f"{SLIDES}/") for name in [*edited, *citing]}
    return {name for name in all_ if name.removeprefix(f"{SLIDES}/") in chapters}


def _drafts(site: Path) -> Path:
    return site.with_name("drafts")


def _parsed(folder: Path, names: Iterable[str]) -> Pages:
    return {n: LexborHTMLParser((folder / f"{n}.html").read_bytes()) for n in sorted(names)}


def _keep(pages: Pages, site: Path) -> None:
    for name, page in pages.items():
        write_whole(_drafts(site) / f"{name}.html", page.html or "")
        if not is_deck(name):
            extract = Extract(
                cards=hover_cards.cards_of(name, page),
                links=[address for address, _ in hover_cards.links_of(name, page)],
                records=list(search.records_of(name, page)),
            )
            write_whole(_drafts(site) / f"{name}.json", json.dumps(extract))


def _extracts(site: Path, names: Iterable[str]) -> dict[str, Extract]:
    files = {name: _drafts(site) / f"{name}.json" for name in names}
    return {name: json.loads(file.read_bytes()) for name, file in files.items() if file.exists()}


def _cards(extracts: Mapping[str, Extract]) -> dict[str, str]:
    return {address: card for page in extracts.values() for address, card in page["cards"].items()}


def setup(app: Sphinx) -> dict[str, Any]:
    written: set[str] = set()
    app.connect("html-page-context", lambda _, name, *__: written.add(name))
    app.connect("build-finished", partial(finish_pages, written))
    return {"parallel_read_safe": True, "parallel_write_safe": False}
