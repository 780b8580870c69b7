"""What a download holds, and what goes back to the LMS."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from autograder.course.submission import Student

LMS_NAMES = ("canvas", "moodle", "blackboard", "brightspace")


@dataclass(frozen=True)
class File:
    """A file that was found whole. Its bytes can be read while the download is open."""

    name: str  # its path in the download; `upload.zip/pca.ipynb` inside a student's zip
    size: int
    read: Callable[[], bytes] = field(repr=False, compare=False)


@dataclass
class Attempt:
    """What one student handed in at one time."""

    student: Student
    submitted_at: datetime | None
    late: bool
    order: int  # greater for a newer attempt; 0 where the system gives no clue
    files: list[File]  # with each zip replaced by its contents
    problem: str | None = None  # why something is missing from `files`, or is in doubt
    uploads: list[File] = field(default_factory=list)  # as handed in, with zips unopened


@dataclass
class Download:
    """A class's work. Attempts are sorted by student, oldest first."""

    system: str
    attempts: list[Attempt]
    ignored: list[tuple[str, str]]  # (path, reason)


@dataclass(frozen=True)
class Grade:
    """A student's result. `points` is None while it is not ready to be sent."""

    student: Student
    points: float | None
    comment: str = ""


@dataclass
class Filled:
    """A roster with grades in it, and an account of who was matched."""

    content: bytes
    column: str
    matched: int  # students found in the roster, with or without points to send
    not_in_roster: list[Student]
    not_submitted: list[str]
    notes: list[str]
