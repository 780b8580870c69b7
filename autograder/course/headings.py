"""The heading that a student saw above a cell of an assignment."""

import itertools
import re

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from labkit.notebooks.labels import grade_id_of

_POINTS = re.compile(r"\s*\([\d.]+ points?\)$")
_TEXT = ("text", "code_inline")
_MARKDOWN = MarkdownIt()


def heading_above(released: NotebookNode, below: NotebookNode) -> str:
    """Return the nearest heading in or above a cell of nbgrader's, without its points, or ""."""
    position = [grade_id_of(cell) for cell in released.cells].index(grade_id_of(below))
    for cell in reversed(released.cells[: position + 1]):
        tokens = _MARKDOWN.parse(cell.source) if cell.cell_type == "markdown" else []
        for heading, opening in itertools.pairwise(reversed(tokens)):
            if opening.type == "heading_open":
                words = [part.content for part in heading.children or () if part.type in _TEXT]
                return _POINTS.sub("", "".join(words)).strip()
    return ""
