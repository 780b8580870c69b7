"""`lowrank times`: keep the times of handing in, from a CSV or from Moodle's worksheet."""

from datetime import datetime
from pathlib import Path

from autograder.commands.refresh import refresh_results
from autograder.commands.summaries import roster_summary
from autograder.commands.terminal import tell
from autograder.course.assignment import load_assignment
from autograder.course.errors import UserError
from autograder.course.folder import Course
from autograder.course.people import read_class
from autograder.course.settings import Settings, read_settings
from autograder.course.submission import read_receipt, read_timing, write_receipt
from autograder.course.wording import counted
from autograder.intake.people.directory import Directory
from autograder.intake.people.learn import learn_from_roster
from autograder.intake.people.listing import Entry, Listing, read_listing
from autograder.intake.people.times import COLUMNS, read_times
from autograder.intake.roster.fill import open_matched
from autograder.results.lateness import Deadlines
from autograder.results.owners import find_owners


def run(file: Path, assignment: str, course: Path) -> None:
    read_settings(opened := Course.open(course))
    if assignment:
        opened.check_assignment(assignment)
    with opened.locked():
        listing = read_listing(file, COLUMNS)
        if listing.roster.one_assignment:
            names = [_keep_worksheet(opened, listing, assignment)]
        else:
            names = _keep_times(opened, listing, assignment)
        refresh_results(opened, opened.assignments(), explain=names)


def _collected(course: Course, assignment: str) -> list[str]:
    if not (students := course.students(assignment)):
        raise UserError(
            f"A time belongs to work that was handed in, and there is none for {assignment}. "
            "Run `lowrank grade` first. Nothing was changed."
        )
    return students


def _keep_worksheet(course: Course, listing: Listing, name: str) -> str:
    if not name:
        raise UserError("Say which assignment this worksheet is for, with --assignment.")
    students = [read_receipt(course, name, work).student for work in _collected(course, name)]
    roster, matches, _ = open_matched(listing.system, listing.path, students)
    merged = learn_from_roster(load_assignment(course, name), listing, roster, matches)
    tell(f"{name}: found {len(matches.found)} of {len(students)} submissions in the worksheet.")
    tell(*matches.notes, *roster_summary(merged))
    return name


def _keep_times(course: Course, listing: Listing, assignment: str) -> list[str]:
    rows, settings = read_times(course, listing, assignment), read_settings(course)
    found = {name: _by_submission(course, listing, name, timed) for name, timed in rows.items()}
    for name, (times, without_work) in found.items():
        outdated = [w for w, time in times.items() if not _keep(course, settings, name, w, time)]
        tell(f"{name}: kept the times of {counted(len(times) - len(outdated), 'submission')}.")
        if outdated:
            tell(
                f"  Not kept, since newer work has replaced the work of that time: "
                f"{', '.join(outdated)}. If the time is right, write it under "
                f"[assignments.{name}.handed_in] in course.toml."
            )
        if without_work:
            tell(f"  Not kept, since they have handed in nothing: {', '.join(without_work)}")
    return list(found)


def _keep(course: Course, settings: Settings, name: str, work: str, time: datetime) -> bool:
    receipt = read_receipt(course, name, work)
    if settings.on_the_clock(time) <= receipt.replaced_time:
        return False
    if receipt.given_time and len(receipt.attempts) > 1:
        # A later time for work with several attempts shows that the first was an earlier one's.
        given = datetime.fromisoformat(receipt.given_time)
        if settings.aware(given) < settings.aware(time):
            receipt.retire_given_time(settings)
    receipt.given_time = time.isoformat()
    write_receipt(course, name, receipt)
    return True


def _by_submission(
    course: Course, listing: Listing, name: str, timed: list[tuple[Entry, datetime]]
) -> tuple[dict[str, datetime], list[str]]:
    """Return each submission's time, and those of the class who have a time but no work."""
    settings, directory = read_settings(course), Directory(read_class(course))
    submissions = {work: read_timing(course, name, work) for work in _collected(course, name)}
    works = find_owners(course, settings, directory, name, submissions)
    deadlines = Deadlines.of_class(settings, name, works, directory)
    first: dict[str, tuple[Entry, datetime]] = {}
    without_work = []
    for entry, time in timed:
        cells = listing.references(entry)
        person = None if cells and cells[0] in submissions else listing.person(entry, directory)
        # With a class list, a name is not tried again without the id that stands beside it.
        tried = [person.id] if person else cells[:1] if directory.by_id else cells
        try:
            answers = (deadlines.submissions_of(cell, for_term=bool(person)) for cell in tried)
            ids = next((answer for answer in answers if answer is not None), None)
        except ValueError as error:
            raise listing.fault(entry, str(error)) from None
        if ids is None:
            cause = (
                f'"{", ".join(cells)}" is not in the class, and has handed in nothing for {name}'
            )
            raise listing.fault(entry, cause)
        if not ids:
            without_work += tried[:1]
        for work in ids:
            other, other_time = first.setdefault(work, (entry, time))
            if settings.aware(other_time) != settings.aware(time):
                raise listing.fault(entry, f"line {other.line} gives another time for {work}")
    return {work: time for work, (_, time) in first.items()}, without_work
