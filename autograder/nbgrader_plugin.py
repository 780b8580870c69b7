"""The confined grader as a preprocessor, for `nbgrader autograde` and the Formgrader."""

import atexit
import contextlib
import functools
import gc
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets.config import Configurable

from autograder.commands.workers import (
    Options,
    grade_one,
    make_grader,
    make_sandbox,
    require_confinement,
)
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.submission import read_submission
from autograder.grading.grader import Grader
from autograder.sandbox.session import Sandbox

_latest_sandbox = contextlib.ExitStack()
atexit.register(_latest_sandbox.close)


class ConfinedAutograde(NbGraderPreprocessor):
    """Repairs, runs, scores and stores a submission, exactly as `lowrank grade` does."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        name, student, sheet = map(resources["nbgrader"].get, ("assignment", "student", "notebook"))
        grader, sandbox = _prepare(self.parent, name)
        course = grader.assignment.course
        with course.locked(), open_ledger(grader.assignment) as ledger:
            submission = read_submission(course, name, student)
            result = grade_one(grader, submission, sandbox)
            ledger.save(result, submission)
            ledger.commit()
        graded = course.autograded(name, student) / f"{sheet}.ipynb"
        if not graded.exists():
            raise UserError(f"{student} was not scored: {result.status}")
        return nbformat.reader.reads(graded.read_bytes()), resources


@functools.lru_cache(maxsize=1)
def _prepare(exporter: Configurable, name: str) -> tuple[Grader, Sandbox]:
    """nbgrader makes a preprocessor for each notebook, but one exporter for a whole run."""
    course = Course.open(Path(CourseDirectory(config=exporter.config).root))
    assignment = load_assignment(course, name)
    require_confinement()
    grader = make_grader(assignment)
    gc.freeze()  # as in `grade_all`
    _latest_sandbox.close()
    return grader, _latest_sandbox.enter_context(make_sandbox(assignment, Options()))
