"""What the page can ask for: a check, a run, what each verdict depends on, or a file's work."""

import dataclasses
import io
import json
import zipfile
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from labkit import datasets
from labkit.checking.notebook_check import check, recordings_in
from labkit.notebooks.document import Unreadable
from labkit.notebooks.outputs import Output
from labkit.notebooks.statements import split_statements
from labkit.running.plan import Plan, Test, load_plans
from labkit.running.program import Program
from labkit.running.runner import Outcome, Run
from labkit.workbook.advice import SLOW, advice_on
from labkit.workbook.layout import Role, places_of
from labkit.workbook.loading import work_in
from labkit.workbook.page_python import PagePython, libraries_restored

Cells = list[dict[str, Any]]  # as in a notebook, each with its `key`, `role` and `name`
DATA = Path(datasets.__file__).with_name("prepared")


class Workbook:
    """`tell` sends a message to the page. `fetch_handout` returns its zip, or None."""

    def __init__(
        self, description: str, tell: Callable[[str], None], fetch_handout: Callable[[], Any]
    ) -> None:
        described = json.loads(description)
        self._fetch_handout = fetch_handout
        [self._plan] = load_plans(described["plan"].encode()).values()
        self._places = places_of(described["notebook"]["cells"])
        self._recordings = recordings_in(Path.cwd())
        self._tell = lambda **message: tell(json.dumps(message))

    @libraries_restored()
    def answer(self, request: str, file: Any = None) -> str:
        """`file` is a JavaScript array of bytes."""
        match json.loads(request):
            case {"check": test, "cells": cells}:
                return json.dumps(self._check(test, cells))
            case {"review": cells}:
                return json.dumps(self._behind(_handed_in(cells)))
            case {"run": keys, "cells": cells}:
                return json.dumps(self._run(keys, cells))
        return json.dumps(self._load(file.to_bytes()))

    def _check(self, key: str, cells: Cells) -> dict[str, Any]:
        [test], cells = [test for test in self._plan.tests if test.id == key], _handed_in(cells)
        program = self._program_of(test, Program(cells, self._plan), cells)
        self._provide_data(program, [test.source])
        run = Run(program, self._with_only(test), self._recordings, self._python(cells))
        outcome = run.outcomes[key]
        own = [output for n in _answer_to(test, cells) for output in run.outputs.pop(n, [])]
        outputs = [*_errors(run), *own, *([] if test.exercise else outcome.outputs)]
        outputs += advice_on(outputs, outcome.failure) + [SLOW] * bool(run.slow)
        return {
            "status": outcome.verdict.status,
            "points": outcome.verdict.points(test.points),
            "report": self._report(test, outcome),
            "outputs": outputs,
            "behind": self._behind(cells),
        }

    def _program_of(self, test: Test, whole: Program, cells: Cells) -> Program:
        """What this test needs, and the answer above it for the sake of its prints."""
        always = self._or_all(_answer_to(test, cells), _above(test, cells))
        return whole.narrowed(whole.names_behind(test), always, test)

    def _behind(self, cells: Cells) -> dict[str, list[str]]:
        """The page trusts a test's verdict only while these cells are unchanged."""
        whole = Program(cells, self._plan)
        return {t.id: _keys(self._program_of(t, whole, cells), cells) for t in self._plan.tests}

    def _run(self, keys: list[str], cells: Cells) -> dict[str, Any]:
        """Run what the cells of these keys need, and then each of them, sending its outputs."""
        wanted = [cell for cell in cells if cell["key"] in keys]
        apart = (Role.CLOSING, Role.SCRATCH)
        others = [cell for cell in cells if cell not in wanted and cell["role"] not in apart]
        above = [n for n, cell in enumerate(others) if cells.index(cell) < cells.index(wanted[0])]
        needs = {name for c in wanted for s in split_statements(c["source"]) for name in s.needs}
        whole, python = Program(others, self._plan, run_all=True), self._python(wanted + others)
        program = whole.narrowed(needs, self._or_all([], above))
        self._provide_data(program, [cell["source"] for cell in wanted])
        outputs = _errors(Run(program, self._with_only(), self._recordings, python))
        for cell in wanted:
            outputs += python.run_cell(cell["source"])
            self._tell(cell=cell["key"], outputs=outputs + advice_on(outputs))
            outputs = []
        return {}

    def _or_all(self, chosen: Collection[int], above: Collection[int]) -> Collection[int]:
        """Without specs, a cell may depend on one above it in ways that no name shows."""
        return chosen if self._plan.has_specs else above

    def _load(self, content: bytes) -> dict[str, Any]:
        try:
            return dataclasses.asdict(work_in(content, self._places))
        except Unreadable as cause:
            return {"refused": str(cause)}

    def _provide_data(self, program: Program, sources: list[str]) -> None:
        """The data sets are large and few checks need them, so they come when code names one."""
        code = "\n".join([*(step.source for step in program.steps), *sources])
        if DATA.exists() or not any(loader in code for loader in datasets.FILES):
            return
        if (handout := self._fetch_handout()) is None:
            raise ConnectionError("the data did not load")
        with zipfile.ZipFile(io.BytesIO(handout.to_bytes())) as archive:
            DATA.mkdir()
            for member in map(Path, archive.namelist()):
                if member.parent.match("labkit/prepared"):
                    (DATA / member.name).write_bytes(archive.read(member.as_posix()))

    def _with_only(self, *tests: Test) -> Plan:
        return dataclasses.replace(self._plan, tests=list(tests))

    def _python(self, cells: Cells) -> PagePython:
        code = {c["name"]: c["source"] for c in cells if c["role"] not in (Role.PROSE, Role.TEST)}
        return PagePython(
            code, self._plan.limits, lambda what, seconds: self._tell(running=what, seconds=seconds)
        )

    def _report(self, test: Test, outcome: Outcome) -> str:
        if not test.exercise:
            return f"{outcome.verdict}\nThe grader may have further tests."
        return check.report(self._recordings[test.exercise], outcome.verdict, outcome.trial)


def _handed_in(cells: Cells) -> Cells:
    return [cell for cell in cells if cell["role"] != Role.SCRATCH]


def _above(test: Test, cells: Cells) -> range:
    return range([cell["key"] for cell in cells].index(test.id))


def _answer_to(test: Test, cells: Cells) -> list[int]:
    return [n for n in _above(test, cells) if cells[n]["role"] == Role.ANSWER][-1:]


def _keys(program: Program, cells: Cells) -> list[str]:
    return sorted({cells[step.cell]["key"] for step in program.steps if step.cell is not None})


def _errors(run: Run) -> list[Output]:
    return [output for outputs in run.outputs.values() for output in outputs if "ename" in output]
