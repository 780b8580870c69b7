"""Read times of handing in from a table that the instructor made."""

from collections import defaultdict
from datetime import datetime

from autograder.course.dates import END_OF_DAY, read_date
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.intake.names import words
from autograder.intake.people.listing import Entry, Listing
from autograder.intake.roster.columns import same_title

COLUMNS = "student, time and optionally assignment"
_TIME_WORDS = {"time", "timestamp", "datetime", "date", "submitted", "handed", "received", "when"}


def read_times(
    course: Course, listing: Listing, assignment: str
) -> dict[str, list[tuple[Entry, datetime]]]:
    """Return the rows that have a time, by assignment."""
    column, time_columns = listing.table.find("Assignment"), _time_columns(listing)
    if column is None and not assignment:
        raise UserError(f"{listing.path} has no column `assignment`. Name one with --assignment.")
    names, found = course.assignments(), defaultdict(list)
    for entry in listing.entries:
        written = " ".join(entry.row[index] for index in time_columns).strip()
        if not written.strip("- "):
            continue
        title = (column is not None and entry.row[column]) or assignment
        fitting = [title] if title in names else [name for name in names if same_title(name, title)]
        if len(fitting) != 1:
            raise listing.fault(entry, f'"{title}" is not one of {", ".join(names)}')
        try:
            moment = read_date(written)
        except ValueError as error:
            raise listing.fault(entry, str(error)) from None
        if moment.time() == END_OF_DAY and "59" not in written:
            raise listing.fault(entry, f'"{written}" has no time of day')
        if assignment in ("", fitting[0]):
            found[fitting[0]].append((entry, moment))
    if not found:
        raise UserError(f"{listing.path} holds no time for {assignment or 'any assignment'}.")
    return found


def _time_columns(listing: Listing) -> list[int]:
    table = listing.table
    if len(both := table.find_all("Date", "Time")) == 2:
        return both
    found = [
        index
        for index, title in enumerate(map(words, table.header))
        if _TIME_WORDS.intersection(title) and not {"due", "deadline"}.intersection(title)
    ]
    if len(found) != 1:
        raise UserError(
            f"{listing.path} needs one column for the time of handing in, named `time`. "
            f"Its header has {', '.join(table.header)}."
        )
    return found
