"""`lowrank demo`: a course, a synthetic class and its grades, in one step."""

from pathlib import Path

from autograder.commands.grade import Graded, grade_class
from autograder.course.assignment import load_assignment
from autograder.course.create import create_course
from autograder.course.errors import UserError
from autograder.course.settings import read_settings
from autograder.grading.job import Job
from autograder.intake.samples import SampleStudent, SampleSubmission, write_download, write_roster
from autograder.sandbox.support import confinement_gap
from autograder.specs.synthetic import varied_class

ASSIGNMENT = "03-pca"
DOWNLOAD, ROSTER = "synthetic-canvas-download.zip", "synthetic-canvas-roster.csv"


def run_demo(out: Path, size: int) -> tuple[Job, Graded]:
    students = [
        SampleStudent(f"{n:02}", "Synthetic", f"synthetic{n:02}") for n in range(1, size + 1)
    ]
    if any(not folder.name.startswith("synthetic") for folder in out.glob("submitted/*")):
        raise UserError(f"{out} holds real students' work. Give the demo a folder of its own.")
    course, _ = create_course(out)
    assignment = load_assignment(course, ASSIGNMENT)
    files = varied_class(assignment.sheets[0], size)
    submissions = [
        SampleSubmission(student, {f"{ASSIGNMENT}.ipynb": content})
        for student, content in zip(students, files, strict=True)
    ]
    write_download("canvas", course.root / DOWNLOAD, submissions, ASSIGNMENT)
    write_roster("canvas", course.root / ROSTER, students, ASSIGNMENT, assignment.points)
    # The notebooks are our own, so they may run where there is no confinement to be had.
    job = Job(course, assignment, read_settings(course), confined=confinement_gap() is None)
    return job, grade_class(job, course.root / DOWNLOAD)
