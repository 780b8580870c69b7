"""What is known of a submission beside its files: who sent it, when, and what came before."""

import json
import re
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import dateutil.parser
from nbgrader.utils import parse_utc

from autograder.course.folder import Course
from autograder.files import digest_of_files, files_in, write_whole
from autograder.lms.model import FOLDER, Student

TIMESTAMP = "timestamp.txt"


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


def read_submission(course: Course, assignment: str, student: str) -> Submission:
    files = files_in(course.submitted(assignment, student))
    stamp = files.pop(TIMESTAMP, None)
    receipt, digest = read_receipt(course, assignment, student), digest_of_files(files)
    if receipt.placed != digest:
        # Someone has put other files there, such as a mended copy. When they came is unchanged.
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
    try:
        # nbgrader knows the names of zones, but drops an offset that has a colon.
        if re.search(r"\s[+-]\d\d:\d\d$", text):
            return dateutil.parser.parse(text)
        return parse_utc(text).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
