"""See that the student's own code, and no stub, is what the tests meet."""

from collections.abc import Sequence

from autograder.repair.draft import Draft, Piece
from autograder.repair.template import Kind
from autograder.repair.text import comment_out
from labkit.notebooks.statements import Statement, squash


def retype_answers(draft: Draft) -> None:
    """Make code of the answer cells that are still text, so that later steps see their stubs."""
    texts = [piece for piece in draft.pieces if piece.kind is Kind.ANSWER and not piece.is_code]
    draft.replace({piece: [piece.rewritten(piece.source)] for piece in texts})


def adopt_answers(draft: Draft) -> None:
    """Find the answers that no `def` gave away, where the answer's own cell is blank or gone."""
    taken = draft.by_slot()
    for slot in draft.template.of_kind(Kind.ANSWER):
        own = taken.get(slot, [])
        if all(piece.is_untouched for piece in own) and (slot.functions or not own):
            for piece in draft.unmatched():
                piece.slot = slot if piece.binds & (slot.functions or slot.variables) else None


def remove_stubs(draft: Draft) -> None:
    """Take out each stub that the student's real answer makes needless."""
    answered, filled = draft.answered_functions(), set()
    for piece in draft.pieces:
        if piece.slot is None or piece.kind is not Kind.ANSWER or piece.is_untouched:
            continue
        assigned = {
            name
            for statement in piece.statements
            if not statement.function
            for name in statement.binds
        }
        answered |= assigned & piece.slot.functions
        if not piece.slot.functions:
            filled.add(piece.slot)
    changes: dict[Piece, list[Piece]] = {}
    for piece in draft.pieces:
        if piece.slot is None or piece.kind is not Kind.ANSWER:
            continue
        stubs = [
            b for b in piece.statements if b.function in answered and draft.template.is_stub(b)
        ]
        if stubs:
            changes[piece] = _without(piece, stubs)
        elif piece.slot in filled and piece.is_untouched:
            changes[piece] = []
        if piece in changes:
            draft.note(
                f"An unfilled copy of {piece.slot.name} was ignored in favour of the answer."
            )
    draft.replace(changes)


def _without(piece: Piece, stubs: Sequence[Statement]) -> list[Piece]:
    released = (
        {squash(statement.text) for statement in piece.slot.statements} if piece.slot else set()
    )
    needless = set(map(id, stubs))
    texts = [
        comment_out(statement.text) if id(statement) in needless else statement.text
        for statement in piece.statements
        # A stub with the student's own remarks in it stays, as a comment.
        if id(statement) not in needless
        or not (squash(statement.text) in released or piece.as_released)
    ]
    rest = piece.rewritten("\n".join(texts).strip("\n"))
    if piece.slot and piece.slot.functions and not rest.binds & piece.slot.functions:
        rest.slot = None
    return [rest] if rest.key else []


def choose_answers(draft: Draft) -> None:
    """Leave each answer's metadata to the one copy that is in force at its first test."""
    taken = draft.by_slot()
    place = {piece: number for number, piece in enumerate(draft.pieces)}
    tests = draft.template.of_kind(Kind.TEST)
    for slot in draft.template.of_kind(Kind.ANSWER):
        copies = taken[slot]
        if len(copies) == 1:
            continue
        ends = [place[taken[test][0]] for test in tests if slot in test.answers]
        above = [piece for piece in copies if place[piece] < min(ends, default=len(place))]
        chosen = (above or copies)[-1]
        for piece in copies:
            piece.slot = slot if piece is chosen else None
        draft.note(f"{slot.name} is answered in several cells; the last one above its test counts.")
