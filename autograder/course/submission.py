"""What is known of a submission beside its files: who sent it, when, and what came before."""

import enum
import functools
import json
import zoneinfo
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from autograder.course.dates import read_date
from autograder.course.files import digest_of_files, files_in, write_whole
from autograder.course.folder import Course

if TYPE_CHECKING:
    from autograder.course.settings import Settings  # Unpacking a zip does not need NumPy.

TIMESTAMP = "timestamp.txt"
FOLDER = "folder"
MOST_CANDIDATES = 50  # files of one attempt that are tried as notebooks
UPLOAD = "upload"  # in `Student.keys`: the name of the file that feedback is attached to


@dataclass(frozen=True)
class Student:
    """One person. `Student(**dataclasses.asdict(student))` survives a trip through JSON."""

    id: str  # safe as a file name and as an nbgrader student id
    name: str
    system: str
    keys: dict[str, str] = field(default_factory=dict, hash=False)  # the LMS's own identifiers


class Doubt(enum.StrEnum):
    """Why it is not known when the work was handed in."""

    LOST_RECEIPT = "lost receipt"
    UNREADABLE_TIME = "unreadable time"
    DRAFT = "draft"
    TIME_NOT_READ = "time not read"  # it comes in another file than the work
    NEWER_WORK = "newer work"  # the LMS has work that is newer than the download


@dataclass
class Receipt:
    student: Student
    attempts: list[str] = field(default_factory=list)  # folders of originals; the last one counts
    from_lms: str = ""  # the newest of those that an LMS gave
    order: int = 0
    # As the LMS showed it, with no zone, so that setting the zone later still gives the right time.
    clock_time: str | None = None
    stamp: str = ""  # the same time, as it was written for nbgrader
    late: bool = False
    problem: str | None = None
    notes: list[str] = field(default_factory=list)
    placed: str = ""  # the digest of what was put in `submitted/`
    # Files of the attempt that counts, which may hold work but are not in `submitted/`.
    set_aside: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)  # attempts that were put beside a notebook
    added_time: str | None = None  # `clock_time` and `late`, for the last of those
    added_late: bool = False
    doubt: Doubt | None = None
    extension: str | None = None  # granted in the LMS, and written like `clock_time`
    given_time: str | None = None  # from the instructor's table of times; it may have a zone
    downloaded: float = 0  # when the newest download was saved, if the time comes in another file
    replaced_time: str = ""  # of the work before this one, written like `clock_time`

    def retire_given_time(self, settings: "Settings") -> None:
        """The given time was that of earlier work, so an old table must not bring it back."""
        if self.given_time:
            time = settings.on_the_clock(datetime.fromisoformat(self.given_time))
            self.given_time, self.replaced_time = None, max(time, self.replaced_time)

    def forget_upload(self) -> None:
        """Someone has put other files there, such as a fixed copy. When they came is unchanged."""
        self.problem, self.notes, self.set_aside = None, [], []


_RECEIPT = TypeAdapter(Receipt)


@dataclass
class Submission:
    """A student's folder in `submitted/`, however it got there."""

    receipt: Receipt
    files: dict[str, Path]
    digest: str
    handed_in: datetime | None  # with no zone if it is in the course's

    @property
    def student(self) -> Student:
        return self.receipt.student


@dataclass
class Choice:
    """Which of a student's files are the assignment's notebooks."""

    files: dict[str, str] = field(default_factory=dict)  # by the name of the sheet
    notes: list[str] = field(default_factory=list)
    other: str = ""  # the assignment that was handed in instead
    # Notebooks that were not chosen but may hold work: damaged, not tried, or with other answers.
    rivals: list[str] = field(default_factory=list)


# Takes a reader for each file, by name.
Chooser = Callable[[Mapping[str, Callable[[], bytes]]], Choice]


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def is_hidden(name: str) -> bool:
    """Tell what a program left in a student's folder, such as a checkpoint."""
    return any(part.startswith(".") or part == "__pycache__" for part in name.split("/"))


def read_receipt(course: Course, assignment: str, student: str) -> Receipt:
    """A receipt that is damaged or was deleted gives one that is in doubt."""
    folder = course.originals(assignment) / student
    file, blank = folder / "receipt.json", Receipt(Student(student, student, FOLDER))
    try:
        receipt = _RECEIPT.validate_json(file.read_text("utf-8-sig"))
        times = [receipt.clock_time, receipt.added_time, receipt.extension, receipt.given_time]
        for time in filter(None, times):
            datetime.fromisoformat(time)
        return receipt
    except (FileNotFoundError, ValueError):
        blank.attempts = sorted(attempt.name for attempt in folder.glob("[0-9a-f]" * 12))
        blank.doubt = Doubt.LOST_RECEIPT if blank.attempts or file.exists() else None
        return blank


def write_receipt(course: Course, assignment: str, receipt: Receipt) -> None:
    file = course.originals(assignment) / receipt.student.id / "receipt.json"
    write_whole(file, json.dumps(asdict(receipt), indent=1))


def known_students(course: Course, assignment: str) -> dict[str, Student]:
    """Return everyone ever collected, as this assignment or else the latest one knew them."""
    known: dict[str, Student] = {}
    for name in sorted(course.assignments(), key=lambda name: name == assignment)[::-1]:
        for folder in course.originals(name).glob("*/"):
            # A lost receipt has no keys, and then another assignment's may know the student.
            if folder.name not in known or not known[folder.name].keys:
                known[folder.name] = read_receipt(course, name, folder.name).student
    return known


def read_submissions(course: Course, assignment: str) -> dict[str, Submission]:
    return {name: read_submission(course, assignment, name) for name in course.students(assignment)}


def read_submission(course: Course, assignment: str, student: str) -> Submission:
    submission = read_timing(course, assignment, student)
    submission.files = files_in(course.submitted(assignment, student))
    submission.files.pop(TIMESTAMP, None)
    submission.digest = digest_of_files(submission.files)
    if submission.receipt.placed != submission.digest:
        submission.receipt.forget_upload()
    return submission


def read_timings(course: Course, assignment: str) -> dict[str, Submission]:
    return {name: read_timing(course, assignment, name) for name in course.students(assignment)}


def read_timing(course: Course, assignment: str, student: str) -> Submission:
    """Return who handed in and when, without reading the work."""
    receipt = read_receipt(course, assignment, student)
    if receipt.given_time:
        receipt.doubt = receipt.doubt if receipt.doubt in (Doubt.DRAFT, Doubt.NEWER_WORK) else None
        return Submission(receipt, {}, "", datetime.fromisoformat(receipt.given_time))
    file = course.submitted(assignment, student) / TIMESTAMP
    stamp = file if file.is_file() and not file.is_symlink() else None
    written = stamp.read_text("utf-8-sig", "replace").strip() if stamp else receipt.stamp
    if written == receipt.stamp and not (stamp and not written):
        handed_in = datetime.fromisoformat(receipt.clock_time) if receipt.clock_time else None
    else:
        handed_in = _read_stamp(written)
        if receipt.doubt in (None, Doubt.UNREADABLE_TIME, Doubt.TIME_NOT_READ):
            receipt.late, receipt.doubt = False, None if handed_in else Doubt.UNREADABLE_TIME
    return Submission(receipt, {}, "", handed_in)


def _read_stamp(text: str) -> datetime | None:
    """nbgrader ends a time with the name of its zone, and means UTC if there is none."""
    clock, _, zone = text.rpartition(" ")
    try:
        if zone in _zone_names():
            moment = read_date(clock)
            return None if moment.tzinfo else moment.replace(tzinfo=zoneinfo.ZoneInfo(zone))
        moment = read_date(text)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


_zone_names = functools.cache(zoneinfo.available_timezones)
