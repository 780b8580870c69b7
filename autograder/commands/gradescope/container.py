"""Grade the one submission in Gradescope's folder layout, and write its `results.json`."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from autograder.commands.workers import make_grader
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.files import files_in, write_whole
from autograder.course.folder import Course
from autograder.course.result import Result, State
from autograder.course.submission import FOLDER, Receipt, Student, Submission
from autograder.sandbox.session import Sandbox
from autograder.sandbox.support import confinement_gap

NOBODY = 65534
HELD = "\nThis score is in doubt. Fix the cause and hand in again, or ask your instructor."


def main(root: Path) -> None:
    course = Course.open(root / "source" / "course")
    (name,) = course.assignments()
    assignment = load_assignment(course, name)
    receipt = Receipt(Student("student", "student", FOLDER))
    submission = Submission(receipt, files_in(root / "submission"), "", None)
    with _sandbox(assignment, root) as sandbox:
        result, _ = make_grader(assignment).grade(submission, sandbox)
    write_whole(
        root / "results" / "results.json", json.dumps(_results(assignment, result), indent=1)
    )


def _sandbox(assignment: Assignment, root: Path) -> Sandbox:
    if not confinement_gap():
        return Sandbox(assignment.settings.limits, [assignment.course.root, root / "results"])
    if os.geteuid() != 0:
        raise UserError("With no Landlock, keeping the answers from a notebook needs root.")
    # The container holds one student's work, so closing these to another user is enough.
    packages = root / "source" / "packages"
    for folder in (
        assignment.course.root,
        root / "results",
        packages / "solutions",
        packages / "autograder",
    ):
        folder.chmod(0o700)
    return Sandbox(assignment.settings.limits, confined=False, user=NOBODY)


def _results(assignment: Assignment, result: Result) -> dict[str, Any]:
    plain = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
    if result.state is not State.GRADED:
        # Gradescope demands a number, but the student sees why at once, and can try again.
        return plain | {"score": 0, "output": f"Not scored, {result.status}. Hand it in again."}
    automatic = [q for q in assignment.questions if q.key in result.verdicts]
    by_hand = [q for q in assignment.questions if q not in automatic]
    marked = [f"Marked by hand, later: {q.title or q.column}" for q in by_hand]
    tests = [
        {
            "name": question.column,
            "score": result.scores[question.key],
            "max_score": question.points,
            "output": str(result.verdicts[question.key]) + HELD * (question.key in result.holds),
            "visibility": "visible",
        }
        for question in automatic
    ]
    return plain | {"output": "\n".join([*result.notes, *marked]), "tests": tests}


if __name__ == "__main__":
    main(Path(sys.argv[1]))
