"""Give every test, and every nbgrader cell that is missing, its place in the notebook."""

from autograder.repair.draft import Draft, Piece
from autograder.repair.instructor_cells import describe
from autograder.repair.template import SOLUTIONS, Kind, Slot
from autograder.repair.text import comment_out


def restore_missing(draft: Draft) -> None:
    """Insert each missing nbgrader cell other than a test. An answer comes with its question."""
    taken = draft.by_slot()
    for slot in draft.template.slots:
        if not slot.grade_id or slot.kind is Kind.TEST or slot in taken:
            continue
        new = [_blank(draft, slot)]
        question = draft.template.question(slot) if slot.kind in SOLUTIONS else None
        if question and question not in taken:
            new.insert(0, Piece.restored(question))
        place = _place_in_order(draft, slot)
        draft.pieces[place:place] = new
        taken |= {piece.slot: [piece] for piece in new if piece.slot}
        blank = " blank" if slot.kind in SOLUTIONS else ""
        draft.note(f"{describe(slot)} was not in the notebook, and was put in{blank}.")


def _blank(draft: Draft, slot: Slot) -> Piece:
    """Return the released cell, commented out if it would override what the student defined."""
    piece = Piece.restored(slot)
    names = slot.functions or slot.binds
    own = (other for other in draft.pieces if other.origin and not other.is_untouched)
    if slot.kind is Kind.ANSWER and any(other.binds & names for other in own):
        return piece.rewritten(comment_out(slot.released))
    return piece


def _place_in_order(draft: Draft, slot: Slot) -> int:
    """Return the place after the nearest cell that comes earlier in the template."""
    pieces = draft.pieces
    earlier = [
        (p.slot.index, n) for n, p in enumerate(pieces) if p.slot and p.slot.index < slot.index
    ]
    place = max(earlier, default=(0, -1))[1] + 1
    if slot.kind is Kind.LOCKED and slot.is_code:
        # Given code goes above everything that may use it.
        later = (n for n, p in enumerate(pieces) if p.slot and p.slot.index > slot.index)
        return min(place, next(later, place))
    while place < len(pieces) and pieces[place].slot is None:
        place += 1
    return place


def place_tests(draft: Draft) -> None:
    """Keep each test at its last occurrence below its answer, or else put it below the answer."""
    taken = draft.by_slot()
    for test in draft.template.of_kind(Kind.TEST):
        copies = taken.get(test, [])
        if copies and _is_below_answers(draft, copies[-1], test, taken):
            if len(copies) > 1:
                draft.replace({copy: [] for copy in copies[:-1]})
                draft.note(f"{describe(test)} is in the notebook more than once; the last counts.")
            continue
        draft.replace({copy: [] for copy in copies})
        draft.pieces.insert(_place_for_test(draft, test), Piece.restored(test))
        fault = "was above its answer, and was moved" if copies else "was missing, and was put in"
        draft.note(f"{describe(test)} {fault}.")


def _is_below_answers(
    draft: Draft, copy: Piece, test: Slot, taken: dict[Slot, list[Piece]]
) -> bool:
    above = set(draft.pieces[: draft.pieces.index(copy)])
    for answer in test.answers:
        early = [piece for piece in taken[answer] if piece in above]
        if not early:
            return False
        late = [piece for piece in taken[answer] if piece not in above]
        if late and _functions(late, answer) - _functions(early, answer):
            return False
    return True


def _functions(pieces: list[Piece], answer: Slot) -> set[str]:
    return {name for piece in pieces for name in piece.binds & answer.functions}


def _place_for_test(draft: Draft, test: Slot) -> int:
    if not test.answers:
        return _place_in_order(draft, test)
    pieces = draft.pieces
    # The given code and the tests that the template has between the answer and this test.
    start = max(answer.index for answer in test.answers)
    between = {slot for slot in draft.template.slots[start : test.index] if slot.is_code}
    between.update(test.answers)
    last = max(number for number, piece in enumerate(pieces) if piece.slot in between)
    helpers = draft.needed_by(name for answer in test.answers for name in answer.functions)
    last = max([last, *filter(None, helpers.values())])
    origin = pieces[last].origin
    while origin and last + 1 < len(pieces) and pieces[last + 1].origin is origin:
        last += 1  # the student ran the whole of a cell that was split since
    return last + 1
