"""A plain folder or zip of `<student>.ipynb`, `<student>.zip` or `<student>/...`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from autograder.course.submission import FOLDER, Student
from autograder.intake.download.records import Attempt, File, Level
from autograder.intake.lms.base import KnownStudents, Lms, SampleFiles
from autograder.intake.names import nfc, words
from autograder.intake.sample_class import SampleSubmission

# Names of a folder that holds a class, and not one student.
CLASS_FOLDERS = {"submissions", "submitted", "class", "students", "notebooks", "download"}
_WORK = re.compile(r"(?is)(.+?)\.(ipynb(\.\w+)?|zip|pdf|docx?|odt|py|html?|rar|7z|tar(\.\w+)?|tgz)")
_NOT_STUDENTS = {"index", "readme"}
NO_STUDENT = (
    "this name does not say whose work it is. Rename it <student>.ipynb, with the student's id "
    "from scores.csv or their login, and grade it again"
)
_COPY_NUMBER = re.compile(r"(?i)\(\d+\)|(?<=copy)\s*\d+|(?<=untitled)\d+|(?<![a-z])v\d\b")
_NOT_NAMES = {
    *("copy", "of", "kopie", "von", "copie", "copia", "de", "checkpoint", "ipynb", "untitled"),
    *("final", "fixed", "new", "updated", "corrected", "completed", "done", "late", "my"),
    *("assignment", "homework", "hw", "lab", "notebook", "submission", "solution", "answers"),
}


def names_no_student(stem: str, titles: Collection[str]) -> bool:
    """Tell whether a name holds only an assignment's title and words like `Copy of`."""
    parts = _parts(_COPY_NUMBER.sub(" ", stem))
    for title in map(_parts, titles):
        rest = parts - title - _NOT_NAMES
        if title <= parts:
            rest = {part for part in rest if not (part.isdecimal() and len(part) < 3)}
        # A number alone may be a student's id, and two letters their initials.
        if not rest and (title <= parts or len("".join(parts)) > 2):
            return True
    return False


def _parts(text: str) -> set[str]:
    return {word.lstrip("0") or "0" for word in words(text)}


def owner(level: Level, name: str) -> str | None:
    """Return whose work a file or folder is, if this level is a plain folder of students."""
    if name in level.folders:
        return name
    work = _WORK.fullmatch(name)
    if not work or name.startswith(".") or work[1].lower() in _NOT_STUDENTS:
        return None
    return work[1]


class Folder(Lms):
    """It has no name pattern and no roster: it is what remains when no LMS is recognised."""

    name = FOLDER
    key = "stem"
    id_is_login = by_hand = True
    download_title = "folder"
    name_advice = "not <student>.ipynb, <student>.zip or in a student's folder"

    def attempts_in(self, level: Level, known: Collection[str]) -> list[Attempt]:
        owners = {name: owner(level, name) for name in level.items}
        students = set(filter(None, owners.values()))
        work: dict[str, list[File]] = defaultdict(list)
        for name, files in level.items.items():
            stem = owners[name] or PurePosixPath(name).stem
            if stem in students or nfc(stem) in known:
                work[stem] += files
        # Two stems that differ only in how an accent is encoded are still two students.
        spellings = Counter(map(nfc, work))
        return [
            Attempt(stem, nfc(stem) if spellings[nfc(stem)] == 1 else stem, files)
            for stem, files in work.items()
        ]

    def known_by_key(self, attempt: Attempt, known: KnownStudents) -> list[Student]:
        return known.by_key[self.key, attempt.name] or super().known_by_key(attempt, known)

    def sample_download(self, work: Sequence[SampleSubmission], title: str) -> SampleFiles:
        for submission in work:
            for name, content in submission.files.items():
                ending = PurePosixPath(name).suffix if len(submission.files) == 1 else f"/{name}"
                yield submission.student.login + ending, content
