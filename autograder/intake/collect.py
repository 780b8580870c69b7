"""Take a download into the course: every upload into `originals/`, the newest into `submitted/`."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.errors import UserError
from autograder.course.files import digest, digest_of_files, files_in, mirror, write_whole
from autograder.course.folder import Course
from autograder.course.settings import Settings
from autograder.course.submission import (
    FOLDER,
    TIMESTAMP,
    Chooser,
    Receipt,
    known_students,
    read_receipt,
    write_receipt,
)
from autograder.intake.download import open_download
from autograder.intake.model import Attempt
from autograder.intake.uploads import files_to_grade, flat_names

SAMPLED = 9


@dataclass
class Collected:
    """An account of a download. `files` has a row for each: its name, its student and its fate."""

    system: str
    students: set[str] = field(default_factory=set)
    new: set[str] = field(default_factory=set)
    outdated: set[str] = field(default_factory=set)  # what counts came some other way
    files: list[tuple[str, str, str]] = field(default_factory=list)
    ignored: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Job:
    course: Course
    assignment: Assignment
    settings: Settings
    choose: Chooser


def collect(
    course: Course, assignment: Assignment, settings: Settings, path: Path, choose: Chooser
) -> Collected:
    job = Job(course, assignment, settings, choose)
    course, name = job.course, job.assignment.name
    if course.root.is_relative_to(path.resolve()) or path.resolve() == course.root / "submitted":
        raise UserError(f"{path} is the course's own folder. Leave it out to grade submitted/.")
    # Stamps are read as UTC only to keep their digits: the receipt stores them with no zone.
    with open_download(path, UTC, known_students(course, name), name) as download:
        collected = Collected(download.system, ignored=download.ignored)
        newest = {attempt.student.id: attempt for attempt in download.attempts}
        _refuse_another_assignment(job, path, list(newest.values()))
        for attempt in download.attempts:
            student, counts = attempt.student.id, False
            label = _keep_originals(course.originals(name) / student, attempt)
            if attempt is newest[student]:
                receipt = read_receipt(course, name, student)
                if _take(job, attempt, label, receipt):
                    collected.new.add(student)
                if not (counts := receipt.attempts[-1:] == [label]):
                    collected.outdated.add(student)
            fate = "in the attempt that counts" if counts else "kept: a newer attempt counts"
            collected.students.add(student)
            collected.files += [(file.name, student, fate) for file in attempt.uploads]
    return collected


def _refuse_another_assignment(job: Job, path: Path, attempts: list[Attempt]) -> None:
    """One student's slip gets a status. A class's download under the wrong name is a typo."""
    sample = attempts[:: max(1, len(attempts) // SAMPLED)]
    readers = [{file.name: file.read for file in attempt.files} for attempt in sample]
    others = Counter(job.choose(files).other for files in readers)
    other, count = others.most_common(1)[0]
    if other and count > max(1, len(sample) / 2):
        raise UserError(
            f"{path} holds work for {other}, not for {job.assignment.name}. Nothing was changed."
        )


def _keep_originals(folder: Path, attempt: Attempt) -> str:
    contents = [file.read() for file in attempt.uploads]
    label = digest([*contents, attempt.problem or ""])[:12]
    for name, content in zip(flat_names(attempt, attempt.uploads), contents, strict=True):
        if not (folder / label / name).exists():
            write_whole(folder / label / name, content)
    return label


def _take(job: Job, attempt: Attempt, label: str, receipt: Receipt) -> bool:
    """Bring the receipt up to date with a student's newest attempt. Return whether it is new."""
    folder = job.course.submitted(job.assignment.name, attempt.student.id)
    by_hand, before = attempt.student.system == FOLDER, repr(receipt)
    if folder.exists() and not by_hand and _is_older(attempt, label, receipt):
        return False
    # The LMS's attempt, seen again, does not undo a copy that the instructor has since mended.
    last = "".join(receipt.attempts[-1:]) if by_hand else receipt.from_lms
    is_new = label != last or not folder.exists()
    # A file given by hand replaces the work, but not what the LMS said of the student or the time.
    if not by_hand or receipt.student.system == FOLDER:
        at = attempt.submitted_at
        receipt.student, receipt.order, receipt.late = attempt.student, attempt.order, attempt.late
        receipt.clock_time = at.replace(tzinfo=None).isoformat() if at else None
        receipt.from_lms = "" if by_hand else label
    if is_new:
        receipt.attempts = [*(other for other in receipt.attempts if other != label), label]
        _place(job, folder, attempt, receipt)
    if is_new or repr(receipt) != before:
        _stamp(job, folder, attempt, receipt)
        write_receipt(job.course, job.assignment.name, receipt)
    return is_new


def _is_older(attempt: Attempt, label: str, receipt: Receipt) -> bool:
    """Go by the LMS's order where it tells the two apart, and else by what was seen before."""
    comparable = (
        attempt.order and receipt.order and attempt.student.system == receipt.student.system
    )
    if comparable and attempt.order != receipt.order:
        return attempt.order < receipt.order
    return label in receipt.attempts and label != receipt.from_lms


def _place(job: Job, folder: Path, attempt: Attempt, receipt: Receipt) -> None:
    _keep_unreceipted(
        folder, job.course.originals(job.assignment.name) / attempt.student.id, receipt
    )
    files, receipt.notes = files_to_grade(attempt, job.assignment, job.choose)
    receipt.problem = attempt.problem
    receipt.placed = digest(part for item in sorted(files.items()) for part in item)
    folder.mkdir(parents=True, exist_ok=True)
    mirror(folder, files)


def _stamp(job: Job, folder: Path, attempt: Attempt, receipt: Receipt) -> None:
    """Write the time where nbgrader looks for it."""
    if attempt.submitted_at:
        in_utc = job.settings.aware(attempt.submitted_at.replace(tzinfo=None)).astimezone(UTC)
        receipt.stamp = f"{in_utc:%Y-%m-%d %H:%M:%S.%f} UTC"
        write_whole(folder / TIMESTAMP, receipt.stamp)


def _keep_unreceipted(folder: Path, originals: Path, receipt: Receipt) -> None:
    """Before files are replaced, keep any that came some other way than through a download."""
    present = files_in(folder)
    found = digest_of_files({name: file for name, file in present.items() if name != TIMESTAMP})
    if found != receipt.placed:
        for name, file in present.items():
            write_whole(originals / f"found-{found[:10]}" / name, file.read_bytes())
