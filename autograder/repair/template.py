"""What an assignment's notebook should hold, worked out once for the whole class."""

import enum
import functools
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.nbgraderformat import SCHEMA_VERSION, MetadataValidator, ValidationError

from autograder.course.errors import UserError
from autograder.repair.cells import MADE_UP_ID, clean_cell, give_ids
from autograder.repair.code import Block, names_in, split_blocks
from autograder.repair.text import squash, words_of
from autograder.repair.values import as_dict, as_list, clean_json

SETUP_TAG = "setup"
DISPLAY_TAG = "display"
_validator = functools.cache(MetadataValidator)


class Kind(enum.Enum):
    PROSE = enum.auto()
    CODE = enum.auto()  # given code that the student may change
    SETUP = enum.auto()
    DISPLAY = enum.auto()
    ANSWER = enum.auto()  # code that the student writes
    WRITTEN = enum.auto()  # text that the student writes
    TEST = enum.auto()
    LOCKED = enum.auto()
    TASK = enum.auto()


SOLUTIONS = (Kind.ANSWER, Kind.WRITTEN)
READ_ONLY = (Kind.TEST, Kind.LOCKED, Kind.TASK)


@dataclass(eq=False)
class Slot:
    """One cell of the template."""

    index: int
    kind: Kind
    cell: NotebookNode  # as it goes into a repaired notebook, hidden tests included
    released: str  # the source that students were given
    grade_id: str
    functions: frozenset[str] = frozenset()  # those that this answer, and no other cell, defines
    variables: frozenset[str] = frozenset()  # those that this answer sets
    answers: list["Slot"] = field(default_factory=list, repr=False)  # those that this test tests

    def __post_init__(self) -> None:
        self.is_code: bool = self.cell.cell_type == "code"
        self.key = squash(self.released)
        self.words = words_of(self.released)
        self.blocks: list[Block] = split_blocks(self.released) if self.is_code else []
        self.statements = [block.key for block in self.blocks if block.key]
        self.binds = frozenset(name for block in self.blocks for name in block.binds)

    @property
    def name(self) -> str:
        """What a note calls the cell."""
        return next(iter(self.functions)) if len(self.functions) == 1 else self.grade_id


class Template:
    """An assignment's cells, indexed for matching. It keeps no answer and no mark scheme."""

    def __init__(self, instructor: NotebookNode, student: NotebookNode) -> None:
        cells = [cell for cell in map(clean_cell, student.cells) if cell is not None]
        give_ids(cells)
        full = {grade_id_of(cell): cell.source for cell in instructor.cells}
        self.metadata = clean_json(student.metadata)
        self.slots = [_slot(index, cell, full) for index, cell in enumerate(cells)]
        self.by_grade_id = {slot.grade_id: slot for slot in self.slots if slot.grade_id}
        if len(self.by_grade_id) < sum(bool(slot.grade_id) for slot in self.slots):
            raise UserError("Two cells of the assignment have the same nbgrader id. Rename one.")
        self.by_id = {s.cell.id: s for s in self.slots if not s.cell.id.startswith(MADE_UP_ID)}
        self.by_key: dict[str, list[Slot]] = defaultdict(list)
        for slot in self.slots:
            for key in {slot.key, squash(slot.cell.source)} - {""}:
                self.by_key[key].append(slot)
        self._name_answers(full)
        self.by_function = {name: slot for slot in self.slots for name in slot.functions}
        self._link_tests()

    def of_kind(self, *kinds: Kind) -> list[Slot]:
        return [slot for slot in self.slots if slot.kind in kinds]

    def question(self, slot: Slot) -> Slot | None:
        """Return the text cell above an answer, with nothing but given code between them."""
        for index in reversed(range(slot.index)):
            above = self.slots[index]
            if above.kind not in (Kind.CODE, Kind.DISPLAY):
                return None if above.is_code or above.kind is Kind.WRITTEN else above
        return None

    def is_stub(self, block: Block) -> bool:
        """Is this an exercise's function with nothing filled in?"""
        slot = self.by_function.get(block.function or "")
        return slot is not None and (block.is_hollow or block.key in slot.statements)

    def _name_answers(self, full: dict[str, str]) -> None:
        tested = names_in(" ".join(slot.cell.source for slot in self.of_kind(Kind.TEST)))
        owners = Counter(
            n for slot in self.slots if slot.kind is not Kind.ANSWER for n in slot.binds
        )
        for slot in self.of_kind(Kind.ANSWER):
            solved = split_blocks(full.get(slot.grade_id, ""))
            given = {block.key for block in solved if not block.is_hollow}
            stubs = {b.function for b in slot.blocks if b.function and b.key not in given}
            asked = {name for block in solved for name in block.binds} & tested - slot.binds
            slot.functions = frozenset(stubs | asked.intersection(b.function for b in solved))
            slot.variables = slot.binds | asked
            owners.update(slot.variables)
        for slot in self.of_kind(Kind.ANSWER):
            slot.functions = frozenset(name for name in slot.functions if owners[name] == 1)

    def _link_tests(self) -> None:
        above: list[Slot] = []
        for slot in self.of_kind(Kind.ANSWER, Kind.TEST):
            if slot.kind is Kind.ANSWER:
                above.append(slot)
                continue
            mentioned = names_in(slot.cell.source)
            slot.answers = [answer for answer in above if answer.functions & mentioned]
            if above and not (slot.answers and above[-1].functions):
                slot.answers.append(above[-1])


def label_of(cell: NotebookNode) -> dict[str, Any]:
    """Return the cell's nbgrader metadata, if it has any that gives it a role."""
    label = as_dict(cell["metadata"].get("nbgrader"))
    return label if any(map(label.get, ("grade", "solution", "locked", "task"))) else {}


def grade_id_of(cell: NotebookNode) -> str:
    grade_id = label_of(cell).get("grade_id")
    return grade_id if isinstance(grade_id, str) else ""


def _slot(index: int, cell: NotebookNode, full: dict[str, str]) -> Slot:
    released, grade_id = cell.source, grade_id_of(cell)
    if not label_of(cell):
        cell.metadata.pop("nbgrader", None)
    elif not grade_id:
        raise UserError(f"Cell {index + 1} of the assignment has no nbgrader id. Give it one.")
    kind = _kind(cell)
    if kind in (Kind.TEST, Kind.LOCKED):
        cell.source = full.get(grade_id, released)
    if grade_id:
        _renew_label(cell)
    if cell.cell_type == "code":
        cell.update(outputs=[], execution_count=None)
    return Slot(index, kind, cell, released, grade_id)


def _renew_label(cell: NotebookNode) -> None:
    """Bring the nbgrader metadata to today's schema, with the checksum of the cell as it is now."""
    validator = _validator()
    label = validator.upgrade_cell_metadata(cell).metadata.nbgrader
    label.update(schema_version=SCHEMA_VERSION, cell_type=cell.cell_type)
    label.pop("checksum", None)
    try:
        validator.validate_cell(cell)
    except ValidationError as error:
        fault = error.message.partition(":")[0]
        raise UserError(f"Mend the nbgrader metadata of cell {label.grade_id}: {fault}.") from None
    label.checksum = utils.compute_checksum(cell)


def _kind(cell: NotebookNode) -> Kind:
    is_code = cell.cell_type == "code"
    if utils.is_solution(cell):
        return Kind.ANSWER if is_code else Kind.WRITTEN
    if utils.is_task(cell):
        return Kind.TASK
    if utils.is_locked(cell):
        return Kind.TEST if utils.is_grade(cell) else Kind.LOCKED
    if not is_code:
        return Kind.PROSE
    tags = as_list(cell.metadata.get("tags"))
    return Kind.SETUP if SETUP_TAG in tags else Kind.DISPLAY if DISPLAY_TAG in tags else Kind.CODE
