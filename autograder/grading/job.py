"""All that grading one assignment needs, and the grading of one submission."""

import functools
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

import autograder
import labkit
import solutions
from autograder.course.assignment import (
    Assignment,
    Sheet,
    load_assignment,
)
from autograder.course.create import exercises_of
from autograder.course.errors import UserError
from autograder.course.files import digest, digest_of_files, files_in, mirror
from autograder.course.folder import Course
from autograder.course.result import GRADED, Result
from autograder.course.settings import Settings
from autograder.course.side_files import side_files
from autograder.course.submission import TIMESTAMP, Submission
from autograder.exercises.recorder import record
from autograder.grading.execute import Run, cells_for_scores, code_cells
from autograder.grading.inert import make_inert
from autograder.grading.scoring import finish, read_scores
from autograder.repair.choose import choose
from autograder.repair.steps import repair
from autograder.repair.template import Kind
from autograder.sandbox.session import Sandbox
from labkit.checking.recording import Recording


@dataclass
class Job:
    course: Course
    assignment: Assignment
    settings: Settings
    run_all: bool = False
    confined: bool = True
    secrets: list[Path] = field(default_factory=list)  # beside the course folder

    @functools.cached_property
    def recordings(self) -> dict[str, Recording]:
        exercises = exercises_of(self.course, self.assignment)
        return {name: record(exercise, self.course.seed()) for name, exercise in exercises.items()}

    @functools.cached_property
    def _basis(self) -> str:
        """A digest of all but the submission that a score depends on, this program included."""
        packages = [Path(package.__path__[0]) for package in (autograder, labkit, solutions)]
        code = [file for folder in packages for file in sorted(folder.rglob("*.py"))]
        folders = (self.course.source(self.assignment.name), self.course.exercises)
        return digest(
            [
                *(file.read_bytes() for file in code),
                *(digest_of_files(files_in(folder)) for folder in folders),
                self.course.seed() if self.assignment.exercises else "",
                repr(self.settings.limits),
            ]
        )

    def prepare(self) -> None:
        """Do once what all workers need, so that a faulty spec stops a run before it starts."""
        _ = self.recordings, self._basis

    def fingerprint(self, submission: Submission) -> str:
        return digest([self._basis, submission.digest, submission.receipt.problem or ""])

    def sandbox(self) -> Sandbox:
        secrets = [self.course.root, *self.secrets]
        return Sandbox(self.settings.limits, secrets=secrets, confined=self.confined)

    def all_assignments(self) -> list[Assignment]:
        """Return the course's assignments, loading them only when first asked."""
        return self._all_assignments

    @functools.cached_property
    def _all_assignments(self) -> list[Assignment]:
        found = []
        for name in self.course.assignments():
            try:
                found.append(load_assignment(self.course, name))
            except UserError:
                continue  # A draft of next week's must not stop this week's class.
        return found

    def choose(self, files: Any) -> Any:
        return choose(files, self.assignment, self.all_assignments)

    def grade(
        self, submission: Submission, sandbox: Sandbox
    ) -> tuple[Result, dict[str, NotebookNode]]:
        """Return the result, and the notebooks as a marker is to see them."""
        receipt = submission.receipt
        result = Result(receipt.student.id, self.fingerprint(submission), ran_all=self.run_all)
        readers = {name: file.read_bytes for name, file in submission.files.items()}
        choice = choose(readers, self.assignment, self.all_assignments)
        if choice.status:
            result.status = f"unreadable: {receipt.problem}" if receipt.problem else choice.status
            return result, {}
        problem = [f"Part of the upload was lost: {receipt.problem}."] if receipt.problem else []
        result.notes = list(dict.fromkeys([*problem, *receipt.notes, *choice.notes]))
        sizes = {name: file.stat().st_size for name, file in submission.files.items()}
        beside = {name: submission.files[name] for name in side_files(sizes, self.assignment.files)}
        notebooks = {}
        for sheet in self.assignment.sheets:
            if sheet.name in choice.notebooks:
                repaired = repair(choice.notebooks[sheet.name], sheet.template)
                notebook = notebooks[sheet.name] = repaired.notebook
                result.notes += repaired.notes
                run = self._run(sheet, notebook, sandbox, beside | self.assignment.files)
                result.notes += run.notes
                read_scores(sheet, notebook, run.verdicts, result)
                make_inert(notebook, {cell.source for cell in sheet.student.cells})
        finish(self.assignment, list(notebooks.values()), result)
        return result, notebooks

    def _run(
        self, sheet: Sheet, notebook: NotebookNode, sandbox: Sandbox, files: dict[str, Path]
    ) -> Run:
        everything = code_cells(notebook)
        # A course that tags no cell for display expects its markers to see every output.
        is_quick = not self.run_all and sheet.template.of_kind(Kind.DISPLAY)
        needed = cells_for_scores(notebook) if is_quick else everything
        for cells in (needed, everything):
            with sandbox.session(files=files) as session:
                run = Run(notebook, session, self.recordings)
                for cell in cells:
                    run.run(cell)
            # An answer may lean on a name from a display cell above it, as "Run all" allows.
            if not run.missed_a_name or cells == everything[: len(cells)]:
                break
        return run

    def store(self, submission: Submission, sandbox: Sandbox) -> Result:
        """Grade a submission, and write its folder in `autograded/`."""
        try:
            result, notebooks = self.grade(submission, sandbox)
        except (UserError, OSError):
            raise
        except Exception as error:
            # A fault of ours that one notebook brings out must not stop the class.
            status = f"the grader failed on it: {type(error).__name__}"
            result = Result(submission.student.id, self.fingerprint(submission), status)
            notebooks = {}
        files = {f"{name}.ipynb": json.dumps(nb).encode() for name, nb in notebooks.items()}
        stamp = self.course.submitted(self.assignment.name, result.student) / TIMESTAMP
        if result.status == GRADED and stamp.exists():
            files[TIMESTAMP] = stamp.read_bytes()
        mirror(self.course.autograded(self.assignment.name, result.student), files)
        return result
