"""`lowrank export`: fill the LMS's roster with grades, and zip the feedback."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from autograder.commands.refresh import refresh_later, refresh_results
from autograder.commands.summaries import deadline_summary, roster_summary
from autograder.commands.terminal import tell
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.result import State
from autograder.course.submission import read_submissions
from autograder.intake.people.learn import learn_from_roster
from autograder.intake.people.listing import Listing
from autograder.intake.roster.fill import check_column, open_matched
from autograder.results.export import Exported, export
from autograder.results.folder import write_results
from autograder.results.lateness import Hold
from autograder.results.scores_file import protect_scores
from autograder.results.standing import Standings, class_standings

log = logging.getLogger(__name__)


def run(assignment: str, system: str, roster: Path, column: str | None, course: Path) -> None:
    loaded = load_assignment(Course.open(course), assignment)
    with loaded.course.locked(), open_ledger(loaded) as ledger:
        protect_scores(loaded, ledger)
        log.info("results: reading the gradebook")
        submissions = read_submissions(loaded.course, assignment)
        _require_graded(assignment, class_standings(loaded, submissions, ledger))
        students = [submission.student for submission in submissions.values()]
        opened, matches, _ = open_matched(system, roster, students)
        listing = Listing(roster, system, opened.table)
        check_column(opened, assignment, loaded.points, column)
        merged = learn_from_roster(loaded, listing, opened, matches)
        standings = class_standings(loaded, read_submissions(loaded.course, assignment), ledger)
        _require_graded(assignment, standings)
        write_results(loaded, standings, ledger)
        log.info("export: filling %s", roster)
        lines = {person.id: line for line, person in merged.by_line.items()}
        exported = export(loaded, standings, system, roster, column, lines)
    tell(*roster_summary(merged), *_summary(loaded, standings, exported))
    with loaded.course.locked():
        if merged.added or merged.renamed:
            refresh_results(loaded.course, sorted(set(loaded.course.assignments()) - {assignment}))
        else:
            refresh_later(loaded)


def _require_graded(assignment: str, standings: Standings) -> None:
    states = {standing.state for standing in standings.students}
    if not states or State.OUT_OF_DATE in states:
        raise UserError(
            f"Some work for {assignment} is not graded, or its tests have changed since. "
            f"Run `lowrank grade {assignment}` first."
        )


def _summary(assignment: Assignment, standings: Standings, exported: Exported) -> Iterator[str]:
    filled, students = exported.filled, standings.people
    unmatched = {student.id for student in filled.not_in_roster}
    sent = len(exported.ready - unmatched)
    yield f'{sent} of {len(students)} grades are ready, in the column "{filled.column}".'
    waiting = defaultdict(list)
    for standing in students:
        if standing.outstanding and standing.student.id not in exported.ready:
            waiting[standing.outstanding].append(standing.student.id)
    yield from (f"Not sent, {why}: {', '.join(names)}" for why, names in waiting.items())
    yield from _lateness_summary(assignment, standings, exported)
    # Work whose owner is not settled is named below, with what settles it.
    unmatched -= {s.student.id for s in students if s.lateness.hold in (Hold.NAMESAKE, Hold.RIVALS)}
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
    spent = {s.student.id: s.lateness.slip_days for s in standings.people}
    if owed := [f"{name} ({spent[name]})" for name in exported.left_to_lms if spent[name]]:
        yield (
            "Canvas knows nothing of slip days, and deducts for every late day. In Canvas, "
            f'lower "Days late" by these slip days: {", ".join(owed)}'
        )
    late = [s.student.id for s in standings.people if s.lateness.told]
    in_full = [student for student in late if student in exported.ready]
    if in_full and not assignment.settings.late.has_penalty:
        yield f"Late, and sent in full because course.toml has no penalty: {', '.join(in_full)}"
