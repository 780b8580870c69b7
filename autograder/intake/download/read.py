"""Open a class's work, as an LMS or a plain folder gives it, and account for every file."""

import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from autograder.course.errors import UserError
from autograder.course.people import ClassList
from autograder.course.submission import Student
from autograder.intake.download.identity import identify
from autograder.intake.download.recognise import is_whole_class, recognise
from autograder.intake.download.records import Attempt, Fate, File, FileFate, litter
from autograder.intake.download.unpack import Unpacker
from autograder.intake.limits import Refused
from autograder.intake.lms.base import Lms
from autograder.intake.people.directory import Directory

_WHOLE_CLASS = "holds the work of several students; grade that zip or folder by itself"


@dataclass
class Download:
    lms: Lms
    attempts: list[Attempt]  # sorted by student, oldest first
    ignored: list[FileFate]


@contextmanager
def open_download(
    path: Path,
    scratch: Path,
    known: Mapping[str, Student] = {},
    assignment: str = "",
    class_list: ClassList | None = None,
) -> Iterator[Download]:
    """Open a zip, a folder or a single notebook. Files can be read until the block ends.

    Zips are unpacked into the file `scratch`, which is deleted before and afterwards. `known`
    holds the latest `Student` of each id that is already in the course.
    """
    scratch.unlink(missing_ok=True)
    try:
        try:
            directory = Directory(class_list or ClassList())
            download = _read(path, Unpacker(scratch), known, assignment, directory)
        except Refused as reason:
            raise UserError(
                f"{path} {reason}. Nothing was read from it. Download it again, or remove the "
                "files that cause this."
            ) from reason
        except OSError as error:
            raise UserError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
        yield download
    finally:
        scratch.unlink(missing_ok=True)


def _read(
    path: Path,
    unpacker: Unpacker,
    known: Mapping[str, Student],
    assignment: str,
    directory: Directory,
) -> Download:
    files = unpacker.unpack_download(path)
    work = [file for file in files if not file.is_litter]
    support = functools.partial(directory.support, assignment)
    lms, attempts = recognise(work, path.stem, assignment, {*known, *directory.by_id}, support)
    if not attempts:
        raise UserError(
            f"{path} holds no submissions. Give the zip that your LMS made, or a folder of "
            "<student>.ipynb files."
        )
    unused = list(_unused(lms, files, attempts))
    identify(lms, attempts, known, assignment, directory)
    for attempt in attempts:
        unpacker.unpack_attempt(attempt)
        if lms.by_hand and is_whole_class(attempt):
            attempt.problems.insert(0, f"{attempt.student.name} {_WHOLE_CLASS}")
            if len(attempts) == 1:
                raise UserError(f"In {path}, {attempt.problem}.")
    attempts.sort(key=lambda attempt: (attempt.student.id, attempt.order, attempt.late))
    ignored = sorted(unused + unpacker.ignored, key=lambda file: (file.name, file.reason))
    return Download(lms, attempts, ignored)


def _unused(lms: Lms, files: list[File], attempts: list[Attempt]) -> Iterator[FileFate]:
    used = {file.name for attempt in attempts for file in attempt.uploads}
    made_by_lms = lms.own_files(files, attempts)
    for file in files:
        if file.is_litter:
            yield litter(file)
        elif file.name in used:
            continue
        elif file.name in made_by_lms:
            yield FileFate(file.name, made_by_lms[file.name], Fate.MADE_BY_LMS)
        else:
            yield FileFate(file.name, f"unrecognised name: {lms.name_advice}", Fate.UNRECOGNISED)
