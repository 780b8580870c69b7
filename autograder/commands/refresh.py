"""Write the results again after a change that runs no notebook, and name the grades that moved."""

import csv
from collections.abc import Collection, Iterable, Iterator

from autograder.commands.summaries import deadline_summary
from autograder.commands.terminal import tell
from autograder.course.assignment import Assignment, load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.result import State
from autograder.course.submission import read_submissions
from autograder.results.folder import write_results
from autograder.results.standing import class_standings


def refresh_later(assignment: Assignment) -> None:
    """The slip days that this assignment takes are not there for those that are due after it."""
    order = assignment.settings.by_due_date()
    if assignment.settings.late.slip_days and assignment.name in order:
        refresh_results(assignment.course, order[order.index(assignment.name) + 1 :])


def refresh_results(course: Course, names: Iterable[str], explain: Collection[str] = ()) -> None:
    """The caller holds the course's lock. For those in `explain`, say what still waits."""
    for name in names:
        if (course.results(name) / "scores.csv").exists() and course.students(name):
            try:
                _refresh(load_assignment(course, name), name in explain)
            except UserError as error:
                tell(f"The results of {name} were not written again. {error}")


def _refresh(assignment: Assignment, explain: bool) -> None:
    name, before = assignment.name, written_finals(assignment)
    with open_ledger(assignment) as ledger:
        standings = class_standings(assignment, read_submissions(assignment.course, name), ledger)
        if any(standing.state is State.OUT_OF_DATE for standing in standings.students):
            tell(f"Run `lowrank grade {name}` to bring its results up to date.")
            return
        write_results(assignment, standings, ledger)
    changed = list(changed_finals(assignment, before))
    tell(*changed)
    if explain or changed:
        tell(*deadline_summary(assignment, standings))


def changed_finals(assignment: Assignment, before: dict[str, str]) -> Iterator[str]:
    after = written_finals(assignment)
    if changed := [
        f"{student} ({final} to {after.get(student, 'no work') or 'waiting'})"
        for student, final in before.items()
        if final and after.get(student) != final
    ]:
        names = ", ".join(changed)
        yield f"{assignment.name}: these final grades have changed, so export again: {names}."


def written_finals(assignment: Assignment) -> dict[str, str]:
    file = assignment.course.results(assignment.name) / "scores.csv"
    if not file.exists():
        return {}
    with file.open(encoding="utf-8-sig", errors="replace", newline="") as text:
        return {row.get("student", ""): row.get("final", "") for row in csv.DictReader(text)}
