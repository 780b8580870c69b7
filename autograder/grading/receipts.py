"""What is known of a submission beside its files: who sent it, when, and what came before."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.files import digest_of_files, files_in, write_whole
from autograder.lms.model import FOLDER, Student

TIMESTAMP = "timestamp.txt"


@dataclass
class Receipt:
    student: Student
    attempts: list[str] = field(default_factory=list)  # folders of originals; the last one counts
    order: int = 0
    # As the LMS showed it, with no zone, so that setting the zone later still gives the right time.
    clock_time: str | None = None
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
    if receipt.clock_time and (receipt.placed == digest or stamp is None):
        return Submission(receipt, files, digest, datetime.fromisoformat(receipt.clock_time))
    return Submission(receipt, files, digest, _read_stamp(stamp) if stamp else None)


def _read_stamp(file: Path) -> datetime:
    try:
        return parse_utc(file.read_text("utf-8-sig").strip()).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UserError(f'{file} should hold a time such as "2027-02-01 23:59:00 UTC".') from None
