"""The confined grader as a preprocessor, for `nbgrader autograde` and the Formgrader."""

from pathlib import Path
from typing import Any

import nbformat
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.commands.workers import Options, grade_all, make_grader
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.submission import read_submission


class ConfinedAutograde(NbGraderPreprocessor):
    """Repairs, runs, scores and stores a submission, exactly as `lowrank grade` does."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        name, student, sheet = map(resources["nbgrader"].get, ("assignment", "student", "notebook"))
        course = Course.open(Path(CourseDirectory(config=self.config).root))
        assignment = load_assignment(course, name)
        with course.locked(), open_ledger(assignment) as ledger:
            submission = read_submission(course, name, student)
            (result,) = grade_all(make_grader(assignment), [submission], Options())
            ledger.save(result, submission)
            ledger.commit()
        graded = course.autograded(name, student) / f"{sheet}.ipynb"
        if not graded.exists():
            raise UserError(f"{student} was not scored: {result.status}")
        return nbformat.read(graded, 4), resources
