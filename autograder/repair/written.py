"""Gather each written answer into its cell, from the cells directly above and below it."""

import ast
import re
from itertools import zip_longest

from autograder.repair.draft import Draft, Piece
from autograder.repair.template import Kind, Slot, Template
from autograder.repair.text import without
from labkit.notebooks.statements import Statement, squash
from labkit.notebooks.values import as_text

_SENTENCE = re.compile(r"\s*+(?:[^\W\d][\w'’-]*+[,.:;]?+ ++){4}")


def gather_written(draft: Draft) -> None:
    changes: dict[Piece, list[Piece]] = {}
    for slot, pieces in _under_each_question(draft).items():
        texts = {piece: _own_words(piece, slot, draft.template) for piece in pieces}
        if any(text for piece, text in texts.items() if piece.slot):
            # Beside a filled cell, this text could also be the answer to another question.
            draft.spare_texts += [text for piece, text in texts.items() if not piece.slot]
        changes |= _merge(draft, slot, texts)
    draft.replace(changes)


def _under_each_question(draft: Draft) -> dict[Slot, list[Piece]]:
    introduced = draft.template.introduced_answers()
    found: dict[Slot, list[Piece]] = {}
    current: Slot | None = None
    for piece, below in zip_longest(draft.pieces, draft.pieces[1:]):
        if piece.slot:
            current = introduced.get(piece.slot)
        elif piece.foreign or (below and below.foreign and not piece.is_code):
            current = None  # a part that the assignment no longer has
        if current is None or current.kind is not Kind.WRITTEN:
            continue
        is_added = not piece.slot and not piece.as_released and _as_prose(piece)
        if piece.slot is current or is_added:
            found.setdefault(current, []).append(piece)
    return found


def _as_prose(piece: Piece) -> str:
    """A code cell is prose if it holds only comments, or only text, or starts as a sentence."""
    if not piece.is_code:
        return piece.source.strip()
    if not any(statement.key for statement in piece.statements):
        return re.sub(r"(?m)^[ \t]*+#+ ?", "", piece.source).strip()
    if all(texts := [_text_shown_by(statement) for statement in piece.statements]):
        return "\n".join(texts).strip()
    is_sentence = _SENTENCE.match(piece.source) and not piece.statements[0].nodes
    return piece.source.strip() if is_sentence else ""


def _text_shown_by(statement: Statement) -> str:
    match statement.nodes:
        case [
            ast.Expr(
                value=ast.Constant(value=str(text))
                | ast.Call(func=ast.Name(id="print"), args=[ast.Constant(value=str(text))])
            )
        ]:
            return text
    return ""


def _own_words(piece: Piece, slot: Slot, template: Template) -> str:
    """Return the student's words in the piece, without released cells that were merged into it."""
    if piece.key == slot.key or piece.as_released:
        return ""
    text = without_prose((_as_prose(piece) if piece.is_code else "") or piece.source, template)
    return "" if squash(text) in ("", slot.key) else as_text(text)


def without_prose(text: str, template: Template) -> str:
    """Cut out each released cell of text that this one has been merged with."""
    key = squash(text)
    for slot in template.of_kind(Kind.PROSE):
        if (
            len(slot.words) > 3
            and slot.key in key
            and (rest := without(text, slot.released)) is not None
        ):
            text = rest
    return text


def _merge(draft: Draft, slot: Slot, texts: dict[Piece, str]) -> dict[Piece, list[Piece]]:
    """Return the changes that leave all these texts in one cell."""
    home = next((piece for piece in texts if piece.slot is slot), next(iter(texts)))
    source = "\n\n".join(dict.fromkeys(filter(None, texts.values())))
    answer = home.rewritten(source or slot.released, slot.cell.cell_type)
    answer.slot = slot
    answer.attachments = {name: data for piece in texts for name, data in piece.attachments.items()}
    in_place = home.slot is slot or not draft.claims[slot]
    if source and (len(texts) > 1 or not in_place or home.cell_type != answer.cell_type):
        draft.note(f"The written answer to {slot.name} was gathered into its own cell.")
    return {piece: [] for piece in texts} | {home: [answer]}
