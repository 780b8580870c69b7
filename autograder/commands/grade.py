"""`lowrank grade`: collect, grade whatever has changed, and write the results."""

import time
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from autograder.course.errors import UserError
from autograder.course.result import Result
from autograder.course.submission import Submission, read_submission
from autograder.grading.job import Job
from autograder.grading.workers import all_cores, grade_all
from autograder.intake.collect import Collected, collect
from autograder.results.gradebook.connection import open_gradebook
from autograder.results.gradebook.ledger import Ledger
from autograder.results.gradebook.structure import record_structure
from autograder.results.publish import publish
from autograder.results.standing import Standings, class_standings
from autograder.sandbox.support import confinement_gap

SECONDS_BETWEEN_COMMITS = 1.0
tqdm.monitor_interval = 0  # Its thread would make the workers' fork unsafe.


@dataclass
class Graded:
    collected: Collected | None
    regraded: int
    standings: Standings


def require_confinement() -> None:
    if gap := confinement_gap():
        raise UserError(
            f"Students' code cannot be confined here: {gap}. No notebook was run. Grade on a Linux "
            "machine or container, or on Gradescope (`lowrank gradescope`). If you trust every "
            "notebook with all of your files, use `lowrank grade --no-sandbox`."
        )


def grade_class(
    job: Job, download: Path | None = None, workers: int | None = None, force: bool = False
) -> Graded:
    course, assignment = job.course, job.assignment
    if job.confined:
        require_confinement()
    with course.locked(), open_gradebook(course) as gradebook:
        record_structure(gradebook, assignment)
        collected = (
            collect(course, assignment, job.settings, download, job.choose) if download else None
        )
        submissions = submissions_of(job)
        if not submissions:
            raise UserError(
                f"{course.root / 'submitted'} holds nothing for {assignment.name}. "
                "Give the LMS's zip, or a folder of notebooks, after the assignment's name."
            )
        ledger = Ledger(gradebook, assignment.name)
        stored, listed = ledger.results(), ledger.students()
        due = {
            student: submission
            for student, submission in submissions.items()
            if force or student not in listed or _is_due(job, submission, stored.get(student))
        }
        ledger.commit()
        _grade_and_record(job, due, ledger, workers or all_cores())
        standings = class_standings(job, submissions, ledger)
        publish(job, standings, collected)
    return Graded(collected, len(due), standings)


def submissions_of(job: Job) -> dict[str, Submission]:
    course, name = job.course, job.assignment.name
    return {student: read_submission(course, name, student) for student in course.students(name)}


def record(job: Job, ledger: Ledger, submission: Submission, result: Result) -> None:
    handed_in = submission.handed_in and job.settings.aware(submission.handed_in)
    name = submission.student.name
    ledger.record(result, name if name != result.student else "", handed_in)


def _is_due(job: Job, submission: Submission, result: Result | None) -> bool:
    if result is None or result.fingerprint != job.fingerprint(submission):
        return True
    autograded = job.course.autograded(job.assignment.name, result.student)
    lost = bool(result.scores) and not any(autograded.glob("*.ipynb"))
    return lost or (job.run_all and not result.ran_all)


def _grade_and_record(job: Job, due: dict[str, Submission], ledger: Ledger, workers: int) -> None:
    if not due:
        return
    job.prepare()
    waiting: list[Result] = []

    def write() -> None:
        # One short transaction a batch, so that a Formgrader that is open is never locked out.
        for result in waiting:
            record(job, ledger, due[result.student], result)
        ledger.commit()
        waiting.clear()

    last_write = time.monotonic()
    results = grade_all(job, list(due.values()), workers)
    for result in tqdm(results, f"Grading {job.assignment.name}", len(due), mininterval=0.5):
        waiting.append(result)
        if time.monotonic() - last_write > SECONDS_BETWEEN_COMMITS:
            write()
            last_write = time.monotonic()
    write()
