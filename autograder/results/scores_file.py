"""`scores.csv` is written from the gradebook. One that may hold other marks is kept."""

import logging
import re

from autograder.course.assignment import Assignment
from autograder.course.errors import UserError
from autograder.course.files import digest, write_whole
from autograder.course.gradebook.ledger import Ledger

log = logging.getLogger(__name__)


def protect_scores(assignment: Assignment, ledger: Ledger) -> None:
    """Refuse to go on if the table was edited, or was written from another gradebook."""
    file = assignment.course.results(assignment.name) / "scores.csv"
    if not file.exists() or _digest(content := file.read_bytes()) in ledger.written_tables():
        return
    if ledger.written_tables() or not ledger.results():
        raise UserError(
            f"{file} has been edited, or gradebook.db is not the one that it was written from. "
            "Marks typed into that table are not read: enter them with `lowrank mark`. Then rename "
            "the table, and run the command again. Nothing was changed."
        )
    # Format 1 kept no record of its tables.
    write_whole(copy := file.with_name("scores-before-upgrade.csv"), content)
    ledger.note_table(_digest(content))
    log.warning("Marks typed into scores.csv are not read. Its last version is kept as %s.", copy)


def write_scores(assignment: Assignment, ledger: Ledger, content: bytes) -> None:
    protect_scores(assignment, ledger)
    ledger.note_table(_digest(content))
    write_whole(assignment.course.results(assignment.name) / "scores.csv", content)


def _digest(table: bytes) -> str:
    """A spreadsheet that only saves the table again, or sorts it, does not change this."""
    rows = (b" ".join(re.findall(rb"[A-Za-z0-9]+", row)) for row in table.splitlines())
    return digest(sorted(filter(None, rows)))
