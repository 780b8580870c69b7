"""An empty answer is no final 0 if the student added text or files that nothing accounts for.

Nobody guesses which question they answer: a copy goes into each empty cell, for the marker.
"""

import ast
import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from nbformat import NotebookNode

from autograder.repair.draft import Draft, Piece
from autograder.repair.provenance import is_as_released
from autograder.repair.template import SOLUTIONS, Template
from autograder.repair.text import comment_out, letters
from autograder.repair.written import without_prose
from labkit.notebooks.statements import Statement, names_in, split_statements
from labkit.notebooks.values import as_text

LONGEST_COPY = 20_000  # characters; the marker finds the rest where the student typed it
FEWEST_WORDS = 12  # of a comment in an exercise's answer, before it may be a written answer
# Four words in a row, or eight letters of a script that has no spaces.
_PROSE = re.compile(r"(?:\b[^\W\d_][\w'’-]*+[,.:;]?+ ++){3}[^\W\d_]|[^\W\x00-\u024f]{8}")
_PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\n]{0,500}|<img[^>]{0,500}")


def fill_empty_answers(draft: Draft, other_files: Collection[str]) -> list[str]:
    """Return the ids of the cells that were filled."""
    empty = {p: p.slot for p in draft.pieces if p.slot and p.slot.is_marked and p.is_blank}
    if not empty:
        return []
    others = _other_cells(draft)
    texts = [*draft.spare_texts, *(_added_prose(cell, draft.template) for cell, _ in others)]
    texts += _long_comments(draft)
    if files := _unused(other_files, draft):
        texts.append(f"Handed in beside the notebook: {', '.join(files)}")
    code = [p.source for _, p in others if not p.slot and any(s.key for s in p.statements)]
    filled = []
    for piece, slot in empty.items():
        found = dict.fromkeys(filter(None, [*texts, *(code if slot.is_code else ())]))
        if text := "\n\n".join(found)[:LONGEST_COPY]:
            source = f"{piece.source}\n\n{comment_out(text)}" if slot.is_code else text
            answer = Piece(piece.cell_type, source, NotebookNode(source="", metadata={}), slot=slot)
            answer.attachments = {k: v for _, p in others for k, v in p.attachments.items()}
            draft.replace({piece: [answer]})
            filled.append(slot.grade_id)
    return filled


def _other_cells(draft: Draft) -> list[tuple[NotebookNode, Piece]]:
    """Return the cells, as handed in, that the student changed and that hold no answer."""
    answers = {id(p.origin) for p in draft.pieces if p.kind in SOLUTIONS or p.foreign}
    cells = {id(p.origin): (p.origin, p) for p in draft.pieces if p.origin is not None}
    return [cells[key] for key in cells if key not in answers and not is_as_released(cells[key][0])]


def _added_prose(cell: NotebookNode, template: Template) -> str:
    if cell["cell_type"] == "code":
        statements = split_statements(cell["source"])
        added = (s for s in statements if letters(s.text) not in template.letters)
        lines = [
            text for statement in added for text in _words_in(statement) if _PROSE.search(text)
        ]
        return "\n".join(text for text in lines if letters(text) not in template.letters)
    lines = without_prose(cell["source"], template).split("\n")
    return "\n".join(line for line in lines if letters(line) not in template.lines).strip()


def _long_comments(draft: Draft) -> Iterator[str]:
    """An indented comment explains its function. One at the margin may answer a question."""
    for piece in draft.pieces:
        if piece.kind in SOLUTIONS and piece.is_code:
            for block in re.findall(r"(?m)(?:^#.*\n?)+", piece.source):
                lines = (line.lstrip("# ") for line in block.splitlines())
                text = "\n".join(x for x in lines if letters(x) not in draft.template.letters)
                if len(text.split()) >= FEWEST_WORDS:
                    yield text


def _words_in(statement: Statement) -> Iterator[str]:
    """Yield the comments, the strings, and code that is not Python."""
    if not statement.nodes:
        yield statement.code
    yield from re.findall(r"# *(.*)", statement.text)
    for node in (node for top in statement.nodes for node in ast.walk(top)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield as_text(node.value)


def _unused(files: Collection[str], draft: Draft) -> list[str]:
    """Leave out each module that is imported, and each file that another answer uses or shows."""
    names = names_in("\n".join(piece.source for piece in draft.pieces))
    used = "\n".join(
        piece.source if piece.is_code else " ".join(_PICTURE.findall(piece.source))
        for piece in draft.pieces
        if piece.kind in SOLUTIONS
    )
    return [
        as_text(str(path))
        for path in map(PurePosixPath, files)
        if path.name not in used and not (path.suffix == ".py" and path.stem in names)
    ]
