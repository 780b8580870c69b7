"""Take a download into the course: every upload into `originals/`, the newest into `submitted/`."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.errors import UserError
from autograder.course.files import digest, digest_of_files, files_in, mirror, write_whole
from autograder.course.submission import (
    TIMESTAMP,
    Chooser,
    Receipt,
    known_students,
    read_receipt,
    write_receipt,
)
from autograder.intake.download.read import open_download
from autograder.intake.download.records import Attempt, Fate, FileFate
from autograder.intake.lms import SYSTEMS
from autograder.intake.lms.base import Lms
from autograder.intake.stored_files import files_to_grade, flat_names

SCRATCH = ".unpacked"  # a file in the course, which exists only while a download is collected
SAMPLED = 9  # about this many attempts are read to check that the assignment is the right one
_REASONS = {
    Fate.COUNTS: "in the attempt that counts",
    Fate.OLDER_ATTEMPT: "kept: a newer attempt counts",
}


@dataclass
class Collected:
    """What happened to the files and students of a download."""

    lms: Lms
    ignored: list[FileFate]
    files: list[FileFate] = field(default_factory=list)  # the uploads, all kept in `originals/`
    students: set[str] = field(default_factory=set)
    new: set[str] = field(default_factory=set)
    outdated: set[str] = field(default_factory=set)  # the course already has newer work of theirs


def collect(assignment: Assignment, path: Path, choose: Chooser) -> Collected:
    """The caller holds the course's lock. A download that is refused changes nothing."""
    course, name = assignment.course, assignment.name
    if course.root.is_relative_to(path.resolve()) or path.resolve() == course.root / "submitted":
        raise UserError(f"{path} is the course's own folder. Leave it out to grade submitted/.")
    with open_download(path, course.root / SCRATCH, known_students(course, name), name) as download:
        newest = {attempt.student.id: attempt for attempt in download.attempts}
        if other := _other_assignment(list(newest.values()), choose):
            raise UserError(f"{path} holds work for {other}, not for {name}. Nothing was changed.")
        collected = Collected(download.lms, download.ignored, students=set(newest))
        for attempt in download.attempts:
            student, fate = attempt.student.id, Fate.OLDER_ATTEMPT
            label = _keep_originals(course.originals(name) / student, attempt)
            if attempt is newest[student]:
                receipt = read_receipt(course, name, student)
                if _take(assignment, choose, attempt, label, receipt):
                    collected.new.add(student)
                if receipt.attempts[-1:] == [label]:
                    fate = Fate.COUNTS
                else:
                    collected.outdated.add(student)
            collected.files += [
                FileFate(f.name, _REASONS[fate], fate, student) for f in attempt.uploads
            ]
    return collected


def _other_assignment(attempts: list[Attempt], choose: Chooser) -> str | None:
    """Return the other assignment that most of the class handed in, if there is one."""
    sample = attempts[:: max(1, len(attempts) // SAMPLED)]
    readers = [{file.name: file.read for file in attempt.files} for attempt in sample]
    other, count = Counter(choose(files).other for files in readers).most_common(1)[0]
    return other if count > max(1, len(sample) / 2) else None


def _keep_originals(folder: Path, attempt: Attempt) -> str:
    contents = [file.read() for file in attempt.uploads]
    label = digest([*contents, attempt.problem or ""])[:12]
    for name, content in zip(flat_names(attempt, attempt.uploads), contents, strict=True):
        if not (folder / label / name).exists():
            write_whole(folder / label / name, content)
    return label


def _take(
    assignment: Assignment, choose: Chooser, attempt: Attempt, label: str, receipt: Receipt
) -> bool:
    """Update `submitted/` and the receipt with a student's newest attempt. Return if it is new."""
    course, settings = assignment.course, assignment.settings
    folder = course.submitted(assignment.name, attempt.student.id)
    by_hand, before = SYSTEMS[attempt.student.system].by_hand, repr(receipt)
    if folder.exists() and not by_hand and _is_older(attempt, label, receipt):
        return False
    # The LMS's attempt, seen again, does not undo a copy that the instructor has since fixed.
    last = "".join(receipt.attempts[-1:]) if by_hand else receipt.from_lms
    is_new = label != last or not folder.exists()
    # A file given by hand replaces the work, but not what the LMS said of the student or the time.
    if not by_hand or SYSTEMS[receipt.student.system].by_hand:
        receipt.student, receipt.order, receipt.late = attempt.student, attempt.order, attempt.late
        receipt.clock_time = attempt.clock_time.isoformat() if attempt.clock_time else None
        receipt.from_lms = "" if by_hand else label
    if is_new:
        _keep_files_put_by_hand(
            folder, course.originals(assignment.name) / attempt.student.id, receipt
        )
        files, receipt.notes = files_to_grade(attempt, assignment, choose)
        receipt.attempts = [*(other for other in receipt.attempts if other != label), label]
        receipt.problem = attempt.problem
        receipt.placed = digest(part for item in sorted(files.items()) for part in item)
        folder.mkdir(parents=True, exist_ok=True)
        mirror(folder, files)
    if is_new or repr(receipt) != before:
        if attempt.clock_time:
            in_utc = settings.aware(attempt.clock_time).astimezone(UTC)
            receipt.stamp = f"{in_utc:%Y-%m-%d %H:%M:%S.%f} UTC"
            write_whole(folder / TIMESTAMP, receipt.stamp)  # where nbgrader looks for the time
        write_receipt(course, assignment.name, receipt)
    return is_new


def _is_older(attempt: Attempt, label: str, receipt: Receipt) -> bool:
    """Use the LMS's order if the two differ in it, and else whether this was seen before."""
    comparable = (
        attempt.order and receipt.order and attempt.student.system == receipt.student.system
    )
    if comparable and attempt.order != receipt.order:
        return attempt.order < receipt.order
    return label in receipt.attempts and label != receipt.from_lms


def _keep_files_put_by_hand(folder: Path, originals: Path, receipt: Receipt) -> None:
    """Before files are replaced, keep any that came some other way than through a download."""
    present = files_in(folder)
    found = digest_of_files({name: file for name, file in present.items() if name != TIMESTAMP})
    if found != receipt.placed:
        for name, file in present.items():
            write_whole(originals / f"found-{found[:10]}" / name, file.read_bytes())
