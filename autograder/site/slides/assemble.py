"""Finish the decks that Sphinx wrote: fill in the chapters' parts, the times and the links."""

import html
import json
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from autograder.site.libraries.fetch import fetched
from autograder.site.slides import taking
from autograder.site.slides.source import FOLDER
from autograder.site.stage import chapter_number

HERE = Path(__file__).parent
OWN_FILES = ["deck.css", "deck.js", "figures.css", "figures.js"]
REVEAL_FILES = {
    "dist/reveal.js": "reveal.js",
    "dist/reveal.css": "reveal.css",
    "dist/plugin/notes.js": "reveal-notes.js",
    "LICENSE": "reveal-LICENSE.txt",
}
KEYS = (
    '<p class="slide-keys"><kbd>→</kbd> next step <kbd>S</kbd> notes and time '
    "<kbd>F</kbd> full screen <kbd>O</kbd> all slides <kbd>Ctrl+P</kbd> print</p>"
)


def write_decks(
    decks: Mapping[str, LexborHTMLParser], pages: Mapping[str, LexborHTMLParser], site: Path
) -> Iterator[tuple[str, str]]:
    """Write each deck, and link to it from its chapter in `pages`. Yield (deck, fault)s."""
    for name, deck in decks.items():
        chapter = name.removeprefix(f"{FOLDER}/")
        for fault in _fill(deck, pages[chapter], f"{chapter}.html"):
            yield name, fault
        _add_frames(deck, chapter)
        (site / f"{name}.html").write_text(deck.html or "", "utf-8")
        link = f'<p class="book-download"><a href="{name}.html">Slides for this chapter</a></p>'
        pages[chapter].css("p.book-question")[0].insert_after(_node(link))
    if decks and (libraries := fetched()):
        files = {name: HERE / name for name in OWN_FILES}
        files |= {to: libraries / "node_modules/reveal.js" / at for at, to in REVEAL_FILES.items()}
        (site / FOLDER / "assets").mkdir(exist_ok=True)
        for name, file in files.items():
            shutil.copyfile(file, site / FOLDER / "assets" / name)


def _node(text: str) -> LexborNode:
    return LexborHTMLParser(text).css("body > *")[0]


def _fill(deck: LexborHTMLParser, chapter: LexborHTMLParser, address: str) -> Iterator[str]:
    for slide in deck.css("section.slide"):
        for place in slide.css("[data-take]"):
            label, options = json.loads(place.attrs["data-take"] or "")
            if original := taking.find(chapter, label):
                try:
                    place.replace_with(_node(taking.taken(original, options, address)))
                except ValueError as error:
                    yield f"@{label}: {error}"
            elif label == taking.ASSIGNMENT:  # The course has not published it.
                slide.decompose()
                break
            else:
                yield f"@{label}: the chapter has no such label."


def _add_frames(deck: LexborHTMLParser, chapter: str) -> None:
    """Give each slide its footer, and its place in the class's time."""
    title = f"Chapter {chapter_number(chapter)}: {html.escape(deck.css('title')[0].text())}"
    for heading in deck.css("h2 > p"):
        heading.unwrap()
    # The speaker's window has none of the deck's style sheets, and must not be left by a link.
    for formula in deck.css("aside.notes mjx-container"):
        formula.replace_with(_node(formula.css("math")[0].html or ""))
    for link in deck.css("aside.notes a"):
        link.unwrap()
    for link in deck.css("a[href]"):
        link.attrs["target"] = "_blank"
    classes = len(deck.css(".slide-opening"))
    current, clock = 0, 0.0
    for number, slide in enumerate(deck.css("section.slide"), 1):
        if "slide-opening" in (slide.attrs["class"] or ""):
            current, clock = current + 1, 0
            slide.attrs["id"] = f"class-{current}"
            links = (
                f'<a href="#/class-{n}" aria-current="{str(n == current).lower()}">Class {n}</a>'
                for n in range(1, classes + 1)
            )
            kicker = f'<p class="slide-kicker"><span>{title}</span> {" ".join(links)}</p>'
            slide.css("h2")[0].insert_before(_node(kicker))
            slide.insert_child(_node(KEYS))
        minutes = int(slide.attrs["data-timing"] or 0) / 60
        time = f"<b>{minutes:g} min</b>, from minute {clock:g} to {clock + minutes:g}"
        slide.css("aside.notes > *")[0].insert_before(_node(f"<p>{time} of class {current}</p>"))
        clock += minutes
        home = f'<a href="../{chapter}.html" target="_blank">{title}</a>'
        slide.insert_child(_node(f"<footer>{home}<span>Class {current} · {number}</span></footer>"))
