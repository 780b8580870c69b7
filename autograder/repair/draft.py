"""The notebook under repair: a list of pieces that each step reads and changes."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from nbformat import NotebookNode

from autograder.repair.provenance import is_as_released
from autograder.repair.template import Kind, Slot, Template
from autograder.repair.text import code_lines, words_of
from labkit.notebooks.labels import grade_id_of
from labkit.notebooks.statements import Statement, split_statements, squash
from labkit.notebooks.values import as_text


@dataclass(eq=False)
class Piece:
    """A student's cell, a part of one, or a restored cell. Its type and source never change."""

    cell_type: str
    source: str
    origin: NotebookNode | None = None  # the cell that it comes from
    claim: Slot | None = None  # what that cell's metadata says it is
    slot: Slot | None = None  # what we take it to be
    foreign: bool = False  # released by an instructor, but not a cell of this template
    attachments: dict[str, NotebookNode] = field(default_factory=dict)
    outputs: list[NotebookNode] = field(default_factory=list)

    @classmethod
    def restored(cls, slot: Slot) -> "Piece":
        return cls(slot.cell.cell_type, slot.released, slot=slot)

    def part(self, source: str, cell_type: str = "code") -> "Piece":
        """Return a piece of the same cell that is yet to be matched."""
        return Piece(cell_type, source, self.origin, attachments=self.attachments)

    def rewritten(self, source: str, cell_type: str = "code") -> "Piece":
        """Return the piece with another source or type."""
        piece = self.part(source, cell_type)
        piece.claim, piece.slot, piece.outputs = self.claim, self.slot, self.outputs
        return piece

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def kind(self) -> Kind | None:
        return self.slot.kind if self.slot else None

    @property
    def is_untouched(self) -> bool:
        if self.slot is None or self.key != self.slot.key:
            return False
        return not self.slot.is_code or code_lines(self.source) == code_lines(self.slot.released)

    @property
    def is_blank(self) -> bool:
        """Does it hold nothing that the student wrote?"""
        return self.is_untouched or self.as_released or not (self.key and self.origin is not None)

    @cached_property
    def as_released(self) -> bool:
        """Is this provably an instructor's text, though perhaps of an earlier release?"""
        cell = self.origin
        return cell is not None and self.source == cell["source"] and is_as_released(cell)

    @cached_property
    def key(self) -> str:
        return squash(self.source)

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.source)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return split_statements(self.source) if self.is_code else ()

    @cached_property
    def defines(self) -> frozenset[str]:
        return frozenset(name for statement in self.statements for name in statement.defines)

    @cached_property
    def binds(self) -> frozenset[str]:
        return frozenset(name for statement in self.statements for name in statement.binds)


class Draft:
    def __init__(self, submitted: NotebookNode, template: Template) -> None:
        self.submitted, self.template = submitted, template
        self.pieces = [_piece(cell, template) for cell in submitted["cells"]]
        self.claims = Counter(piece.claim for piece in self.pieces)
        self.spare_texts: list[str] = []
        self.notes: dict[str, None] = {}  # an ordered set

    def note(self, sentence: str) -> None:
        self.notes[sentence] = None

    def unmatched(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.slot is None]

    def by_slot(self) -> dict[Slot, list[Piece]]:
        """Return the pieces taken to be each cell of the template, in the notebook's order."""
        found: dict[Slot, list[Piece]] = {}
        for piece in self.pieces:
            if piece.slot:
                found.setdefault(piece.slot, []).append(piece)
        return found

    def replace(self, changes: dict[Piece, list[Piece]]) -> None:
        self.pieces = [new for old in self.pieces for new in changes.get(old, [old])]

    def needed_by(self, names: Iterable[str]) -> dict[str, int | None]:
        """Return each name that these rest on, and the first piece that runs and sets it."""
        setters: dict[str, list[int]] = {}
        for number, piece in enumerate(self.pieces):
            for name in piece.binds if piece.kind not in (Kind.TEST, Kind.DISPLAY) else ():
                setters.setdefault(name, []).append(number)
        reached = set(names)
        visited: set[int] = set()
        queue = list(reached)
        while queue:
            for number in set(setters.get(queue.pop(), [])) - visited:
                visited.add(number)
                new = {name for b in self.pieces[number].statements for name in b.needs} - reached
                reached |= new
                queue += new
        return {name: setters[name][0] if name in setters else None for name in reached}

    def answered_functions(self) -> set[str]:
        """Return the exercises' functions that some code really defines."""
        return {name for piece in self.pieces for name in self.answered_in(piece)}

    def answered_in(self, piece: Piece) -> set[str]:
        if piece.slot and piece.key == piece.slot.key and piece.kind is not Kind.ANSWER:
            return set()
        return {
            name
            for statement in piece.statements
            for name in statement.defines
            if name in self.template.by_function and not self.template.is_stub(statement)
        }


def _piece(cell: NotebookNode, template: Template) -> Piece:
    grade_id = grade_id_of(cell)
    claim = (
        template.by_grade_id.get(grade_id)
        or template.by_id.get(cell.get("id", ""))
        or template.by_id.get(as_text(cell["metadata"].get("id")))
    )
    if grade_id and claim and not claim.grade_id:
        claim = None  # the id has passed to another cell since this copy was released
    return Piece(
        cell["cell_type"],
        cell["source"],
        origin=cell,
        claim=claim,
        foreign=bool(grade_id) and claim is None,
        attachments=cell.get("attachments", {}),
        outputs=cell.get("outputs", []),
    )
