"""`lowrank export`: fill the LMS's roster with grades, and zip the feedback."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograder.commands.summaries import deadline_summary
from autograder.commands.terminal import tell
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.result import State
from autograder.course.submission import read_submissions
from autograder.results.export import Exported, export
from autograder.results.folder import write_results
from autograder.results.gradebook.ledger import open_ledger
from autograder.results.standing import Standings, class_standings

log = logging.getLogger(__name__)


def run(assignment: str, system: str, roster: Path, column: str | None, course: Path) -> None:
    loaded = load_assignment(Course.open(course), assignment)
    with loaded.course.locked(), open_ledger(loaded) as ledger:
        log.info("results: reading the gradebook")
        standings = class_standings(loaded, read_submissions(loaded.course, assignment), ledger)
        states = {standing.state for standing in standings.students}
        if not states or State.OUT_OF_DATE in states:
            raise UserError(
                f"Some work for {assignment} is not graded, or its tests have changed since. "
                f"Run `lowrank grade {assignment}` first."
            )
        write_results(loaded, standings, ledger)
        log.info("export: filling %s", roster)
        exported = export(loaded, standings, system, roster, column)
    tell(*_summary(loaded, standings, exported))


def _summary(assignment: Assignment, standings: Standings, exported: Exported) -> Iterator[str]:
    filled, students = exported.filled, standings.students
    unmatched = {student.id for student in filled.not_in_roster}
    sent = sum(s.final is not None and s.student.id not in unmatched for s in students)
    yield f'{sent} of {len(students)} grades are ready, in the column "{filled.column}".'
    waiting = defaultdict(list)
    for standing in students:
        if standing.outstanding:
            waiting[standing.outstanding].append(standing.student.id)
    yield from (f"Not sent, {why}: {', '.join(names)}" for why, names in waiting.items())
    if unmatched:
        yield f"Handed in, but not in the roster: {', '.join(sorted(unmatched))}"
    if filled.not_submitted:
        yield f"In the roster, with nothing handed in: {'; '.join(filled.not_submitted)}"
    yield from filled.notes
    yield from deadline_summary(assignment, standings)
    yield f"Grades:   {exported.grades_file}"
    if exported.feedback_zip:
        yield f"Feedback: {exported.feedback_zip}"
        if exported.not_in_zip:
            yield f"Not in that zip, so send their pages yourself: {', '.join(exported.not_in_zip)}"
