"""What is known of a submission beside its files: who sent it, when, and what came before."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import dateutil.parser

from autograder.course.files import digest_of_files, files_in, write_whole
from autograder.course.folder import Course

TIMESTAMP = "timestamp.txt"
FOLDER = "folder"
MOST_CANDIDATES = 50  # files of one attempt that are tried as notebooks


@dataclass(frozen=True)
class Student:
    """One person. `Student(**dataclasses.asdict(student))` survives a trip through JSON."""

    id: str  # safe as a file name and as an nbgrader student id
    name: str
    system: str
    keys: dict[str, str] = field(default_factory=dict, hash=False)  # the LMS's own identifiers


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


# Takes a reader for each file, by name.
Chooser = Callable[[Mapping[str, Callable[[], bytes]]], Choice]


def is_notebook(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def read_receipt(course: Course, assignment: str, student: str) -> Receipt:
    file = course.originals(assignment) / student / "receipt.json"
    if not file.exists():
        return Receipt(Student(student, student, FOLDER))
    fields = json.loads(file.read_bytes())
    return Receipt(**fields | {"student": Student(**fields["student"])})


def write_receipt(course: Course, assignment: str, receipt: Receipt) -> None:
    file = course.originals(assignment) / receipt.student.id / "receipt.json"
    write_whole(file, json.dumps(asdict(receipt), indent=1))


def known_students(course: Course, assignment: str) -> dict[str, Student]:
    """Return everyone ever collected, as this assignment or else the latest one knew them."""
    latest: dict[str, str] = {}
    for name in sorted(course.assignments(), key=lambda name: name == assignment):
        folders = course.originals(name).glob("*")
        latest |= {folder.name: name for folder in folders if (folder / "receipt.json").exists()}
    return {
        student: read_receipt(course, name, student).student for student, name in latest.items()
    }


def read_submissions(course: Course, assignment: str) -> dict[str, Submission]:
    return {name: read_submission(course, assignment, name) for name in course.students(assignment)}


def read_submission(course: Course, assignment: str, student: str) -> Submission:
    files = files_in(course.submitted(assignment, student))
    stamp = files.pop(TIMESTAMP, None)
    receipt, digest = read_receipt(course, assignment, student), digest_of_files(files)
    if receipt.placed != digest:
        # Someone has put other files there, such as a fixed copy. When they came is unchanged.
        receipt.problem, receipt.notes = None, []
    written = stamp.read_text("utf-8-sig", "replace").strip() if stamp else receipt.stamp
    if written == receipt.stamp and not (stamp and not written):
        handed_in = datetime.fromisoformat(receipt.clock_time) if receipt.clock_time else None
    else:
        handed_in = _read_stamp(written)
        # A time that cannot be read is asked for, like that of work which Canvas calls late.
        receipt.late = handed_in is None
    return Submission(receipt, files, digest, handed_in)


def _read_stamp(text: str) -> datetime | None:
    from nbgrader.utils import parse_utc  # slow to import

    try:
        # nbgrader knows the names of zones, but drops an offset that has a colon.
        if re.search(r"\s[+-]\d\d:\d\d$", text):
            return dateutil.parser.parse(text)
        return parse_utc(text).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
