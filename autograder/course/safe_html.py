"""Text and formulas as HTML in which a student's text stays text."""

import functools
import re
from collections.abc import Mapping

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.course.pictures import Picture, split_at_pictures

LONGEST_PROSE = 20_000
LONGEST_FORMULA = 1_000
# As in Pandoc, a single $ has no space on its inner side and no digit after the closing one.
# So "$1 here and $2" is no formula.
FORMULA = re.compile(r"(?<!\\)(\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<![\s\\])\$(?!\d))")
MATHML = {"math", "mi", "mn", "mo", "mrow", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup"}
MATHML |= {"mover", "munder", "munderover", "mtext", "mspace", "mstyle", "mtable", "mtr", "mtd"}


def sentence(text: str) -> Markup:
    """Show a message of the checks, with `code` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def typed(text: str) -> Markup:
    """Show a person's text as it was typed, with its formulas. Markdown would drop each *."""
    parts = FORMULA.split(text) if len(text) <= LONGEST_PROSE else [text]
    shown = [escape(part) for part in parts]
    shown[1::2] = [
        Markup('<span class="math">{}</span>').format(_formula(part.strip("$")))
        for part in parts[1::2]
    ]
    return Markup(re.sub(r"\r?\n", "<br>", "".join(shown)))


def illustrated(text: str, pictures: Mapping[str, str]) -> Markup:
    """Show an answer as it was typed, with its `pictures`: data addresses, by their keys."""

    parts = list(split_at_pictures(text))
    length = sum(len(part) for part in parts if isinstance(part, str))

    def show(part: str | Picture) -> Markup:
        if not isinstance(part, Picture):
            return typed(part) if length <= LONGEST_PROSE else escape(part)
        if part.key in pictures:
            return Markup('<img src="{}" alt="A picture in the answer">').format(pictures[part.key])
        return Markup("<strong>[Missing picture {}]</strong>").format(part.name)

    return Markup().join(map(show, parts))


def prose(text: str) -> Markup:
    """Show the instructor's Markdown with its formulas, but with no HTML, link or picture."""
    if len(text) > LONGEST_PROSE:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_markdown().render(text))


@functools.cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["link", "image", "autolink", "reference"])
    return parser.use(dollarmath_plugin, renderer=_formula, allow_labels=False, double_inline=True)


def _formula(latex: str, *_: object) -> Markup:
    try:
        if len(latex) <= LONGEST_FORMULA and not re.search(r"\\(def|\w*command|\w*environ)", latex):
            mathml = convert(latex)
            return Markup(nh3.clean(mathml, tags=MATHML, attributes={"*": {"stretchy", "accent"}}))
    except Exception:
        pass  # The converter raises many kinds of error, and each means a formula to show as typed.
    return Markup("<code>${}$</code>").format(latex)
