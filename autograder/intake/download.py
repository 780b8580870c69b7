"""Open a class's work, as an LMS or a plain folder gives it, and account for every file."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

from autograder.course.errors import UserError
from autograder.course.submission import FOLDER, Student
from autograder.intake.entries import LITTER, Entry, open_entries
from autograder.intake.identity import identify
from autograder.intake.layouts import HandIn
from autograder.intake.limits import Refused
from autograder.intake.model import Attempt, Download, File
from autograder.intake.recognise import is_whole_class, sort_entries
from autograder.intake.unpack import Unpacker

__all__ = ["Attempt", "Download", "File", "Student", "open_download"]

_WHOLE_CLASS = "holds the work of several students; grade that zip or folder by itself"


@contextmanager
def open_download(
    path: Path, timezone: tzinfo, known: Mapping[str, Student] = {}, assignment: str = ""
) -> Iterator[Download]:
    """Open a zip, a folder or a single notebook. Files can be read until the block ends.

    `timezone` is that of the time stamps in file names. `known` holds the latest `Student` of
    each id already in the course. Give `assignment` too: it is what tells a Moodle student's next
    assignment from a namesake's late submission to this one.
    """
    with ExitStack() as stack:
        try:
            entries = stack.enter_context(open_entries(path))
            download = _read(path, entries, timezone, known, assignment)
        except Refused as reason:
            raise UserError(
                f"{path} {reason}. Nothing was read from it. Download it again, or take out "
                "what is at fault."
            ) from reason
        except OSError as error:
            raise UserError(f"Cannot read {error.filename or path}: {error.strerror}.") from error
        yield download


def _read(
    path: Path,
    entries: list[Entry],
    timezone: tzinfo,
    known: Mapping[str, Student],
    assignment: str,
) -> Download:
    wanted = [entry for entry in entries if not entry.is_litter]
    system, hand_ins = sort_entries(wanted, path.stem, assignment, known)
    if not hand_ins:
        raise UserError(
            f"{path} holds no submissions. Give the zip that your LMS made, or a folder of "
            "<student>.ipynb files."
        )
    students = identify(system, (hand_in.person for hand_in in hand_ins), known, assignment)
    unpacker = Unpacker()
    attempts = [_attempt(h, students[h.person], timezone, unpacker) for h in hand_ins]
    if len(attempts) == 1 and _WHOLE_CLASS in (attempts[0].problem or ""):
        raise UserError(f"In {path}, {attempts[0].problem}.")
    attempts.sort(key=lambda attempt: (attempt.student.id, attempt.order, attempt.late))
    return Download(system, attempts, sorted(_unused(entries, hand_ins, system) + unpacker.ignored))


def _attempt(hand_in: HandIn, student: Student, timezone: tzinfo, unpacker: Unpacker) -> Attempt:
    uploads, files, problems = unpacker.unpack(hand_in.entries)
    if hand_in.problem:
        problems.insert(0, hand_in.problem)
    if student.system == FOLDER and is_whole_class(student.name, files):
        problems.insert(0, f"{student.name} {_WHOLE_CLASS}")
    if len(problems) > 3:
        problems[3:] = [f"and {len(problems) - 3} more"]
    time = hand_in.local_time and hand_in.local_time.replace(tzinfo=timezone)
    return Attempt(
        student=replace(student, keys=student.keys | hand_in.keys),
        submitted_at=time,
        late=hand_in.late,
        order=int(time.timestamp()) if time else hand_in.order,
        files=files,
        problem="; ".join(problems) or None,
        uploads=uploads,
    )


def _unused(entries: list[Entry], hand_ins: list[HandIn], system: str) -> list[tuple[str, str]]:
    used = {entry.file.name for hand_in in hand_ins for entry in hand_in.entries}
    receipts = {entry.file.name for hand_in in hand_ins for entry in hand_in.receipts}

    def reason(entry: Entry) -> str:
        if entry.is_litter:
            return LITTER
        if entry.file.name in receipts:
            return "Blackboard's receipt"
        if system == "brightspace" and entry.file.name.endswith("index.html"):
            return "Brightspace's index"
        if system == FOLDER:
            return "unrecognised name: not <student>.ipynb, <student>.zip or in a student's folder"
        return f"unrecognised name: not one that {system.title()} gives; grade it by itself"

    return [(entry.file.name, reason(entry)) for entry in entries if entry.file.name not in used]
