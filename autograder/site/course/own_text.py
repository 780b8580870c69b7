"""Fit an instructor's Markdown and notebooks to the site: one title a page, and nothing to run."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.site.pages import KERNEL

# Front matter could turn a page into a notebook that runs, or change what Sphinx may read.
FRONT_MATTER = re.compile(
    r"\A\s*---\n(?=[\w-]+:)(.*?\n)(?:---|\.\.\.) *$", re.DOTALL | re.MULTILINE
)
STATED_TITLE = re.compile(r"""^title: *["']?(.+?)["']? *$""", re.MULTILINE)
CODE_CELL = re.compile(r"^( *`{3,})\{code-cell\}.*", re.MULTILINE)
# A line of a formula may be a lone "=", which would otherwise underline a heading.
_MARKDOWN = MarkdownIt().use(dollarmath_plugin).use(amsmath_plugin)


def escaped(text: str) -> str:
    """Return Markdown that shows `text` as it is, on one line."""
    return re.sub(r"[\\`*_{}\[\]<>|$&#~]", r"\\\g<0>", " ".join(text.split()))


def page_parts(text: str) -> tuple[str | None, str]:
    """Return a page's title, if it has one, and the rest of it."""
    text = CODE_CELL.sub(r"\1python", "\n".join(text.splitlines()))
    front = FRONT_MATTER.match(text)
    stated = STATED_TITLE.search(front[1]) if front else None
    title, [body] = _take_title([FRONT_MATTER.sub("", text)], top=2)
    return title or (escaped(stated[1]) if stated else None), body


def assignment_title(name: str, notebooks: Sequence[NotebookNode]) -> str:
    title = _take_title(_prose(notebooks[0]), top=2)[0] if len(notebooks) == 1 else None
    return title or escaped(name)


def assignment_page(opening: str, notebooks: Mapping[str, NotebookNode]) -> NotebookNode:
    """Return one notebook of `opening` and the cells of `notebooks`, with none of their options."""
    cells, several = [new_markdown_cell(opening)], len(notebooks) > 1
    for file, notebook in notebooks.items():
        title, texts = _take_title(_prose(notebook), top=3 if several else 2)
        if several:
            named = f"{title} ({escaped(file)})" if title else escaped(file)
            cells.append(new_markdown_cell(f"## {named}"))
        for cell, text in zip(notebook.cells, texts, strict=True):
            is_prose = cell.cell_type == "markdown"
            cells.append(new_markdown_cell(text) if is_prose else new_code_cell(cell.source))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"  # not a random one, so that the page is the same in each build
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    metadata["language_info"]["pygments_lexer"] = "ipython3"
    return new_notebook(cells=cells, metadata=metadata)


def _prose(notebook: NotebookNode) -> list[str]:
    return [_with_pictures(c) if c.cell_type == "markdown" else "" for c in notebook.cells]


def _with_pictures(cell: NotebookNode) -> str:
    """Put each pasted picture into the text, because MyST-NB does not read attachments."""
    text = cell.source
    for name, forms in sorted(cell.get("attachments", {}).items(), reverse=True):
        for kind, data in forms.items():
            for spelling in (name, quote(name)):
                address = f"data:{kind};base64,{''.join(data.split())}"
                text = text.replace(f"attachment:{spelling}", address)
    return text


def _take_title(texts: Sequence[str], top: int) -> tuple[str | None, list[str]]:
    """Take out the title, and move the other headings so that the highest has level `top`.

    The title is a heading of level 1 that opens the text, or is the only one of that level.
    """
    lines = [text.strip("\n").split("\n") for text in texts]
    found = [(i, *heading) for i, part in enumerate(lines) for heading in _headings(part)]
    firsts = [heading for heading in found if heading[3] == 1]
    title = firsts[0] if firsts and (len(firsts) == 1 or firsts[0][:2] == (0, 0)) else None
    highest = min((heading[3] for heading in found if heading != title), default=top)
    for heading in reversed(found):
        i, start, end, level, words = heading
        moved = f"{'#' * min(6, level - highest + top)} {words}"
        lines[i][start:end] = ["" if heading == title else moved]
    return title[4] if title else None, ["\n".join(part) for part in lines]


def _headings(lines: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """Yield the first line, the line after, the level and the words of each heading."""
    tokens = _MARKDOWN.parse("\n".join(lines))
    for token, inline in itertools.pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            yield token.map[0], token.map[1], int(token.tag[1]), " ".join(inline.content.split())
