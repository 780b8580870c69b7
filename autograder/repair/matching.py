"""Decide which cell of the template each piece is: by content first, then metadata, then place."""

from autograder.repair.draft import Draft, Piece
from autograder.repair.template import SOLUTIONS, Kind, Slot
from autograder.repair.text import share

SIMILAR = 0.6  # the share of a released cell's words that an edited one still has
_DISTINCTIVE_LENGTH = 8  # a shorter text, such as a rule, may be the student's own by chance
_GIVEN = (Kind.PROSE, Kind.CODE, Kind.SETUP, Kind.DISPLAY, Kind.LOCKED, Kind.TASK)


def match_unchanged(draft: Draft) -> None:
    """Match the pieces that have a released cell's text."""
    last = -1
    for piece in draft.pieces:
        piece.slot = _same_text(draft, piece, last)
        if near := piece.slot or piece.claim:
            last = near.index


def _same_text(draft: Draft, piece: Piece, last: int) -> Slot | None:
    if piece.claim and piece.key == piece.claim.key:
        return piece.claim
    slots = draft.template.by_key.get(piece.key)
    if not slots:
        return None
    slot = next((slot for slot in slots if slot.index > last), slots[-1])
    if slot.kind is Kind.PROSE and len(slot.key) < _DISTINCTIVE_LENGTH and slot.index != last + 1:
        return None
    if piece.foreign and slot.kind in SOLUTIONS and not slot.functions:
        return None  # every question has the same stub
    return None if is_anonymous_answer(draft, piece) and not slot.functions else slot


def is_anonymous_answer(draft: Draft, piece: Piece) -> bool:
    """Is it the one cell labelled as an answer that content could not identify?"""
    claim = piece.claim
    if claim is None or claim.kind not in SOLUTIONS:
        return False
    return not claim.functions and draft.claims[claim] == 1


def match_functions(draft: Draft) -> None:
    """Match the pieces that define an exercise's function, whatever their metadata says."""
    by_function = draft.template.by_function
    for piece in draft.unmatched():
        if piece.is_code and is_anonymous_answer(draft, piece):
            piece.slot = piece.claim
        elif names := piece.defines & by_function.keys():
            piece.slot = by_function[min(draft.answered_in(piece) or names)]


def match_labels(draft: Draft) -> None:
    """Match pieces by their metadata, unless another piece has a better right."""
    taken = draft.by_slot()
    for piece in draft.unmatched():
        claim = piece.claim
        if claim is None or (claim.is_code and not piece.is_code and not claim.grade_id):
            continue
        if claim not in taken or (claim.kind in SOLUTIONS and not claim.functions):
            piece.slot = claim


def match_similar(draft: Draft) -> None:
    """Match edited or revised cells that have lost their metadata."""
    taken = draft.by_slot()
    free = [piece for piece in draft.unmatched() if not piece.foreign]
    for slot in draft.template.of_kind(*_GIVEN):
        if slot in taken:
            continue
        scores = {p: _similarity(slot, p) for p in free if p.is_code == slot.is_code and not p.slot}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best] >= SIMILAR:
            best.slot = slot


def _similarity(slot: Slot, piece: Piece) -> float:
    if len(slot.words) < 3:
        return 0.0
    kept = share(slot.words, piece.words)
    if not slot.is_code and piece.source.startswith("#"):
        headings = {
            text.partition("\n")[0].partition("(")[0] for text in (slot.released, piece.source)
        }
        kept += SIMILAR * (len(headings) == 1)
    return kept


def match_copies(draft: Draft) -> None:
    """A copy of one answer's cell that stands under another question answers that question."""
    template, taken = draft.template, draft.by_slot()
    introduced, current = template.introduced_answers(), None
    for piece in draft.pieces:
        if (slot := piece.slot) is None:
            continue
        is_copy = slot.kind in SOLUTIONS and len(taken[slot]) > 1
        is_alike = current and is_copy and slot.kind is current.kind
        if (
            current
            and is_alike
            and (slot.index < current.index or template.question(slot) in taken)
        ):
            piece.slot = current
        current = introduced.get(piece.slot or slot)


def match_by_place(draft: Draft) -> None:
    """Match what lies between two known cells to the cells that are missing there."""
    slots, taken = draft.template.slots, set(draft.by_slot())
    start, gap = 0, []
    for piece in [*draft.pieces, None]:
        if piece and piece.slot is None:
            gap.append(piece)
            continue
        end = piece.slot.index if piece and piece.slot else len(slots)
        if gap and (missing := [slot for slot in slots[start:end] if slot not in taken]):
            gap = [piece for piece in gap if piece.key and not piece.foreign]
            _fill_code(gap, missing)
            _fill_prose(gap, missing, before=slots[end] if piece else None)
            taken.update(piece.slot for piece in gap if piece.slot)
        start, gap = end + 1, []


def _fill_code(gap: list[Piece], missing: list[Slot]) -> None:
    pieces = [piece for piece in gap if piece.is_code]
    slots = [slot for slot in missing if slot.is_code]
    aligned = dict(zip(slots, pieces, strict=True)) if len(slots) == len(pieces) else {}
    for slot in slots:
        if slot.kind is Kind.ANSWER and not slot.functions:
            free = [piece for piece in pieces if piece.slot is None]
            setters = [piece for piece in free if piece.binds & slot.variables]
            guesses = setters or [piece for piece in free if piece is aligned.get(slot)] or free
            if guesses:
                guesses[0].slot = slot


def _fill_prose(gap: list[Piece], missing: list[Slot], before: Slot | None) -> None:
    """Recognise prose that was rewritten from scratch, so that it is not taken for an answer."""
    pieces = [piece for piece in gap if not piece.is_code]
    slots = [slot for slot in missing if not slot.is_code]
    pairs = list(zip(pieces, slots, strict=True)) if len(pieces) == len(slots) else []
    if not pairs and pieces and slots and (before is None or slots[-1].index == before.index - 1):
        spare = len(pieces) > 1 or all(slot.kind is not Kind.WRITTEN for slot in slots)
        pairs = [(pieces[-1], slots[-1])] if spare else []
    for piece, slot in pairs:
        # An answer typed where a heading was deleted is not that heading.
        looks_alike = piece.source.startswith("#") == slot.released.startswith("#")
        if slot.kind is Kind.PROSE and looks_alike:
            piece.slot = slot
