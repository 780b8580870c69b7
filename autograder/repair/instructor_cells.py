"""Put the instructor's text back in the cells that are the instructor's, and keep the student's."""

from collections.abc import Sequence

from autograder.repair.draft import Draft, Piece
from autograder.repair.matching import SIMILAR
from autograder.repair.template import READ_ONLY, Kind, Slot
from autograder.repair.text import added_text, share, words_of
from labkit.notebooks.statements import Statement, join_statements, split_statements


def restore_read_only(draft: Draft) -> None:
    """Restore edited test, locked and task cells. What the student added gets a cell of its own."""
    changes = {}
    for piece in draft.pieces:
        slot = piece.slot
        if slot is None or slot.kind not in READ_ONLY:
            continue
        if piece.is_untouched and piece.cell_type == slot.cell.cell_type:
            continue
        restored = piece.rewritten(slot.released, slot.cell.cell_type)
        if piece.as_released:
            changes[piece] = [restored]
            draft.note(f"{describe(slot)} has changed since this copy; the new one was used.")
            continue
        if slot.is_code:
            changes[piece] = [*_added_code(piece, slot), restored]
        else:
            changes[piece] = [restored, *_added_prose(piece, slot)]
        draft.note(f"{describe(slot)} was not as released, and was restored.")
    draft.replace(changes)


def describe(slot: Slot) -> str:
    role = {Kind.TEST: "test", Kind.TASK: "task", Kind.LOCKED: "locked"}.get(slot.kind, "answer")
    return f"The {role} cell {slot.name}"


def _added_code(piece: Piece, slot: Slot) -> list[Piece]:
    given = split_statements(slot.cell.source)
    own = [statement for statement in piece.statements if not _is_variant(statement, given, slot)]
    return [piece.part(join_statements(own))] if any(statement.key for statement in own) else []


def _is_variant(statement: Statement, given: Sequence[Statement], slot: Slot) -> bool:
    """Is it one of the cell's own statements, perhaps altered? Those must not run twice."""
    if statement.binds:
        return statement.binds <= slot.binds or any(statement.key == other.key for other in given)
    words = words_of(statement.code)
    is_alike = any(share(words, words_of(other.code)) >= SIMILAR for other in given)
    return is_alike or statement.key.startswith("assert")


def _added_prose(piece: Piece, slot: Slot) -> list[Piece]:
    added = added_text(piece.source, slot.released)
    is_replaced = not added and piece.key and piece.words.isdisjoint(slot.words)
    text = piece.source if is_replaced else added
    return [piece.part(text, "markdown")] if text else []


def restore_setup(draft: Draft) -> None:
    """Run the released setup cell before any exercise, and then the student's version of it."""
    taken = draft.by_slot()
    for slot in draft.template.of_kind(Kind.SETUP):
        copies = taken.get(slot, [])
        for piece in copies:
            piece.slot = None
        place = _first_use(draft, slot)
        first = draft.pieces.index(copies[0]) if copies else len(draft.pieces)
        if copies and first <= place:
            copies[0].slot = slot
            if copies[0].is_untouched and copies[0].is_code:
                continue
            copies[0].slot = None
            place = first
            draft.note("The setup cell was not as released; the released one was run first.")
        else:
            place = min(place, _first_own_code(draft))
            draft.note("The setup cell was missing from the top, and was restored.")
        draft.pieces.insert(place, Piece.restored(slot))


def _first_use(draft: Draft, setup: Slot) -> int:
    later = (
        number
        for number, piece in enumerate(draft.pieces)
        if piece.slot and piece.slot.is_code and piece.slot.index > setup.index
    )
    return next(later, len(draft.pieces))


def _first_own_code(draft: Draft) -> int:
    own = (number for number, piece in enumerate(draft.pieces) if piece.is_code and not piece.slot)
    return next(own, len(draft.pieces))


def unlabel_edited(draft: Draft) -> None:
    """Make plain cells of edited display, code and prose cells, and of repeated locked ones."""
    seen = set()
    for piece in draft.pieces:
        if piece.kind in (Kind.LOCKED, Kind.TASK):
            piece.slot = None if piece.slot in seen else piece.slot
            seen.add(piece.slot)
        elif piece.slot and piece.kind in (Kind.DISPLAY, Kind.CODE, Kind.PROSE):
            same = piece.is_untouched or (piece.kind is Kind.DISPLAY and piece.as_released)
            if not same or piece.cell_type != piece.slot.cell.cell_type:
                piece.slot = None
