"""Take a download into the course: every upload into `originals/`, the newest into `submitted/`."""

import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.course.errors import UserError
from autograder.course.people import read_class, write_class
from autograder.course.submission import Chooser, known_students
from autograder.intake.download.read import Download, open_download
from autograder.intake.download.records import Attempt, Fate, FileFate
from autograder.intake.lms.base import Lms
from autograder.intake.lms.folder import NO_STUDENT, names_no_student
from autograder.intake.people.merge import remember_key
from autograder.intake.student_folder import StudentFolder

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
    kept_time: set[str] = field(default_factory=set)  # a notebook given alone replaced their work
    set_aside: dict[str, list[str]] = field(default_factory=dict)  # by student
    unreadable_times: set[str] = field(default_factory=set)


def collect(assignment: Assignment, path: Path, choose: Chooser) -> Collected:
    """The caller holds the course's lock. A download that is refused changes nothing."""
    course, name = assignment.course, assignment.name
    if course.root.is_relative_to(path.resolve()) or path.resolve() == course.root / "submitted":
        raise UserError(f"{path} is the course's own folder. Leave it out to grade submitted/.")
    known, class_list = known_students(course, name), read_class(course)
    saved = path.stat().st_mtime if path.is_file() else time.time()
    with open_download(path, course.root / SCRATCH, known, name, class_list) as download:
        if download.lms.by_hand:
            _refuse_nameless(assignment, download)
        newest = {attempt.student.id: attempt for attempt in download.attempts}
        if other := _other_assignment(list(newest.values()), choose):
            raise UserError(f"{path} holds work for {other}, not for {name}. Nothing was changed.")
        collected = Collected(download.lms, download.ignored, students=set(newest))
        collected.unreadable_times = {a.unreadable_time for a in download.attempts} - {""}
        on_purpose = download.lms.by_hand and path.suffix.lower() == ".ipynb"
        for student, group in groupby(download.attempts, lambda attempt: attempt.student.id):
            attempts = list(group)
            folder = StudentFolder(assignment, attempts[-1].student, choose)
            counts = folder.take(attempts, on_purpose, saved)
            if folder.changed:
                collected.new.add(student)
            if folder.changed and on_purpose and len(folder.receipt.attempts) > 1:
                collected.kept_time.add(student)
            if not any(counts):
                collected.outdated.add(student)
            elif folder.receipt.set_aside:
                collected.set_aside[student] = folder.receipt.set_aside
            for attempt, is_counted in zip(attempts, counts, strict=True):
                fate = Fate.COUNTS if is_counted else Fate.OLDER_ATTEMPT
                collected.files += [
                    FileFate(f.name, _REASONS[fate], fate, student) for f in attempt.uploads
                ]
    before = repr(class_list)
    for person in class_list.people:
        if person.id in newest:
            remember_key(person, newest[person.id].student)
    if repr(class_list) != before:
        write_class(course, class_list)
    return collected


def _refuse_nameless(assignment: Assignment, download: Download) -> None:
    """Leave out files like `03-pca (1).ipynb`, since two people may send one of that name."""
    titles = [assignment.name, *(sheet.name for sheet in assignment.sheets)]
    nameless = {a.name for a in download.attempts if names_no_student(a.name, titles)}
    refused = [file.name for a in download.attempts if a.name in nameless for file in a.uploads]
    download.attempts = [a for a in download.attempts if a.name not in nameless]
    if not download.attempts:
        raise UserError(f"{', '.join(refused[:5])}: {NO_STUDENT}. Nothing was changed.")
    download.ignored += [FileFate(name, NO_STUDENT, Fate.UNRECOGNISED) for name in refused]


def _other_assignment(attempts: list[Attempt], choose: Chooser) -> str | None:
    """Return the other assignment that most of the class handed in, if there is one."""
    sample = attempts[:: max(1, len(attempts) // SAMPLED)]
    readers = [{file.name: file.read for file in attempt.files} for attempt in sample]
    other, count = Counter(choose(files).other for files in readers).most_common(1)[0]
    return other if count > max(1, len(sample) / 2) else None
