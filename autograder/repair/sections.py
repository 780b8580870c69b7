"""Find the student's prose, and the question that each piece of it stands under."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest

from autograder.repair.draft import Draft, Piece
from autograder.repair.template import Kind, Slot, Template

_CALLED_AN_ANSWER = re.compile(r"\W*+(my |written )?(answers?|response|q(uestion)? ?\d)\b", re.I)
_NUMBERED = re.compile(r"\W*+(?:q|question|answer) ?(\d)\b", re.I)
_MAIN_HEADING = re.compile(r"(---\s*+)?##? ")
_SENTENCE = re.compile(r"\s*+(?:[^\W\d][\w'’-]*+[,.:;]?+ ++){4}")
_KEYWORD = re.compile(r"\s*+(from|import|for|if|while|with|assert|del|try|global|raise|print)\b")
_STRING_QUOTES = re.compile(r"\A[rR]?(\"{3}|'{3}|[\"'])|(\"{3}|'{3}|[\"'])\Z")
_TOPIC_WORDS = 3  # long words in common with a question that show a text to be about it
_ESSAY_WORDS = 8


@dataclass
class Section:
    """The candidates for one written answer."""

    under: list[Piece] = field(default_factory=list)  # its own cell, and the text next to it
    elsewhere: list[Piece] = field(default_factory=list)  # wanted only if there is nothing else


def sort_by_question(draft: Draft) -> dict[Slot, Section]:
    template, taken = draft.template, draft.by_slot()
    sections = {slot: Section() for slot in template.of_kind(Kind.WRITTEN)}
    opens = {above: slot for slot in sections for above in _lead_up(template, slot)}
    opens |= {slot: slot for slot in sections}
    absent = [slot for slot in sections if slot not in taken]
    # The cell of a question that the student had may be anywhere, without its metadata.
    moved = next((slot for slot in absent if template.question(slot) in taken), None)
    lost = {above: s for s in absent for above in template.slots[max(s.index - 2, 0) : s.index]}
    # Where released prose can be proved to be so, any other is the student's.
    proven = any(piece.kind is Kind.PROSE and piece.as_released for piece in draft.pieces)
    current: Slot | None = None  # the question that we are under
    passed: Slot | None = None  # the last question, until the next part that is graded
    # In a header, under a task, or under a part that the template no longer has.
    closed = any(slot.kind is Kind.PROSE for slot in taken)
    for piece, below in zip_longest(draft.pieces, draft.pieces[1:]):
        if piece.slot:
            if current and _is_borrowed(piece.slot, current, taken, template):
                piece.slot = current
            current, closed = opens.get(piece.slot), piece.kind is Kind.TASK
            passed = current or lost.get(piece.slot) or (None if piece.slot.grade_id else passed)
            if piece.slot in sections:
                sections[piece.slot].under.append(piece)
        elif piece.foreign or (below and below.foreign and not piece.is_code):
            current, closed = None, True
        elif piece.as_released or not as_prose(piece):
            continue
        elif current and not proven and _is_other_part(piece, current, sections, template):
            current, closed = None, True
        elif current:
            sections[current].under.append(piece)
        elif not closed and (slot := _question_for(piece, [*sections], passed or moved, template)):
            sections[slot].elsewhere.append(piece)
    return sections


def as_prose(piece: Piece) -> str:
    """Return the piece as prose: a code cell is prose if it holds only comments, or sentences."""
    if not piece.is_code:
        return piece.source.strip()
    if all(not statement.key for statement in piece.statements):
        return re.sub(r"(?m)^[ \t]*+#+ ?", "", piece.source).strip()
    if all(statement.is_string for statement in piece.statements):
        return _STRING_QUOTES.sub("", piece.source.strip()).strip()
    is_sentence = _SENTENCE.match(piece.source) and not _KEYWORD.match(piece.source)
    return piece.source.strip() if is_sentence else ""


def _lead_up(template: Template, slot: Slot) -> list[Slot]:
    question = template.question(slot)
    return template.slots[question.index if question else max(slot.index - 1, 0) : slot.index]


def _is_borrowed(
    slot: Slot, current: Slot, taken: dict[Slot, list[Piece]], template: Template
) -> bool:
    """Is this a copy of one answer's cell that stands under another question?"""
    if slot.kind is not Kind.WRITTEN or len(taken[slot]) == 1:
        return False
    return slot.index < current.index or template.question(slot) in taken


def _is_other_part(
    piece: Piece, slot: Slot, sections: dict[Slot, Section], template: Template
) -> bool:
    """Is this a heading below the answer that has nothing to do with the question?"""
    if piece.is_code or not sections[slot].under or not _MAIN_HEADING.match(piece.source):
        return False
    called = _CALLED_AN_ANSWER.match(piece.source) and not _NUMBERED.match(piece.source)
    return not called and _common_words(piece, slot, template) < _TOPIC_WORDS


def _question_for(
    piece: Piece, slots: list[Slot], passed: Slot | None, template: Template
) -> Slot | None:
    """Return the question that a text far from any of them names, speaks of or follows."""
    number = _NUMBERED.match(piece.source)
    if number and 0 < int(number[1]) <= len(slots):
        return slots[int(number[1]) - 1]
    best = max(slots, key=lambda slot: _common_words(piece, slot, template))
    if not piece.is_code and _common_words(piece, best, template) >= _TOPIC_WORDS:
        return best
    if _CALLED_AN_ANSWER.match(piece.source):
        return passed or best
    is_essay = len(piece.words) >= _ESSAY_WORDS and not _MAIN_HEADING.match(piece.source)
    return passed if is_essay and not piece.is_code else None


def _common_words(piece: Piece, slot: Slot, template: Template) -> int:
    question = template.question(slot)
    return sum(len(word) > 4 for word in question.words & piece.words) if question else 0
