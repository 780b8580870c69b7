"""Grade one submission: choose and repair its notebooks, run them, and read the scores."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode, from_dict

from autograder.course.assignment import Assignment
from autograder.course.files import digest_of_files
from autograder.course.plan import plan_of
from autograder.course.result import Result, State, fingerprint
from autograder.course.sheet import Sheet
from autograder.course.side_files import may_hold_work
from autograder.course.submission import Submission
from autograder.grading.doubt import STRAY_TEXT, doubt_about, hold_if_incomplete
from autograder.grading.files import files_for, files_for_model
from autograder.grading.likeness import note_likeness
from autograder.grading.redaction import redacted
from autograder.grading.scoring import finish, read_scores
from autograder.repair.choose import choose
from autograder.repair.steps import Repaired
from autograder.sandbox.preload import Preload
from autograder.sandbox.session import Sandbox
from labkit.checking.recording import Recording
from labkit.checking.verdict import Status, Verdict
from labkit.notebooks.labels import grade_id_of
from labkit.running.plan import Plan
from labkit.running.program import Program
from labkit.running.runner import Run


@dataclass
class Grader:
    assignment: Assignment
    recordings: Mapping[str, Recording]  # of the hidden inputs
    run_all: bool = False
    _model_verdicts: dict[str, Verdict] | None = field(default=None, init=False)

    @functools.cached_property
    def _plans(self) -> dict[str, Plan]:
        limits = self.assignment.settings.limits
        return {sheet.name: plan_of(sheet, limits, hidden=True) for sheet in self.assignment.sheets}

    def grade(
        self, submission: Submission, sandbox: Sandbox
    ) -> tuple[Result, dict[str, NotebookNode]]:
        """Return the result, and the notebooks with the outputs of this run."""
        assignment, receipt = self.assignment, submission.receipt
        result = Result(receipt.student.id, fingerprint(assignment, submission))
        result.ran_all = self.run_all
        readers = {name: file.read_bytes for name, file in submission.files.items()}
        choice = choose(assignment, readers, receipt.set_aside)
        if choice.state is not State.GRADED:
            result.state = State.UNREADABLE if receipt.problem else choice.state
            result.cause = receipt.problem or choice.cause
            return result, {}
        problem = [f"Part of the upload was lost: {receipt.problem}."] if receipt.problem else []
        result.notes = list(dict.fromkeys([*problem, *receipt.notes, *choice.notes]))
        files = files_for(assignment, submission, choice.files)
        notebooks = {}
        for sheet in assignment.sheets:
            if repaired := choice.notebooks.get(sheet.name):
                notebooks[sheet.name] = repaired.notebook
                result.notes += repaired.notes
                verdicts = self._run(sheet, repaired, sandbox, files, result)
                read_scores(sheet, repaired.notebook, verdicts, result, submission.files)
                file = submission.files[choice.files[sheet.name]]
                note_likeness(sheet, file, repaired.notebook, result)
        finish(assignment, list(notebooks.values()), result)
        self._hold_faulty_tests(result, sandbox)
        own = {n: f for n, f in submission.files.items() if may_hold_work(n, assignment.files)}
        papers = {name: file for name, file in own.items() if file.suffix != ".py"}
        result.work_digest, result.papers_digest = submission.digest, digest_of_files(papers)
        left_out = [n for n in submission.files if n not in files and may_hold_work(n, files)]
        hold_if_incomplete(
            assignment, result, receipt.problem, [*receipt.set_aside, *choice.rivals, *left_out]
        )
        return result, notebooks

    def _run(
        self,
        sheet: Sheet,
        repaired: Repaired,
        sandbox: Sandbox,
        files: Mapping[str, Path],
        result: Result,
    ) -> dict[str, Verdict]:
        """Add a notebook's doubts to the result, and its new outputs to its cells."""
        plan = self._plans[sheet.name]
        # With specs the runner gets the very cells that the student's last check gave it.
        cells = (repaired.submitted if plan.has_specs else repaired.notebook).cells
        program = Program(cells, plan, self.run_all)
        own_code = "\n".join(cell.source for cell in repaired.submitted.cells)
        with sandbox.session(files, _preload(program, plan, files)) as session:
            run = Run(
                program, plan, self.recordings, session, functools.partial(redacted, own_code)
            )
        for test in plan.tests:
            if doubt := doubt_about(test, run.outcomes[test.id], repaired.submitted):
                result.holds[f"{sheet.name}/{test.id}"] = doubt
        result.holds |= {f"{sheet.name}/{cell}": STRAY_TEXT for cell in repaired.filled}
        for number in run.outputs.keys() - {None}:
            cells[number].get("outputs", [])[:] = from_dict(run.outputs[number])
        for cell in repaired.notebook.cells:
            if outcome := run.outcomes.get(grade_id_of(cell)):
                cell.outputs = from_dict(outcome.outputs)
        return {test_id: outcome.verdict for test_id, outcome in run.outcomes.items()}

    def _hold_faulty_tests(self, result: Result, sandbox: Sandbox) -> None:
        """A test that the instructor's own solution fails may be wrong itself."""
        for key, verdict in result.verdicts.items():
            if _has_failed(verdict) and _has_failed(model := self._grade_model(sandbox)[key]):
                result.holds[key] = f"the solution in source/ fails this test too. {model.problem}"

    def _grade_model(self, sandbox: Sandbox) -> dict[str, Verdict]:
        """Grade the instructor's solution, once, when a first student loses marks."""
        if self._model_verdicts is None:
            assignment, self._model_verdicts = self.assignment, {}
            for sheet in assignment.sheets:
                plan = self._plans[sheet.name]
                program, files = Program(sheet.instructor.cells, plan), files_for_model(assignment)
                with sandbox.session(files, _preload(program, plan, files)) as session:
                    run = Run(program, plan, self.recordings, session)
                self._model_verdicts |= {
                    f"{sheet.name}/{k}": o.verdict for k, o in run.outcomes.items()
                }
        return self._model_verdicts


def _preload(program: Program, plan: Plan, files: Iterable[str]) -> Preload:
    sources = [*(step.source for step in program.steps), *(test.source for test in plan.tests)]
    return Preload.for_code("\n".join(sources), files)


def _has_failed(verdict: Verdict) -> bool:
    return verdict.credit < 1 and verdict.status != Status.NOT_ATTEMPTED
