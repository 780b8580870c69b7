"""What an assignment's notebook should hold, worked out once for the whole class."""

import enum
import functools
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from nbformat import NotebookNode
from nbgrader import utils

from autograder.course.cells import has_points, is_test
from autograder.course.sheet import Sheet
from autograder.repair.text import letters, words_of
from labkit.notebooks.labels import DISPLAY_TAG, SETUP_TAG, grade_id_of, has_tag
from labkit.notebooks.reading import MADE_UP_ID
from labkit.notebooks.statements import Statement, names_in, split_statements, squash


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
        self.statements = split_statements(self.released) if self.is_code else ()
        self.statement_keys = [statement.key for statement in self.statements if statement.key]
        self.binds = frozenset(name for statement in self.statements for name in statement.binds)

    @property
    def is_marked(self) -> bool:
        """Is it an answer that a person reads?"""
        return self.kind is Kind.WRITTEN or (self.kind is Kind.ANSWER and has_points(self.cell))

    @property
    def name(self) -> str:
        """What a note calls the cell."""
        return next(iter(self.functions)) if len(self.functions) == 1 else self.grade_id


class Template:
    """An assignment's cells, indexed for matching. It keeps no answer and no mark scheme."""

    def __init__(self, sheet: Sheet) -> None:
        self.metadata = sheet.student.metadata
        self.slots = [
            Slot(index, _kind(cell), cell, released, grade_id_of(cell))
            for index, (cell, released) in enumerate(zip(sheet.cells, sheet.released, strict=True))
        ]
        self.by_grade_id = {slot.grade_id: slot for slot in self.slots if slot.grade_id}
        self.by_id = {s.cell.id: s for s in self.slots if not s.cell.id.startswith(MADE_UP_ID)}
        self.by_key: dict[str, list[Slot]] = defaultdict(list)
        for slot in self.slots:
            for key in {slot.key, squash(slot.cell.source)} - {""}:
                self.by_key[key].append(slot)
        self.letters = letters("\n".join(sheet.released))
        self.lines = {letters(line) for text in sheet.released for line in text.split("\n")} - {""}
        self._name_answers(sheet.full_sources)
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

    def introduced_answers(self) -> dict[Slot, Slot]:
        """Map each answer that a person marks, and the cells that introduce it, to that answer."""
        found: dict[Slot, Slot] = {}
        for slot in filter(lambda slot: slot.is_marked, self.slots):
            question = self.question(slot)
            first = question.index if question else max(slot.index - 1, 0)
            found |= {
                above: slot for above in self.slots[first : slot.index] if not above.is_marked
            }
            found[slot] = slot
        return found

    def is_stub(self, statement: Statement) -> bool:
        """Is this an exercise's function with nothing filled in?"""
        slot = self.by_function.get(statement.function or "")
        return slot is not None and (
            statement.is_empty_function or statement.key in slot.statement_keys
        )

    def _name_answers(self, full: dict[str, str]) -> None:
        tested = names_in(" ".join(slot.cell.source for slot in self.of_kind(Kind.TEST)))
        owners = Counter(
            n for slot in self.slots if slot.kind is not Kind.ANSWER for n in slot.binds
        )
        for slot in self.of_kind(Kind.ANSWER):
            solved = split_statements(full.get(slot.grade_id, ""))
            given = {statement.key for statement in solved if not statement.is_empty_function}
            stubs = {b.function for b in slot.statements if b.function and b.key not in given}
            asked = {name for statement in solved for name in statement.binds} & tested - slot.binds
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


template_of = functools.lru_cache(Template)


def _kind(cell: NotebookNode) -> Kind:
    is_code = cell.cell_type == "code"
    if utils.is_solution(cell):
        return Kind.ANSWER if is_code else Kind.WRITTEN
    if utils.is_task(cell):
        return Kind.TASK
    if utils.is_locked(cell):
        return Kind.TEST if is_test(cell) else Kind.LOCKED
    if not is_code:
        return Kind.PROSE
    if has_tag(cell, SETUP_TAG):
        return Kind.SETUP
    return Kind.DISPLAY if has_tag(cell, DISPLAY_TAG) else Kind.CODE
