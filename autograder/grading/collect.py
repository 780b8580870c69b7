"""Take a download into the course: every upload into `originals/`, the newest into `submitted/`."""

import re
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path, PurePosixPath

from autograder.course.assignment import Assignment
from autograder.course.folder import Course
from autograder.course.settings import Settings
from autograder.errors import UserError
from autograder.files import digest, digest_of_files, files_in, mirror, write_whole
from autograder.grading.choose import MOST_CANDIDATES, choose, is_notebook
from autograder.grading.receipts import (
    TIMESTAMP,
    Receipt,
    known_students,
    read_receipt,
    write_receipt,
)
from autograder.grading.side_files import side_files
from autograder.lms.download import open_download
from autograder.lms.layouts import own_name
from autograder.lms.model import FOLDER, Attempt, File

LONGEST_NAME = 60


@dataclass
class Collected:
    """An account of a download. `files` has a row for each: its name, its student and its fate."""

    system: str
    students: set[str] = field(default_factory=set)
    new: set[str] = field(default_factory=set)
    outdated: set[str] = field(default_factory=set)  # an attempt from another download counts
    files: list[tuple[str, str, str]] = field(default_factory=list)
    ignored: list[tuple[str, str]] = field(default_factory=list)


def collect(course: Course, assignment: Assignment, settings: Settings, path: Path) -> Collected:
    if course.root.is_relative_to(path.resolve()) or path.resolve() == course.root / "submitted":
        raise UserError(f"{path} is the course's own folder. Leave it out to grade submitted/.")
    known = known_students(course, assignment.name)
    # Stamps are read as UTC only to keep their digits: the receipt stores them with no zone.
    with open_download(path, UTC, known, assignment.name) as download:
        collected = Collected(download.system, ignored=download.ignored)
        newest = {attempt.student.id: attempt for attempt in download.attempts}
        for attempt in download.attempts:
            student = attempt.student.id
            receipt = read_receipt(course, assignment.name, student)
            label = _keep_originals(course.originals(assignment.name) / student, attempt)
            if attempt is newest[student] and _displaces(
                course, assignment, attempt, label, receipt
            ):
                receipt.attempts = [*(a for a in receipt.attempts if a != label), label]
                _place(course, assignment, settings, attempt, receipt)
                collected.new.add(student)
            counts = attempt is newest[student] and receipt.attempts[-1:] == [label]
            fate = "in the attempt that counts" if counts else "kept: a newer attempt counts"
            collected.students.add(student)
            if attempt is newest[student] and not counts:
                collected.outdated.add(student)
            collected.files += [(file.name, student, fate) for file in attempt.uploads]
    return collected


def _keep_originals(folder: Path, attempt: Attempt) -> str:
    contents = [file.read() for file in attempt.uploads]
    label = f"{attempt.order}-{digest([*contents, str(attempt.late), attempt.problem or ''])[:10]}"
    for name, content in zip(_flat_names(attempt, attempt.uploads), contents, strict=True):
        if not (folder / label / name).exists():
            write_whole(folder / label / name, content)
    return label


def _displaces(
    course: Course, assignment: Assignment, attempt: Attempt, label: str, receipt: Receipt
) -> bool:
    """A plain folder is the instructor's own choice. An LMS's attempt must be new and newest."""
    if not course.submitted(assignment.name, attempt.student.id).exists():
        return True
    if attempt.student.system == FOLDER:
        return receipt.attempts[-1:] != [label]
    same_system = attempt.student.system == receipt.student.system
    return label not in receipt.attempts and (attempt.order >= receipt.order or not same_system)


def _place(
    course: Course, assignment: Assignment, settings: Settings, attempt: Attempt, receipt: Receipt
) -> None:
    folder = course.submitted(assignment.name, attempt.student.id)
    _keep_unreceipted(folder, course.originals(assignment.name) / attempt.student.id, receipt)
    files, receipt.notes = _files_to_grade(attempt, assignment)
    receipt.problem = attempt.problem
    receipt.placed = digest(part for item in sorted(files.items()) for part in item)
    # A file given by hand replaces the work, but not what the LMS said of the student or the time.
    if attempt.student.system != FOLDER or receipt.student.system == FOLDER:
        at = attempt.submitted_at
        receipt.student, receipt.order, receipt.late = attempt.student, attempt.order, attempt.late
        receipt.clock_time = at.replace(tzinfo=None).isoformat() if at else None
        if at:
            in_utc = settings.aware(at.replace(tzinfo=None)).astimezone(UTC)
            files[TIMESTAMP] = f"{in_utc:%Y-%m-%d %H:%M:%S.%f} UTC".encode()
    folder.mkdir(parents=True, exist_ok=True)
    mirror(folder, files)
    write_receipt(course, assignment.name, receipt)


def _keep_unreceipted(folder: Path, originals: Path, receipt: Receipt) -> None:
    """Before files are replaced, keep any that came some other way than through a download."""
    present = files_in(folder)
    found = digest_of_files({name: file for name, file in present.items() if name != TIMESTAMP})
    if found != receipt.placed:
        for name, file in present.items():
            write_whole(originals / f"found-{found[:10]}" / name, file.read_bytes())


def _files_to_grade(attempt: Attempt, assignment: Assignment) -> tuple[dict[str, bytes], list[str]]:
    """Return the notebooks under the names that nbgrader expects, with the files beside them."""
    by_name = {file.name: file for file in attempt.files}
    notebooks = [name for name in by_name if is_notebook(name)]
    if len(notebooks) == len(assignment.sheets) == 1:
        chosen, notes = {assignment.sheets[0].name: notebooks[0]}, []
    else:
        choice = choose({name: file.read for name, file in by_name.items()}, assignment)
        chosen, notes = choice.files, choice.notes
    if not chosen:
        # Grading will meet the same files, and say what is wrong with them.
        kept = ([by_name[name] for name in notebooks] or attempt.files)[:MOST_CANDIDATES]
        return {
            name: file.read() for name, file in zip(_flat_names(attempt, kept), kept, strict=True)
        }, []
    files = {f"{sheet}.ipynb": by_name[name].read() for sheet, name in chosen.items()}
    home = PurePosixPath(next(iter(chosen.values()))).parent
    beside = {}
    for file in attempt.files:
        if (path := PurePosixPath(file.name)).is_relative_to(
            home
        ) and file.name not in chosen.values():
            parts = [
                *path.relative_to(home).parts[:-1],
                own_name(attempt.student.system, file.name),
            ]
            beside["/".join(map(_safe, parts))] = file
    sizes = {name: file.size for name, file in beside.items()}
    kept_beside = side_files(sizes, [*files, *assignment.files])
    return files | {name: beside[name].read() for name in kept_beside}, notes


def _flat_names(attempt: Attempt, files: list[File]) -> list[str]:
    names = [_safe(own_name(attempt.student.system, file.name)) for file in files]
    distinct = len({name.casefold() for name in [*names, TIMESTAMP]}) > len(names)
    return names if distinct else [f"{number}-{name}" for number, name in enumerate(names, 1)]


def _safe(name: str) -> str:
    """Return a name that every file system takes. Its end, with the suffix, is what is kept."""
    plain = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]', "_", name)
    return plain[-LONGEST_NAME:].rstrip(". ") or "_"
