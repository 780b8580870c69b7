"""Prove an assignment with the real grader: the model answers get full marks, the stubs none."""

import dataclasses
import logging
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.commands.workers import Options, make_grader, make_sandbox
from autograder.course.assignment import Assignment
from autograder.course.cells import cell_key, is_test, tested_exercise
from autograder.course.errors import UserError
from autograder.course.files import files_in, write_whole
from autograder.course.markers import cell_name
from autograder.course.result import Result, State
from autograder.course.submission import FOLDER, Receipt, Student, Submission
from autograder.exercises.release import Handout
from autograder.sandbox.support import confinement_gap
from labkit.checking.recording import RULES_SUFFIX, SUFFIX

log = logging.getLogger(__name__)


def prove(handout: Handout) -> None:
    """Refuse, naming each test cell that fails the proof. The course folder is not changed."""
    assignment, source = handout.assignment, handout.assignment.source
    own = [name for name in source.students_own if name in source.everything]
    model = {name: source.everything[name].read_bytes() for name in own}
    blank = {name: handout.files[name] for name in own if name in handout.files}
    for sheet in assignment.sheets:
        model[f"{sheet.name}.ipynb"] = nbformat.writes(sheet.instructor).encode()
        blank[f"{sheet.name}.ipynb"] = nbformat.writes(sheet.student).encode()
    checks = {assignment.name + SUFFIX, assignment.name + RULES_SUFFIX} & handout.files.keys()
    # It is the instructor's own code, so it may run on a machine that cannot confine.
    options = Options(confined=confinement_gap() is None)
    with tempfile.TemporaryDirectory() as scratch, make_sandbox(assignment, options) as sandbox:
        new_checks = _written(Path(scratch, "checks"), {n: handout.files[n] for n in checks})
        grader = make_grader(dataclasses.replace(assignment, files=assignment.files | new_checks))

        def grade(who: str, files: Mapping[str, bytes]) -> tuple[Result, dict[str, NotebookNode]]:
            log.info("release: grading the %s notebook", who)
            receipt = Receipt(Student(who, who, FOLDER))
            submission = Submission(receipt, _written(Path(scratch, who), files), "", None)
            result, notebooks = grader.grade(submission, sandbox)
            if result.state is not State.GRADED:
                raise UserError(f"The {who} notebook could not be graded: {result.status}.")
            return result, notebooks

        faults = [
            *_in_model(handout, *grade("model", model)),
            *_in_blank(assignment, grade("blank", blank)[0]),
        ]
    if faults:
        raise UserError("\n".join([f"{assignment.name} was not released.", *faults]))


def _written(folder: Path, files: Mapping[str, bytes]) -> dict[str, Path]:
    for name, content in files.items():
        write_whole(folder / name, content)
    return files_in(folder)


def _tests(assignment: Assignment) -> Iterator[tuple[str, str, float]]:
    """Yield the key, the place and the points of each automatic test that has points."""
    for sheet in assignment.sheets:
        for number, cell in enumerate(sheet.instructor.cells, 1):
            if is_test(cell) and (points := float(cell.metadata.nbgrader.points)):
                place = f"{sheet.name}.ipynb, {cell_name(number, cell)}"
                yield cell_key(sheet.name, cell), place, points


def _in_blank(assignment: Assignment, result: Result) -> Iterator[str]:
    for key, place, points in _tests(assignment):
        if score := result.scores.get(key):
            yield (
                f"{place}: the blank notebook gets {score:g} of {points:g} points. Either the "
                "answer is outside the solution markers, or the test passes without it."
            )


def _in_model(handout: Handout, result: Result, run: dict[str, NotebookNode]) -> Iterator[str]:
    assignment = handout.assignment
    failed = [test for test in _tests(assignment) if result.scores.get(test[0]) != test[2]]
    for key, place, points in failed:
        score = result.scores.get(key) or 0
        cause = " ".join(_causes(key, points, result, run))
        yield f"{place}: the model answer gets {score:g} of {points:g} points. {cause}"
    needed = assignment.source.used_by_source - {*assignment.files, *handout.files}
    if failed and needed:
        yield (
            f"The source uses {', '.join(sorted(needed))}, which students do not get. "
            f"If they need a file, list it in `files` under [assignments.{assignment.name}]."
        )


def _causes(key: str, points: float, result: Result, run: dict[str, NotebookNode]) -> Iterator[str]:
    """Unlike a student, the instructor may read the text of an exception."""
    for sheet, notebook in run.items():
        above: list[str] = []
        for cell in notebook.cells:
            errors = [
                f"{out.ename}: {out.evalue}" if out.output_type == "error" else out.text.strip()
                for out in cell.get("outputs", [])
                if out.output_type == "error" or out.get("name") == "stderr"
            ]
            if not is_test(cell):
                above += errors
            elif cell_key(sheet, cell) == key:
                if tested_exercise(cell):
                    yield f"Its spec says: {result.verdicts.get(key)}"
                elif errors:
                    yield f"The test failed with {errors[0][:300]}"
                else:
                    yield (
                        "The number that a test's last line returns is its score. This one is "
                        f"less or more than its points: it must be {points:g}."
                    )
                yield from (f"A cell above it gave {error[:300]}" for error in above[:1])
