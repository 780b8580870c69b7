"""`lowrank grade`: the whole pipeline, from a download to scores, feedback and a report."""

import functools
import logging
import time
from collections.abc import Iterable
from pathlib import Path

from tqdm import tqdm

from autograder.commands.refresh import changed_finals, refresh_later, written_finals
from autograder.commands.summaries import class_summary, download_summary, regrade_summary
from autograder.commands.terminal import tell
from autograder.commands.workers import Options, grade_all, make_grader, require_confinement
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import Ledger, open_ledger
from autograder.course.result import Result, State, fingerprint
from autograder.course.spreadsheet import csv_bytes
from autograder.course.submission import Submission, read_submissions
from autograder.exercises.staleness import stale_handout_notice
from autograder.intake.collect import collect
from autograder.repair.choose import choose
from autograder.results.folder import write_results
from autograder.results.scores_file import protect_scores
from autograder.results.standing import Standings, class_standings, counted_submissions

SECONDS_BETWEEN_COMMITS = 1.0
tqdm.monitor_interval = 0  # Its thread would make the workers' fork unsafe.
log = logging.getLogger(__name__)


def run(
    assignment: str,
    submissions: Path | None,
    course: Path,
    run_all: bool,
    force: bool,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    options = Options(run_all, force, jobs, confined=not no_sandbox, download=submissions)
    grade_class(load_assignment(Course.open(course), assignment), options)


def grade_class(assignment: Assignment, options: Options) -> None:
    if options.confined:
        require_confinement()
    with assignment.course.locked(), open_ledger(assignment) as ledger:
        protect_scores(assignment, ledger)
        finals = written_finals(assignment)
        if options.download:
            log.info("intake: reading %s", options.download)
            _collect(assignment, options.download)
        standings, run_now = update_results(assignment, ledger, options)
        tell(*changed_finals(assignment, finals))
    tell(*class_summary(assignment, standings, run_now), *stale_handout_notice(assignment))
    with assignment.course.locked():
        refresh_later(assignment)


def update_results(
    assignment: Assignment, ledger: Ledger, options: Options
) -> tuple[Standings, int]:
    """Grade whatever has changed, and write the results. Return how many submissions were run."""
    course, name = assignment.course, assignment.name
    submissions, stored = read_submissions(course, name), ledger.results()
    if not submissions:
        raise UserError(
            f"{course.root / 'submitted'} holds nothing for {name}. "
            "Give the LMS's zip, or a folder of notebooks, after the assignment's name."
        )
    if lost := sorted(stored.keys() - submissions.keys()):
        tell(f"{name}: graded before, but no longer in submitted/, so left out: {', '.join(lost)}.")
    counted = counted_submissions(assignment, submissions, ledger)
    pending = _pending(assignment, counted, stored, ledger, options)
    log.info("grading: %d of %d submissions need to run", len(pending), len(submissions))
    if pending:
        results = grade_all(make_grader(assignment, options.run_all), pending, options)
        quiet = log.isEnabledFor(logging.INFO)
        shown = tqdm(results, f"Grading {name}", len(pending), mininterval=0.5, disable=quiet)
        tell(*regrade_summary(name, stored, _save(shown, submissions, ledger)))
    log.info("results: writing scores, feedback and the report")
    standings = class_standings(assignment, submissions, ledger)
    write_results(assignment, standings, ledger)
    return standings, len(pending)


def _collect(assignment: Assignment, download: Path) -> None:
    collected = collect(assignment, download, functools.partial(choose, assignment))
    rows = [(file.name, file.student, file.reason) for file in collected.files]
    rows += [(file.name, "", f"ignored: {file.reason}") for file in collected.ignored]
    table = csv_bytes([("file", "student", "fate"), *rows])
    write_whole(assignment.course.results(assignment.name) / "files.csv", table)
    tell(*download_summary(collected))


def _pending(
    assignment: Assignment,
    submissions: dict[str, Submission],
    stored: dict[str, Result],
    ledger: Ledger,
    options: Options,
) -> list[Submission]:
    """Return the submissions that have no stored result, or one that no longer holds."""
    listed = ledger.students()
    ledger.commit()

    def is_current(student: str) -> bool:
        result = stored.get(student)
        if not result or result.fingerprint != fingerprint(assignment, submissions[student]):
            return False
        if options.only_outdated:
            return True
        autograded = assignment.course.autograded(assignment.name, student)
        is_whole = student in listed and (not result.scores or any(autograded.glob("*.ipynb")))
        ran_enough = result.ran_all or not options.run_all
        return is_whole and ran_enough and result.state is not State.CRASHED

    return [work for name, work in submissions.items() if options.force or not is_current(name)]


def _save(
    results: Iterable[Result], submissions: dict[str, Submission], ledger: Ledger
) -> list[Result]:
    saved: list[Result] = []
    waiting: list[Result] = []

    def write() -> None:
        # One short transaction a batch, so that a marker is never locked out.
        for result in waiting:
            ledger.save(result, submissions[result.student])
        ledger.commit()
        saved.extend(waiting)
        waiting.clear()

    last_write = time.monotonic()
    for result in results:
        log.info("grading: %s: %s", result.student, " ".join([f"{result.status}.", *result.notes]))
        waiting.append(result)
        if time.monotonic() - last_write > SECONDS_BETWEEN_COMMITS:
            write()
            last_write = time.monotonic()
    write()
    return saved
