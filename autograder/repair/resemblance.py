"""Is a notebook this assignment? Its exercises tell; what all assignments share does not."""

import re

from autograder.repair.cell_boundaries import code_in_text
from autograder.repair.draft import Draft, Piece
from autograder.repair.template import SOLUTIONS, Kind, Slot, Template
from autograder.repair.text import share
from labkit.notebooks.labels import label_of

SAME_ASSIGNMENT = 0.35
_CHECKED = re.compile(r"^check\((\w+)\)", re.M)
_SAME_QUESTION = 0.7  # the share of words that two wordings have in common
_QUESTION_WORDS = 6


def resemblance(draft: Draft) -> float:
    """Return 0 to 1. From `SAME_ASSIGNMENT` up the notebook is this assignment.

    One exercise is enough, unless those of some other assignment outnumber it. Among notebooks
    that qualify, the one with more of the exercises scores higher.
    """
    pieces, template = draft.pieces, draft.template
    parts = template.of_kind(*SOLUTIONS, Kind.TASK) or template.of_kind(Kind.TEST) or template.slots
    code = [piece if piece.is_code else code_in_text(piece)[0] for piece in pieces]
    defined = {name for piece in code for name in piece.defines}
    checked = {name for p in pieces if p.is_code for name in _CHECKED.findall(p.source)}
    keys = {piece.key for piece in pieces}
    texts = [piece for piece in pieces if not piece.is_code]
    named = {slot for slot in parts if slot.functions & (defined | checked)}
    found = named | {
        slot for slot in parts if slot not in named and _is_shown(slot, template, keys, texts)
    }
    # Ids such as "q1" recur from one assignment to the next, so they count only if nothing differs.
    labelled = {slot for slot in parts if draft.claims[slot]} - found
    if not (found or _has_other_prose(texts, template)):
        found, labelled = {slot for slot in labelled if slot.grade_id}, set()
    if not found:
        return 0.0
    others = max(_other_exercises(pieces, template, checked), 0 if named else len(labelled) // 2)
    own = len(found) / (len(found) + others)
    return own * (0.6 + 0.4 * len(found) / len(parts))


def _is_shown(slot: Slot, template: Template, keys: set[str], texts: list[Piece]) -> bool:
    """Does the notebook have this part's own text, its question or one of its tests?"""
    if slot.kind not in SOLUTIONS and slot.key in keys:
        return True
    tests = (test for test in template.of_kind(Kind.TEST) if slot in test.answers)
    if any(test.key in keys and test.key for test in tests):
        return True
    question = template.question(slot) if slot.kind in SOLUTIONS else slot
    if question is None or len(question.words) < _QUESTION_WORDS:
        return False
    is_unchanged = any(piece.source == question.released for piece in texts)
    return is_unchanged or any(_is_wording_of(question, piece) for piece in texts)


def _is_wording_of(slot: Slot, piece: Piece) -> bool:
    common = share(slot.words, piece.words)
    if common < _SAME_QUESTION:
        return False
    return slot.key in piece.key or share(piece.words, slot.words) >= _SAME_QUESTION


def _has_other_prose(texts: list[Piece], template: Template) -> bool:
    return any(
        piece.key not in template.by_key and not (piece.claim and piece.claim.grade_id)
        for piece in texts
    )


def _other_exercises(pieces: list[Piece], template: Template, checked: set[str]) -> int:
    labels = [label_of(piece.origin) for piece in pieces if piece.foreign and piece.origin]
    answers = {label["grade_id"] for label in labels if label.get("solution")}
    return max(len(answers), len(checked - template.by_function.keys()))
