"""`lowrank demo`: a course of one assignment, a synthetic class and its grades, in one step."""

from pathlib import Path

from autograder.commands.grade import grade_class
from autograder.commands.init import create_course
from autograder.commands.synthetic_class import varied_class
from autograder.commands.workers import Options
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.intake.samples import SampleStudent, SampleSubmission, write_download, write_roster
from autograder.sandbox.support import confinement_gap

ASSIGNMENT = "03-pca"
DOWNLOAD, ROSTER = "synthetic-canvas-download.zip", "synthetic-canvas-roster.csv"


def run(out: Path, students: int) -> None:
    people = [
        SampleStudent(f"{n:02}", "Synthetic", f"synthetic{n:02}") for n in range(1, students + 1)
    ]
    if any(not folder.name.startswith("synthetic") for folder in out.glob("submitted/*")):
        raise UserError(f"{out} holds real students' work. Give the demo a folder of its own.")
    course, _ = create_course(out, [ASSIGNMENT])
    assignment = load_assignment(course, ASSIGNMENT)
    files = varied_class(assignment.sheets[0], students)
    submissions = [
        SampleSubmission(student, {f"{ASSIGNMENT}.ipynb": content})
        for student, content in zip(people, files, strict=True)
    ]
    write_download("canvas", course.root / DOWNLOAD, submissions, ASSIGNMENT)
    write_roster("canvas", course.root / ROSTER, people, ASSIGNMENT, assignment.points)
    # The notebooks are our own, so they may run on a machine that cannot confine.
    options = Options(confined=confinement_gap() is None, download=course.root / DOWNLOAD)
    grade_class(assignment, options)
