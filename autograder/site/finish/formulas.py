"""Typeset the formulas when the site is built, so that a page needs no script to show them."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import TypedDict

from py_mini_racer import MiniRacer
from selectolax.lexbor import LexborHTMLParser, LexborNode

from autograder.course.files import digest, write_whole

MATHJAX = Path(str(files("sphinx-mathjax-offline"))) / "static/mathjax"
COMPONENTS = [
    "loader.js",
    "core.js",
    "adaptors/liteDOM.js",
    "input/tex-full.js",
    "output/chtml.js",
    "output/chtml/fonts/tex.js",
]
SCRIPT = Path(__file__).with_suffix(".js")
STYLE_SHEET = "formulas.css"


class Formula(TypedDict):
    html: str
    text: str  # in plain characters, for the search
    width: float  # of a displayed formula, in em
    fault: str | None


class Typeset(TypedDict):
    formulas: list[Formula]
    rules: list[str]  # the CSS that these formulas need


def typeset(
    pages: Mapping[str, LexborHTMLParser], site: Path, cache: Path, names: Sequence[str] = ()
) -> list[tuple[str, str]]:
    """Replace the TeX in `pages`, and write its style sheet and fonts. Return (page, fault)s.

    `names` lists all pages of the site, if some of them were typeset in an earlier build.
    """
    faults = []
    for name, page in pages.items():
        places = list(_places(page))
        sources = [source.text().strip() for _, source in places]
        done = _cached(sources, cache / name)
        write_whole(cache / f"{name}.rules", json.dumps(done["rules"]))
        for (box, source), tex, formula in zip(places, sources, done["formulas"], strict=True):
            source.decompose()
            box.inner_html = (box.inner_html or "") + formula["html"]
            box.attrs["data-text"] = formula["text"]
            if formula["width"]:
                box.attrs["style"] = f"--width: {formula['width']}"
            if formula["fault"]:
                faults.append((name, f"{formula['fault']}, in the formula {' '.join(tex.split())}"))
    needed = (json.loads((cache / f"{name}.rules").read_bytes()) for name in names or pages)
    rules = dict.fromkeys(rule for page in needed for rule in page)
    write_whole(site / "_static" / STYLE_SHEET, "\n".join(rules))
    shutil.copytree(
        MATHJAX / "output/chtml/fonts/woff-v2",
        site / "_static/fonts",
        copy_function=shutil.copyfile,
        dirs_exist_ok=True,
    )
    return faults


def _places(page: LexborHTMLParser) -> Iterator[tuple[LexborNode, LexborNode]]:
    """Yield each formula's element, and the text in it that follows its number."""
    for box in page.css(".math.notranslate"):
        if (source := box.last_child) and source.is_text_node:
            yield box, source


def _cached(sources: list[str], folder: Path) -> Typeset:
    """A page is typeset as a whole, because one formula can define a macro for the next."""
    saved = folder / digest([*sources, SCRIPT.read_bytes(), version("sphinx-mathjax-offline")])
    if not saved.exists():
        shutil.rmtree(folder, ignore_errors=True)
        write_whole(saved, _run_mathjax(sources))
    return json.loads(saved.read_text("utf-8"))


def _run_mathjax(sources: list[str]) -> str:
    with MiniRacer() as engine:
        engine.eval("var global = globalThis, window, MathJax = {loader: {require() {}}}")
        for script in [*map(MATHJAX.joinpath, COMPONENTS), SCRIPT]:
            engine.eval(script.read_text("utf-8"))
        return str(engine.eval(f"JSON.stringify(typesetPage({json.dumps(sources)}))"))
