"""`lowrank term`: one table of every student's grades."""

from pathlib import Path

from autograder.commands.grade import update_results
from autograder.commands.summaries import hold_summary
from autograder.commands.terminal import tell
from autograder.commands.workers import Options
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
from autograder.course.people import read_class
from autograder.results.scores_file import protect_scores
from autograder.results.tables import term_csv


def run(course: Path) -> None:
    with (opened := Course.open(course)).locked():
        names = [name for name in opened.assignments() if opened.students(name)]
        if not names:
            raise UserError("Nothing has been handed in yet. Run `lowrank grade` first.")
        term = {}
        for name in names:
            # After an upgrade or a change to the tests, the stored scores are made current first.
            with open_ledger(assignment := load_assignment(opened, name)) as ledger:
                protect_scores(assignment, ledger)
                term[name], _ = update_results(assignment, ledger, Options(only_outdated=True))
        content = term_csv(term, read_class(opened), assignment.settings.late.slip_days)
        write_whole(table := opened.root / "results" / "term.csv", content)
    for name, standings in term.items():
        if waiting := [s.student.id for s in standings.people if s.final is None]:
            tell(
                f"{name}: no final grade yet for {', '.join(waiting)}.",
                *hold_summary(name, standings),
            )
    tell(f"Term: {table}")
