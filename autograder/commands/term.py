"""`lowrank term`: one table of every student's grades."""

from pathlib import Path

from autograder.commands.grade import update_results
from autograder.commands.terminal import tell
from autograder.commands.workers import Options
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.course.gradebook.ledger import open_ledger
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
                term[name] = update_results(assignment, ledger, Options(only_outdated=True))[
                    0
                ].students
        write_whole(table := opened.root / "results" / "term.csv", term_csv(term))
    for name, students in term.items():
        if waiting := [standing.student.id for standing in students if standing.final is None]:
            tell(f"{name}: no final grade yet for {', '.join(waiting)}.")
    tell(f"Term: {table}")
