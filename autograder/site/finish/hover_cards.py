"""Give each page a copy of what it cites from other pages, for hover-cards.js to show.

The copies are in the page, not fetched, so that they also work where it is opened as a file.
"""

import html
from collections.abc import Iterator, Mapping
from urllib.parse import quote, unquote, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

CITED = "div.proof[id], div.math[id], dl.glossary > dt[id]"


def cards_of(name: str, page: LexborHTMLParser) -> dict[str, str]:
    """Return a copy of each part that may be cited, by its address."""
    return {f"{name}.html#{node.id}": _template(node) for node in page.css(CITED)}


def links_of(name: str, page: LexborHTMLParser) -> Iterator[tuple[str, LexborNode]]:
    for link in page.css("article a[href*='#']:not(.headerlink)"):
        yield unquote(urljoin(quote(f"{name}.html"), link.attrs["href"])), link


def add_cards(name: str, page: LexborHTMLParser, cards: Mapping[str, str]) -> None:
    """`cards` holds those of every page."""
    copies = {}
    for address, link in links_of(name, page):
        if address in cards:
            link.attrs["data-card"] = label = address.rpartition("#")[2]
            if not address.startswith(f"{name}.html#"):
                copies[label] = cards[address]
    page.css("body")[0].insert_child(page.create_node("div"))
    page.css("body > div")[-1].inner_html = "".join(copies.values())


def _template(target: LexborNode) -> str:
    parts = [target]
    while parts[0].tag == "dt" and parts[-1].tag != "dd" and (following := parts[-1].next):
        parts.append(following)
    content = "".join(part.html or "" for part in parts)
    return f'<template data-card="{html.escape(target.id or "")}">{content}</template>'
