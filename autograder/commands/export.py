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
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.result import State
from autograder.course.submission import read_submissions
from autograder.intake.roster.hand_ins import record_hand_ins
from autograder.results.export import Exported, export
from autograder.results.folder import write_results
from autograder.results.scores_file import protect_scores
from autograder.results.standing import Standings, class_standings

log = logging.getLogger(__name__)


def run(assignment: str, system: str, roster: Path, column: str | None, course: Path) -> None:
    loaded = load_assignment(Course.open(course), assignment)
    with loaded.course.locked(), open_ledger(loaded) as ledger:
        protect_scores(loaded, ledger)
        log.info("results: reading the gradebook")
        standings = class_standings(loaded, read_submissions(loaded.course, assignment), ledger)
        states = {standing.state for standing in standings.students}
        if not states or State.OUT_OF_DATE in states:
            raise UserError(
                f"Some work for {assignment} is not graded, or its tests have changed since. "
                f"Run `lowrank grade {assignment}` first."
            )
        students = [standing.student for standing in standings.students]
        if record_hand_ins(loaded.course, assignment, system, roster, students):
            standings = class_standings(loaded, read_submissions(loaded.course, assignment), ledger)
        write_results(loaded, standings, ledger)
        log.info("export: filling %s", roster)
        exported = export(loaded, standings, system, roster, column)
    tell(*_summary(loaded, standings, exported))


def _summary(assignment: Assignment, standings: Standings, exported: Exported) -> Iterator[str]:
    filled, students = exported.filled, standings.students
    unmatched = {student.id for student in filled.not_in_roster}
    sent = len(exported.ready - unmatched)
    yield f'{sent} of {len(students)} grades are ready, in the column "{filled.column}".'
    waiting = defaultdict(list)
    for standing in students:
        if standing.outstanding and standing.student.id not in exported.ready:
            waiting[standing.outstanding].append(standing.student.id)
    yield from (f"Not sent, {why}: {', '.join(names)}" for why, names in waiting.items())
    yield from _lateness_summary(assignment, standings, exported)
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
        names = ", ".join(exported.not_in_zip)
        yield f"Not in a feedback zip, so send their pages yourself: {names}"


def _lateness_summary(
    assignment: Assignment, standings: Standings, exported: Exported
) -> Iterator[str]:
    if exported.undecided:
        yield (
            f"Not sent, late: {', '.join(exported.undecided)}. Canvas takes its own late penalty "
            "off an imported grade. Under [late] in course.toml, write one of these:"
        )
        yield '  applied_by = "lowrank"  if the course has no late policy in Canvas'
        yield '  applied_by = "canvas"   if it has one; grades are then sent with no penalty'
    if exported.left_to_lms:
        names = ", ".join(exported.left_to_lms)
        yield f"Sent with no penalty, so check that Canvas shows them as late: {names}"
    late = [s.student.id for s in standings.students if s.lateness.told]
    in_full = [student for student in late if student in exported.ready]
    if in_full and not assignment.settings.late.has_penalty:
        yield f"Late, and sent in full because course.toml has no penalty: {', '.join(in_full)}"
