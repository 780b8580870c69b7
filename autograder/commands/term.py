"""`lowrank term`: one table of every student's grades."""

from pathlib import Path

from autograder.commands.terminal import tell
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.files import write_whole
from autograder.course.folder import Course
from autograder.results.standing import read_standings
from autograder.results.tables import term_csv


def run(course: Path) -> None:
    with (opened := Course.open(course)).locked():
        names = [name for name in opened.assignments() if opened.students(name)]
        if not names:
            raise UserError("Nothing has been handed in yet. Run `lowrank grade` first.")
        term = {name: read_standings(load_assignment(opened, name)).students for name in names}
        write_whole(table := opened.root / "results" / "term.csv", term_csv(term))
    tell(f"Term: {table}")
