"""Self-contained HTML pages in which a student's text stays text."""

import functools
import re
from pathlib import Path
from typing import Any

import jinja2
import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.results.tables import number

LONGEST_PROSE = 20_000
LONGEST_FORMULA = 1_000
MATHML = {"math", "mi", "mn", "mo", "mrow", "mfrac", "msqrt", "mroot", "msub", "msup", "msubsup"}
MATHML |= {"mover", "munder", "munderover", "mtext", "mspace", "mstyle", "mtable", "mtr", "mtd"}


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"number": number, "prose": prose, "sentence": sentence}
    return environment


def sentence(text: str) -> Markup:
    """Show a message of the checks, with `code` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def prose(text: str) -> Markup:
    """Show Markdown with its formulas. HTML, links and pictures in it stay as they were typed."""
    if len(text) > LONGEST_PROSE:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_markdown().render(text))


@functools.cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["link", "image", "autolink", "reference"])
    return parser.use(dollarmath_plugin, renderer=_formula, allow_labels=False, double_inline=True)


def _formula(latex: str, _: dict[str, Any]) -> str:
    try:
        if len(latex) <= LONGEST_FORMULA and not re.search(r"\\(def|\w*command|\w*environ)", latex):
            return nh3.clean(convert(latex), tags=MATHML, attributes={"*": {"stretchy", "accent"}})
    except Exception:
        pass  # The converter raises many kinds of error, and each means a formula to show as typed.
    return str(Markup("<code>{}</code>").format(latex))
