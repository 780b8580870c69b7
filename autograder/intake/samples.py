"""Write a synthetic class's download and roster, in each system's own format."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.course.spreadsheet import csv_bytes
from autograder.course.submission import FOLDER


@dataclass(frozen=True)
class SampleStudent:
    first: str
    last: str
    login: str  # unique in the class; also the file name in a plain folder

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"

    @property
    def email(self) -> str:
        return f"{self.login}@example.edu"

    def number(self, scope: str = "") -> int:
        """Return an id that is fixed for this student and scope, and unlikely to be shared."""
        return zlib.crc32(f"{scope}/{self.login}".encode())


@dataclass(frozen=True)
class SampleSubmission:
    student: SampleStudent
    files: Mapping[str, bytes]
    submitted_at: datetime = datetime(2025, 10, 10, 10, 22)  # as the LMS's clock shows it
    late: bool = False


def write_download(
    system: str, path: Path, submissions: Sequence[SampleSubmission], title: str = "Assignment"
) -> None:
    """Write a zip if `path` ends in `.zip`, else a folder. Give `write_roster` the same title."""
    files = dict(_files(system, submissions, title))
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(content)


def _files(
    system: str, submissions: Sequence[SampleSubmission], title: str
) -> Iterator[tuple[str, bytes]]:
    for submission in submissions:
        student, time = submission.student, submission.submitted_at
        attempt = f"{title}_{student.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        if system == "blackboard":
            receipt = f"Name: {student.name} ({student.login})\nAssignment: {title}\n"
            yield f"{attempt}.txt", receipt.encode()
        for index, (name, content) in enumerate(submission.files.items()):
            if system == "canvas":
                yield _canvas_prefix(submission, index) + name, content
            elif system == "moodle":
                person = f"{student.name.replace('_', ' ')}_{student.number(title)}"
                yield f"{person}_assignsubmission_file/{name}", content
            elif system == "blackboard":
                yield f"{attempt}_{name}", content
            elif system == "brightspace":
                ids = f"{student.number()}-{zlib.crc32(title.encode()) % 100_000}"
                stamp = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
                yield f"{ids} - {student.name} - {stamp}/{name}", content
            elif system == FOLDER and len(submission.files) == 1:
                yield student.login + Path(name).suffix, content
            else:
                yield f"{student.login}/{name}", content
    if system == "brightspace":
        yield "index.html", b"<html><body>Synthetic submissions</body></html>"


def _canvas_prefix(submission: SampleSubmission, index: int) -> str:
    student = submission.student
    name = "".join(filter(str.isalnum, student.last + student.first)).lower()
    attachment = f"{submission.submitted_at:%y%m%d%H%M}{student.number() % 10**6:06}{index:02}"
    return f"{name}_{'LATE_' * submission.late}{student.number()}_{attachment}_"


def write_roster(
    system: str, path: Path, students: Sequence[SampleStudent], title: str, max_points: float = 100
) -> None:
    """Write the gradebook export, with an empty column for the assignment `title`."""
    header, *rows = _ROSTERS[system](students, title, max_points)
    path.write_bytes(csv_bytes([header, *(row + [""] * (len(header) - len(row)) for row in rows)]))


def _canvas(students: Sequence[SampleStudent], title: str, most: float) -> Iterator[list[str]]:
    identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    yield [*identity, f"{title} (4101)", "Current Score"]
    yield ["    Points Possible", "", "", "", "", f"{most:.2f}", "(read only)"]
    for s in students:
        yield [f"{s.last}, {s.first}", str(s.number()), f"S{s.number('sis')}", s.login, "Synthetic"]


def _moodle(students: Sequence[SampleStudent], title: str, most: float) -> Iterator[list[str]]:
    yield [
        *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
        *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
        "Feedback comments",
    ]
    for s in students:
        identity = [f"Participant {s.number(title)}", s.name, s.email]
        yield [*identity, "Submitted for grading", "", f"{most:.2f}", "Yes", "-", "-"]


def _blackboard(students: Sequence[SampleStudent], title: str, most: float) -> Iterator[list[str]]:
    identity = ["Last Name", "First Name", "Username", "Student ID", "Availability"]
    yield [*identity, f"{title} [Total Pts: {most:g} Score] |4101"]
    for s in students:
        yield [s.last, s.first, s.login, f"S{s.number('sis')}", "Yes"]


def _brightspace(students: Sequence[SampleStudent], title: str, most: float) -> Iterator[list[str]]:
    identity = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]
    yield [*identity, f"{title} Points Grade <Numeric MaxPoints:{most:g}>", "End-of-Line Indicator"]
    for s in students:
        yield [f"#S{s.number('sis')}", f"#{s.login}", s.last, s.first, s.email, "", "#"]


_ROSTERS = {
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
}
