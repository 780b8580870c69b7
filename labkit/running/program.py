"""Turn a notebook's cells into the steps that the runner takes.

In an assignment with specs each statement is a step, so that a line that fails costs only itself.
In any other, each cell is a step, as in nbgrader.
"""

import ast
import copy
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from labkit.notebooks.labels import Cell, grade_id_of
from labkit.notebooks.misplaced_code import code_and_words, split_functions
from labkit.notebooks.statements import ANY_NAME, WRAPS_PYTHON, Statement, split_statements, squash
from labkit.running.plan import Plan, Test, text_key

MOST_STATEMENTS = 5000  # a notebook with more is run cell by cell


@dataclass
class Step:
    """Code to run, or else a `test` to judge. `cell` is None for the instructor's added code."""

    cell: int | None
    statements: Sequence[Statement] = ()
    test: Test | None = None
    is_display: bool = False
    changes: set[str] = field(default_factory=set)  # the global names that it may change

    @property
    def source(self) -> str:
        return "\n".join(statement.text for statement in self.statements)


class Program:
    def __init__(self, cells: Sequence[Cell], plan: Plan, run_all: bool = False) -> None:
        self._plan = plan
        labels = [grade_id_of(cell) for cell in cells]
        sources = [cell["source"] if cell["cell_type"] == "code" else None for cell in cells]
        if plan.has_specs:
            self._find_misplaced_code(cells, sources)
        code = {number: source for number, source in enumerate(sources) if source}
        self.code = "\n".join(code.values())
        self._answered = self._answered_in(code.values())
        count = sum(len(split_statements(source)) for source in code.values())
        self._by_statement = plan.has_specs and count <= MOST_STATEMENTS
        self.steps = [
            *self._given_steps(labels, list(code.values())),
            *(step for n, source in code.items() for step in self._steps(n, source, labels[n])),
        ]
        self._uses: dict[str, set[str]] = defaultdict(set)
        self._follow_names()
        # A course that tags no cell for display expects its markers to see every output.
        if plan.display and not run_all:
            self._leave_out_unneeded(labels)

    def names_behind(self, test: Test) -> set[str]:
        """Return the global names that a test's result can depend on, directly or not."""
        own = split_statements(test.source)
        pending = {name for statement in own for name in statement.needs}
        pending -= {name for statement in own for name in statement.binds}
        return self._names_reached(pending | ({test.exercise} if test.exercise else set()))

    def _names_reached(self, names: set[str]) -> set[str]:
        """Return these names, and all that their values can depend on."""
        pending, found = names | {ANY_NAME}, set[str]()
        while pending:
            found.add(name := pending.pop())
            pending |= self._uses.get(name, set()) - found
        return found

    def narrowed(
        self, names: set[str], cells: Collection[int] = (), test: Test | None = None
    ) -> "Program":
        """Keep this test, the steps of these cells, and all that they and these names need."""
        own = (statement for s in self.steps if s.cell in cells for statement in s.statements)
        names = self._names_reached(names.union(*(statement.needs for statement in own)))
        program = copy.copy(self)
        program.steps = [
            step
            for step in self.steps
            if (step.test is test if step.test else step.changes & names or step.cell in cells)
        ]
        return program

    def _follow_names(self) -> None:
        set_by_calling: dict[str, frozenset[str]] = {}
        for step in self.steps:
            for statement in step.statements:
                called = statement.needs & set_by_calling.keys()
                indirect = frozenset().union(*(set_by_calling[name] for name in called))
                if statement.function and (later := indirect | statement.sets_when_called):
                    set_by_calling[statement.function] = later
                for name in statement.changes | (set() if statement.function else indirect):
                    step.changes.add(name)
                    self._uses[name] |= statement.needs

    def _find_misplaced_code(self, cells: Sequence[Cell], sources: list[str | None]) -> None:
        for run in list(split_functions(sources)):
            joined = "\n".join(sources[number] or "" for number in run)
            sources[run.start : run.stop] = [joined, *[""] * (len(run) - 1)]
        missing = self._plan.stubs.keys() - self._answered_in(filter(None, sources))
        for number, cell in reversed(list(enumerate(cells))):
            text = cell["source"]
            if sources[number] is None and any(f"def {name}" in text for name in missing):
                was_code = cell["cell_type"] == "raw" or bool(grade_id_of(cell))
                code, _ = code_and_words(text, was_code)
                found = missing & self._answered_in([code])
                if found and text_key(text) not in self._plan.prose:
                    sources[number], missing = code, missing - found

    def _answered_in(self, sources: Iterable[str]) -> set[str]:
        statements = (statement for source in sources for statement in split_statements(source))
        return {name for s in statements if not self._is_stub(s) for name in s.binds}

    def _is_stub(self, statement: Statement) -> bool:
        released = self._plan.stubs.get(statement.function or "")
        return released is not None and (statement.is_empty_function or statement.key == released)

    def _given_steps(self, labels: list[str], sources: list[str]) -> Iterator[Step]:
        """The setup runs first, and so does any locked cell that the notebook lacks."""
        if self._plan.has_specs:
            present = set(map(squash, sources))
            lacking = [
                source
                for label, source in self._plan.locked.items()
                if label not in labels and squash(source) not in present
            ]
            setup = [] if sources[: len(self._plan.setup)] == self._plan.setup else self._plan.setup
            yield from (Step(None, split_statements(source)) for source in [*setup, *lacking])

    def _steps(self, cell: int, source: str, label: str) -> Iterator[Step]:
        plan, key = self._plan, squash(source)
        statements: Sequence[Statement] = split_statements(source)
        is_display = text_key(source) in plan.display
        if is_display or source in plan.setup or source == plan.locked.get(label):
            yield Step(cell, statements, is_display=is_display)
            return
        plain = (test for test in plan.tests if not test.exercise)
        test = next((t for t in plain if label == t.id or key == squash(t.released)), None)
        if test:
            given = {s.key for text in (test.source, test.released) for s in split_statements(text)}
            statements = [statement for statement in statements if statement.key not in given]
        if self._by_statement:
            yield from self._statement_steps(cell, statements)
        elif statements:
            yield Step(cell, statements)
        if test:
            yield Step(cell, test=test)
        elif label in plan.locked:
            yield Step(None, split_statements(plan.locked[label]))

    def _statement_steps(self, cell: int, statements: Sequence[Statement]) -> Iterator[Step]:
        for statement in statements:
            is_replaced = self._is_stub(statement) and statement.function in self._answered
            if not statement.code or is_replaced or WRAPS_PYTHON.match(statement.code):
                continue
            for part in statement.parts:
                test = self._checked_by(part)
                yield Step(cell, test=test) if test else Step(cell, [part])

    def _checked_by(self, statement: Statement) -> Test | None:
        match statement.nodes:
            case [ast.Expr(value=ast.Call(func=ast.Name(id="check"), args=[ast.Name(id=name)]))]:
                return next((test for test in self._plan.tests if test.exercise == name), None)
        return None

    def _leave_out_unneeded(self, labels: list[str]) -> None:
        """Drop display cells and all after the last answer, unless a test needs a name they set."""
        needed = set().union(*map(self.names_behind, self._plan.tests))
        marked = {question.id for question in self._plan.questions}
        sets_needed = [n for n, step in enumerate(self.steps) if step.changes & needed]
        is_graded = [
            n
            for n, step in enumerate(self.steps)
            if step.test or (step.cell is not None and labels[step.cell] in marked)
        ]
        last_display = max((n for n in sets_needed if self.steps[n].is_display), default=-1)
        self.steps = [
            step
            for n, step in enumerate(self.steps[: max([*sets_needed, *is_graded], default=-1) + 1])
            if n <= last_display or not step.is_display
        ]
