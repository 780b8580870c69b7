"""Index each section, statement and glossary entry apart, so that a search lands on it."""

import html
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from autograder.site.stage import chapter_number

# What is not prose, or gives a question's answer. A figure's caption is read.
UNREAD = """script, style, .headerlink, .cell_input, details.hide, .output.stream, .text_plain,
    .lr-figure, .book-download, .toctree-wrapper, .citation > .label, .book-why, .book-quiz-title"""
COMPOUND = re.compile(r"\w+(?:[-–]\w+)+")
INLINE = {"a", "abbr", "b", "cite", "code", "em", "i", "kbd", "span", "strong", "sub", "sup"}


@dataclass
class Passage:
    anchor: str
    title: str
    words: list[str] = field(default_factory=list)


def write_index(records: Iterable[str], site: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="lowrank-") as folder:
        for number, record in enumerate(records):
            Path(folder, f"{number}.html").write_text(record, "utf-8")
        options = ["--site", folder, "--output-path", str(site / "pagefind"), "--silent"]
        subprocess.run([sys.executable, "-m", "pagefind", *options], check=True)
    for unused in site.glob("pagefind/pagefind-*ui.*"):
        unused.unlink()


def records_of(name: str, page: LexborHTMLParser) -> Iterator[str]:
    """Yield a small page for each passage, which says where the passage really is."""
    found = passages(page)
    for passage in found:
        facts = {
            "title": passage.title,
            "page": found[0].title,
            "address": f"{quote(name)}.html" + (f"#{passage.anchor}" if passage.anchor else ""),
        }
        # A title counts twice in a chapter, so that it comes before the glossary's entry. Pagefind
        # reads "Davis–Kahan" in a title as one word, so the copy also has its parts.
        if chapter_number(name):
            parts = [re.sub("[-–]", " ", word) for word in COMPOUND.findall(passage.title)]
            facts["taught"] = " ".join([passage.title, *parts])
        head = "".join(
            f'<meta data-pagefind-meta="{key}[content]" content="{html.escape(value)}">'
            for key, value in facts.items()
        )
        text = html.escape(_tidy("".join(passage.words)) or passage.title)
        yield f'<html lang="en"><head>{head}</head><body><p>{text}</p></body></html>'


def passages(page: LexborHTMLParser) -> list[Passage]:
    """Split a page's prose. The first passage is its opening, and has the page's title."""
    unread = {node.mem_id for node in page.css(UNREAD)}
    found: list[Passage] = []

    def read(node: LexborNode, into: Passage) -> None:
        if node.is_text_node:
            into.words.append(node.text())
        elif "data-text" in node.attributes:
            into.words.append(node.attrs["data-text"] or "" if node.tag == "span" else " … ")
        elif node.is_element_node and node.mem_id not in unread:
            space = "" if node.tag in INLINE else " "
            into.words.append(space)
            for child in node.iter(include_text=True):
                if heading := _heading_of(child):
                    into_child = start(child, heading)
                    # A glossary entry's text is the element after its term.
                    into = into_child if child.tag == "dt" else into
                    read(child, into_child)
                else:
                    read(child, into)
            into.words.append(space)

    def start(node: LexborNode, heading: LexborNode) -> Passage:
        title = Passage("", "")
        read(heading, title)
        unread.add(heading.mem_id)
        found.append(Passage(node.id or "" if found else "", _tidy("".join(title.words))))
        return found[-1]

    read(page.css("article.bd-article")[0], Passage("", ""))
    return found


def _heading_of(node: LexborNode) -> LexborNode | None:
    """Return the title of a section, a statement or a glossary entry, and None for other nodes."""
    if not node.is_element_node or not node.id:
        return None
    if node.tag == "dt":
        return node
    if node.tag == "section" or "proof" in (node.attrs.get("class") or "").split():
        for child in node.iter():
            if child.tag in ("h1", "h2", "h3") or child.attrs.get("class") == "admonition-title":
                return child
    return None


def _tidy(text: str) -> str:
    return " ".join(text.split())
