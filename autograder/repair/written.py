"""Gather each written answer into its cell, wherever the student typed it."""

from autograder.repair.draft import Draft, Piece
from autograder.repair.sections import as_prose, sort_by_question
from autograder.repair.template import Kind, Slot, Template
from autograder.repair.text import added_text, without
from labkit.notebooks.statements import squash


def gather_written(draft: Draft) -> None:
    template = draft.template
    if not template.of_kind(Kind.WRITTEN):
        return
    sections, taken = sort_by_question(draft), draft.by_slot()
    changes: dict[Piece, list[Piece]] = {}
    for slot, section in sections.items():
        texts = {piece: _own_words(piece, slot, template) for piece in section.under}
        if not any(texts.values()):
            # The cell below can hold the answer only by having been merged with it.
            hosts = [
                template.question(slot),
                *([] if texts else template.slots[slot.index + 1 :][:1]),
            ]
            pieces = [p for host in hosts if host for p in taken.get(host, []) if p not in changes]
            texts |= _typed_into(pieces, slot, template)
        if not any(texts.values()):
            texts |= {piece: _own_words(piece, slot, template) for piece in section.elsewhere}
        if texts:
            changes |= _merge(draft, slot, texts)
    draft.replace(changes)


def _own_words(piece: Piece, slot: Slot, template: Template) -> str:
    """Return the student's words in the piece, without released cells that were merged into it."""
    if piece.key == slot.key or piece.as_released:
        return ""
    text = (as_prose(piece) if piece.is_code else "") or piece.source
    for other in template.slots[max(slot.index - 1, 0) : slot.index + 2]:
        is_distinctive = other.kind is Kind.PROSE and len(other.words) > 3
        if is_distinctive and (rest := without(text, other.released)) is not None:
            text = rest
    return "" if squash(text) in ("", slot.key) else text


def _typed_into(hosts: list[Piece], slot: Slot, template: Template) -> dict[Piece, str]:
    texts = {}
    for piece in hosts:
        if (
            piece.slot
            and piece.kind is Kind.PROSE
            and not (piece.is_untouched or piece.as_released)
        ):
            added = piece.part(added_text(piece.source, piece.slot.released), "markdown")
            if text := _own_words(added, slot, template):
                texts[piece] = text
    return texts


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
    changes = {
        piece: [Piece.restored(piece.slot)] if piece.slot and piece.slot is not slot else []
        for piece in texts
    }
    is_above = home.slot is not None and home.slot.index > slot.index
    changes[home].insert(0 if is_above else 1, answer)
    return changes
