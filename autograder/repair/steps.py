"""Turn a submitted notebook into one that is ready to run, mark and show."""

from collections.abc import Collection
from dataclasses import dataclass

from nbformat import NotebookNode

from autograder.repair import answers, cell_boundaries, instructor_cells, matching, placing, written
from autograder.repair.draft import Draft, Piece
from autograder.repair.stray_text import fill_empty_answers
from autograder.repair.template import READ_ONLY, SOLUTIONS, Kind, Slot
from labkit.notebooks.labels import grade_id_of
from labkit.notebooks.reading import clean_json, give_ids
from labkit.notebooks.values import as_count

_STEPS = (
    # 1. Cut the code into the right cells. Unchanged cells are matched early, to be left alone.
    cell_boundaries.rejoin_functions,
    matching.match_unchanged,
    cell_boundaries.revive_code,
    cell_boundaries.split_merged,
    # 2. Tell which cell of the template each one is, from the surest sign to the weakest.
    matching.match_functions,
    matching.match_labels,
    matching.match_similar,
    matching.match_copies,
    matching.match_by_place,
    # 3. Find the answers. Read-only cells come first, because an answer may be typed into one.
    instructor_cells.restore_read_only,
    answers.retype_answers,
    answers.adopt_answers,
    answers.remove_stubs,
    written.gather_written,
    # 4. Put in what is still missing. Tests come last, because each goes below its answer.
    instructor_cells.restore_setup,
    placing.restore_missing,
    placing.place_tests,
    # 5. Leave each label to one cell. Which copy of an answer counts depends on its test's place.
    answers.choose_answers,
    instructor_cells.unlabel_edited,
)


@dataclass
class Repaired:
    submitted: NotebookNode
    notebook: NotebookNode  # its cells share their lists of outputs with those of `submitted`
    notes: list[str]  # they name cells of the template, and never quote the student
    answered: int  # how many answers differ from their stubs
    filled: list[str]  # the empty answers that were given the student's stray text


def repair(draft: Draft, other_files: Collection[str] = ()) -> Repaired:
    """Return the student's cells with each nbgrader cell of the template among them exactly once.

    `other_files` names what else the student handed in. The submitted notebook is not changed.
    """
    template = draft.template
    for step in _STEPS:
        step(draft)
    _note_lost_labels(draft)
    answered = sum(piece.kind in SOLUTIONS and not piece.is_blank for piece in draft.pieces)
    filled = fill_empty_answers(draft, other_files)
    unused = set(template.slots)
    cells, plain = [], []
    for piece in draft.pieces:
        cells.append(_cell(piece))
        if piece.slot in unused:
            unused.remove(piece.slot)
        else:
            plain.append(cells[-1])
    give_ids(plain, reserved=[slot.cell.id for slot in template.slots])
    metadata = clean_json(template.metadata)
    notebook = NotebookNode(cells=cells, metadata=metadata, nbformat=4, nbformat_minor=5)
    return Repaired(draft.submitted, notebook, list(draft.notes), answered, filled)


def _note_lost_labels(draft: Draft) -> None:
    for piece in draft.pieces:
        if piece.slot and piece.origin and piece.kind is Kind.ANSWER:
            moved = piece.claim is not piece.slot and draft.claims[piece.slot]
            if moved or (grade_id_of(piece.origin) and piece.claim not in (piece.slot, None)):
                draft.note(f"The answer to {piece.slot.name} was found in another cell.")


def _cell(piece: Piece) -> NotebookNode:
    origin = piece.origin or NotebookNode()
    cell = NotebookNode(
        cell_type=piece.cell_type,
        id=origin.get("id", ""),
        metadata=NotebookNode(),
        source=piece.source,
    )
    attachments = piece.attachments
    if slot := piece.slot:
        cell["cell_type"], cell["id"] = slot.cell["cell_type"], slot.cell["id"]
        cell["metadata"] = clean_json(slot.cell["metadata"])
        if _shows_template(piece, slot):
            cell["source"], attachments = slot.cell["source"], slot.cell.get("attachments", {})
    if cell["cell_type"] == "code":
        saved = piece.kind is not Kind.TEST
        cell["execution_count"] = as_count(origin.get("execution_count")) if saved else None
        cell["outputs"] = piece.outputs if saved else []
    elif attachments:
        cell["attachments"] = clean_json(attachments)
    return cell


def _shows_template(piece: Piece, slot: Slot) -> bool:
    """A blank answer gets the stub back to the letter, which is how nbgrader knows it for blank."""
    if slot.kind in SOLUTIONS:
        return piece.is_untouched or (piece.is_blank and not slot.binds)
    return slot.kind in READ_ONLY or piece.is_untouched
