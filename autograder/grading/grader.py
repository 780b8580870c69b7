"""Grade one submission: choose and repair its notebooks, run them, and read the scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.assignment import Assignment
from autograder.course.result import Result, State, fingerprint
from autograder.course.sheet import Sheet
from autograder.course.submission import Submission
from autograder.grading.execute import Run, cells_for_scores, code_cells
from autograder.grading.files import files_for
from autograder.grading.scoring import finish, read_scores
from autograder.repair.choose import choose
from autograder.repair.template import Kind, template_of
from autograder.sandbox.session import Sandbox
from labkit.checking.recording import Recording


@dataclass
class Grader:
    assignment: Assignment
    recordings: Mapping[str, Recording]  # of the hidden inputs
    run_all: bool = False

    def grade(
        self, submission: Submission, sandbox: Sandbox
    ) -> tuple[Result, dict[str, NotebookNode]]:
        """Return the result, and the notebooks with the outputs of this run."""
        assignment, receipt = self.assignment, submission.receipt
        result = Result(receipt.student.id, fingerprint(assignment, submission))
        result.ran_all = self.run_all
        choice = choose(assignment, {name: f.read_bytes for name, f in submission.files.items()})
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
                notebook = notebooks[sheet.name] = repaired.notebook
                run = self._run(sheet, notebook, sandbox, files)
                result.notes += repaired.notes + run.notes
                read_scores(sheet, notebook, run.verdicts, result)
        finish(assignment, list(notebooks.values()), result)
        return result, notebooks

    def _run(
        self, sheet: Sheet, notebook: NotebookNode, sandbox: Sandbox, files: dict[str, Path]
    ) -> Run:
        everything = code_cells(notebook)
        # A course that tags no cell for display expects its markers to see every output.
        is_quick = not self.run_all and template_of(sheet).of_kind(Kind.DISPLAY)
        needed = cells_for_scores(notebook) if is_quick else everything
        for cells in (needed, everything):
            with sandbox.session(files=files) as session:
                run = Run(notebook, session, self.recordings)
                for cell in cells:
                    run.run(cell)
            # An answer may use a name from a display cell above it, as "Run all" allows.
            if not run.missed_a_name or cells == everything[: len(cells)]:
                break
        return run
