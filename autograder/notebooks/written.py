"""Gather each written answer into its cell, wherever the student typed it."""

import re

from autograder.notebooks.draft import Draft, Piece
from autograder.notebooks.template import Kind, Slot
from autograder.notebooks.text import added_text, squash, without

_CALLED_AN_ANSWER = re.compile(r"\W*+(my |written )?(answers?|response|q(uestion)? ?\d)\b", re.I)
_SENTENCE = re.compile(r"\s*+(?:[^\W\d][\w'’-]*+[,.:;]?+ ++){4}")
_KEYWORD = re.compile(r"\s*+(from|import|for|if|while|with|assert|del|try|global|raise|print)\b")
_STRING_QUOTES = re.compile(r"\A[rR]?(\"{3}|'{3}|[\"'])|(\"{3}|'{3}|[\"'])\Z")


def gather_written(draft: Draft) -> None:
    slots = draft.template.of_kind(Kind.WRITTEN)
    if not slots:
        return
    found, strays = _sort_by_question(draft, slots)
    taken = draft.by_slot()
    changes: dict[Piece, list[Piece]] = {}
    for slot in slots:
        texts = {piece: _answer_text(draft, piece, slot) for piece in found[slot]}
        questions = taken.get(draft.template.question(slot), [])  # type: ignore[arg-type]
        if not any(texts.values()):
            texts |= _typed_into(questions, draft, slot)
        if not any(texts.values()) and (questions or found[slot] or _is_bare(taken)):
            texts |= _take_strays(strays, draft, slot)
        if texts:
            changes |= _merge(draft, slot, texts)
    draft.replace(changes)


def _is_bare(taken: dict[Slot, list[Piece]]) -> bool:
    return all(slot.kind is not Kind.PROSE for slot in taken)


def _sort_by_question(
    draft: Draft, slots: list[Slot]
) -> tuple[dict[Slot, list[Piece]], list[Piece]]:
    """Return the pieces that stand under each question, and the student's text elsewhere."""
    asked = {question: slot for slot in slots if (question := draft.template.question(slot))}
    found: dict[Slot, list[Piece]] = {slot: [] for slot in slots}
    strays = []
    copies = draft.by_slot()
    section: Slot | None = None  # the last cell of the template that was met
    for piece, below in zip(draft.pieces, [*draft.pieces[1:], None], strict=False):
        current = section if section in found else asked.get(section)  # type: ignore[arg-type]
        if piece.slot in found:
            # A copy of one answer's cell that is under another question answers that question.
            is_copy = current and not found[current] and len(copies[piece.slot]) > 1
            section = piece.slot = current if is_copy else piece.slot
            found[section].append(piece)  # type: ignore[index]
        elif piece.slot:
            section = piece.slot
        elif piece.foreign or piece.as_released or (below and below.foreign and not piece.is_code):
            section = None if piece.foreign or piece.source.startswith("#") else section
        elif _as_text(piece) and not (section and section.kind is Kind.TASK):
            if current and not (found[current] and _starts_section(piece)):
                found[current].append(piece)
            else:
                strays.append(piece)
                section = None if current else section
    return found, strays


def _starts_section(piece: Piece) -> bool:
    heading = not piece.is_code and piece.source.startswith("#")
    return heading and not _CALLED_AN_ANSWER.match(piece.source)


def _as_text(piece: Piece) -> str:
    """Return the piece as prose: a code cell is prose if it holds only comments, or sentences."""
    if not piece.is_code:
        return piece.source.strip()
    if all(not block.key for block in piece.blocks):
        return re.sub(r"(?m)^[ \t]*+#+ ?", "", piece.source).strip()
    if all(re.fullmatch(r'([rR]?""\x00*)*', squash(block.masked)) for block in piece.blocks):
        return _STRING_QUOTES.sub("", piece.source.strip()).strip()
    is_sentence = _SENTENCE.match(piece.source) and not _KEYWORD.match(piece.source)
    return piece.source.strip() if is_sentence else ""


def _answer_text(draft: Draft, piece: Piece, slot: Slot) -> str:
    """Return the student's words in the piece, without released cells that were merged into it."""
    if piece.key == slot.key or piece.as_released:
        return ""
    text = (_as_text(piece) if piece.is_code else "") or piece.source
    for other in draft.template.slots[max(slot.index - 1, 0) : slot.index + 2]:
        merged = other.kind is Kind.PROSE and len(other.words) > 3
        if merged and (rest := without(text, other.released)) is not None:
            text = rest
    return "" if squash(text) in ("", slot.key) else text


def _typed_into(questions: list[Piece], draft: Draft, slot: Slot) -> dict[Piece, str]:
    texts = {}
    for piece in questions:
        if piece.slot and not piece.is_untouched and not piece.as_released:
            added = piece.part(added_text(piece.source, piece.slot.released), "markdown")
            if text := _answer_text(draft, added, slot):
                texts[piece] = text
    return texts


def _take_strays(strays: list[Piece], draft: Draft, slot: Slot) -> dict[Piece, str]:
    """Claim text from elsewhere that is called an answer, or that speaks of this question."""
    written = draft.template.of_kind(Kind.WRITTEN)
    texts = {}
    for piece in strays:
        overlap = {other: _shared_words(draft, other, piece) for other in written}
        number = re.match(r"\W*+(?:q|question|answer) ?(\d)\b", piece.source, re.I)
        if number and 0 < int(number[1]) <= len(written):
            is_for_slot = written[int(number[1]) - 1] is slot
        else:
            speaks = not piece.is_code and not _starts_section(piece) and overlap[slot] >= 3
            called = bool(_CALLED_AN_ANSWER.match(piece.source))
            is_for_slot = (speaks or called) and overlap[slot] == max(overlap.values())
        if is_for_slot:
            texts[piece] = _as_text(piece)
    strays[:] = [piece for piece in strays if piece not in texts]
    return texts


def _shared_words(draft: Draft, slot: Slot, piece: Piece) -> int:
    question = draft.template.question(slot)
    return sum(len(word) > 4 for word in question.words & piece.words) if question else 0


def _merge(draft: Draft, slot: Slot, texts: dict[Piece, str]) -> dict[Piece, list[Piece]]:
    """Return the changes that leave all these texts in one cell."""
    home = next((piece for piece in texts if piece.slot is slot), next(iter(texts)))
    source = "\n\n".join(dict.fromkeys(filter(None, texts.values())))
    answer = home.rewritten(source or slot.released, slot.cell.cell_type)
    answer.slot = slot
    answer.attachments = {name: data for piece in texts for name, data in piece.attachments.items()}
    in_place = home.slot is slot or (home.slot is None and not draft.claims[slot])
    if source and (len(texts) > 1 or not in_place or home.cell_type != answer.cell_type):
        draft.note(f"The written answer to {slot.name} was gathered into its own cell.")
    changes: dict[Piece, list[Piece]] = {}
    for piece in texts:
        is_question = piece.slot is not None and piece.slot is not slot
        changes[piece] = [Piece.restored(piece.slot)] if piece.slot and is_question else []
    changes[home].append(answer)
    return changes
