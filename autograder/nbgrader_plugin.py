"""The confined grader as a preprocessor, for `nbgrader autograde` and the Formgrader."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor

from autograder.commands.grade import record, require_confinement
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.result import GRADED
from autograder.course.settings import read_settings
from autograder.course.submission import read_submission
from autograder.grading.job import Job
from autograder.results.gradebook.connection import open_gradebook
from autograder.results.gradebook.ledger import Ledger
from autograder.results.gradebook.structure import record_structure


class ConfinedAutograde(NbGraderPreprocessor):
    """Repairs, runs and scores a submission, and records it, exactly as `lowrank grade` does."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        require_confinement()
        names = resources["nbgrader"]
        course = Course.open(Path(CourseDirectory(config=self.config).root))
        job = Job(course, load_assignment(course, names["assignment"]), read_settings(course))
        with job.sandbox() as sandbox, course.locked(), open_gradebook(course) as gradebook:
            record_structure(gradebook, job.assignment)
            submission = read_submission(course, names["assignment"], names["student"])
            result, notebooks = job.grade(submission, sandbox)
            ledger = Ledger(gradebook, names["assignment"])
            record(job, ledger, submission, result)
            ledger.commit()
        if result.status != GRADED or names["notebook"] not in notebooks:
            raise UserError(f"{names['student']} was not scored: {result.status}")
        return notebooks[names["notebook"]], resources
