"""Read a deck's source, and write it as a page for Sphinx. docs/slides.md gives the syntax."""

import html
import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.site.libraries.fetch import fetched
from autograder.site.pages import EVAL, one_line

FOLDER = "slides"
HEADING = re.compile(r"(#{1,2}) +(.+)")
NOTES = re.compile(r"Notes \((\d+(?:\.\d+)?) min\):(.*)")
STEP, COLUMN, TAKE = ". . .", "|||", "@"
OPTIONS = {"only", "small", "output", "no-caption", "hide", "omit", "set", "cover"}
OWN_ASSIGNMENT_LINK = re.compile(r"[<`(][./]*assignments/")


@dataclass
class Slide:
    title: str
    opens_class: bool
    blocks: list[str] = field(default_factory=list)  # lines of MyST, with tags for the structure
    minutes: float = 0
    notes: list[str] = field(default_factory=list)


def deck_of(page: Path) -> Path:
    return page.parent / FOLDER / page.name


def deck_fields(page: Path) -> set[str]:
    """Return the {eval} fields in the deck of a chapter."""
    deck = deck_of(page)
    return set(map(one_line, EVAL.findall(deck.read_text("utf-8")))) if deck.is_file() else set()


def stage_deck(page: Path, values: Mapping[str, set[str]], stage: Path) -> None:
    """Stage the chapter's deck, if it has one. `values` gives those that each field has had."""

    def value(found: re.Match[str]) -> str:
        first, *others = sorted(values[one_line(found[1])])
        if others:
            raise ValueError(
                f"{found[0]} is {first} at one place in the chapter, and {others[0]} at another. "
                "Give the number that you mean a name of its own there."
            )
        return first

    if not (deck := deck_of(page)).is_file():
        return
    try:
        slides = read_slides(EVAL.sub(value, deck.read_text("utf-8")))
    except ValueError as error:
        raise UserError(f"{FOLDER}/{deck.name}: {error}") from error
    if fetched():
        text = "\n".join(["---\norphan: true\n---", *map(_as_myst, slides)])
        write_whole(stage / FOLDER / deck.name, text)


def read_slides(text: str) -> list[Slide]:
    if OWN_ASSIGNMENT_LINK.search(text):
        raise ValueError("Write @assignment for the assignment, which a course may not publish.")
    slides: list[Slide] = []
    is_code = False
    for line in text.strip().splitlines():
        is_code ^= line.startswith("```")
        if not is_code and (heading := HEADING.fullmatch(line)):
            slides.append(Slide(heading[2], opens_class=heading[1] == "#"))
        elif not slides or not slides[0].opens_class:
            raise ValueError("A deck starts with the title of its first class, as `# Title`.")
        elif slides[-1].notes:
            if line.startswith(TAKE) or line.strip() in (STEP, COLUMN):
                raise ValueError(f"In the slide “{slides[-1].title}”, the notes must come last.")
            slides[-1].notes.append(line)
        elif notes := NOTES.fullmatch(line):
            slides[-1].minutes, slides[-1].notes = float(notes[1]), [notes[2].strip()]
        else:
            slides[-1].blocks.append(line if is_code else _marked_up(line))
    for slide in slides:
        if not slide.minutes or not "".join(slide.notes).strip():
            raise ValueError(
                f"The slide “{slide.title}” needs notes and a time. "
                "End it with a paragraph such as `Notes (2 min): What to say.`"
            )
    return slides


def _marked_up(line: str) -> str:
    if line.strip() == STEP:
        return '\n</div><div class="slide-step fragment">\n'
    if line.strip() == COLUMN:
        return '\n</div></div><div class="slide-column"><div class="slide-step">\n'
    if not line.startswith(TAKE):
        return line
    label, *words = shlex.split(line)
    options = dict(word.partition("=")[::2] for word in words)
    if unknown := sorted(options.keys() - OPTIONS):
        raise ValueError(f"{label} has no option {unknown[0]}. Use {', '.join(sorted(OPTIONS))}.")
    wanted = html.escape(json.dumps([label.removeprefix(TAKE), options]))
    return f'\n<div data-take="{wanted}"></div>\n'


def _as_myst(slide: Slide) -> str:
    """Sphinx passes the tags through, and reads what stands between blank lines as MyST."""
    kind = "slide slide-opening" if slide.opens_class else "slide"
    parts = [
        f'<section class="{kind}" data-timing="{60 * slide.minutes:.0f}"><h2>',
        slide.title,
        '</h2><div class="slide-body"><div class="slide-column"><div class="slide-step">',
        "\n".join(slide.blocks),
        '</div></div></div><aside class="notes">',
        "\n".join(slide.notes),
        "</aside></section>\n",
    ]
    return "\n\n".join(parts)
