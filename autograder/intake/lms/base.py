"""What the rest of the grader asks of an LMS, with the usual answers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC

from autograder.course.dates import read_date
from autograder.course.submission import Student
from autograder.intake.download.records import Attempt, File, Level
from autograder.intake.names import ID_BYTES, nfc, safe_id
from autograder.intake.roster.base import Roster
from autograder.intake.roster.table import Row
from autograder.intake.sample_class import SampleStudent, SampleSubmission

# A file or folder that the LMS named: the parts of its name, and the files in it.
Item = tuple[re.Match[str], list[File]]
# How far the class list agrees that a name and an id belong together.
Support = Callable[[str, str], int]
SampleFiles = Iterator[tuple[str, bytes]]


class KnownStudents:
    """The students who are in the course when a download of `assignment` is read."""

    def __init__(self, students: Mapping[str, Student], assignment: str) -> None:
        self.assignment = assignment
        self.by_id = students
        self.by_key: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in students.values():
            for pair in student.keys.items():
                self.by_key[pair].append(student)


class Lms:
    name: str  # stored as `Student.system`
    key: str  # the entry of `Student.keys` that stores `Attempt.lms_id`
    pattern: str  # of a file's or folder's name in the download
    roster: type[Roster]
    person_part = "id"  # the group of `pattern` that differs between two people
    feedback_ending = ""  # follows `keys["feedback"]` in the feedback zip; empty if there is no zip
    # If not, a person has another key in each assignment, and its roster has the times.
    key_lasts = True
    gives_times = False
    marks_late_work = False  # if so, work that is not marked late is on time
    deducts_for_lateness = False  # if so, it may apply its own late policy to an imported grade
    id_is_login = False  # if so, it is the student's id in the course, and any roster may list it
    matched_by_name = False  # if so, no roster is expected to list the id
    by_hand = False  # the instructor named the files

    @property
    def download_title(self) -> str:
        return f"{self.name.title()} download"

    @property
    def name_advice(self) -> str:
        """Say what is wrong with a name that is not recognised."""
        return f"not one that {self.name.title()} gives; grade it by itself"

    def match(self, name: str) -> re.Match[str] | None:
        return re.fullmatch(self.pattern, name, re.DOTALL)

    def items(self, level: Level, support: Support) -> list[Item]:
        """Return the files and folders at this level that this LMS could have named."""
        return [(m, files) for name, files in level.items.items() if (m := self.match(nfc(name)))]

    def attempts(self, items: list[Item]) -> list[Attempt]:
        raise NotImplementedError

    def own_files(self, files: list[File], attempts: list[Attempt]) -> dict[str, str]:
        """Return what each file is that the LMS itself added to the download, by name."""
        return {}

    def feedback_suffix(self, student: Student) -> str | None:
        """Return the kind of feedback file that this student can open, if there is one."""
        return ".html" if self.feedback_ending else None

    def student_keys(self, attempt: Attempt, assignment: str) -> dict[str, str]:
        """Return what is stored to recognise this person in a later download."""
        return {self.key: attempt.lms_id}

    def known_by_key(self, attempt: Attempt, known: KnownStudents) -> list[Student]:
        return known.by_key[self.key, attempt.lms_id]

    def known_by_name(
        self, attempt: Attempt, unique_name: bool, known: KnownStudents
    ) -> list[Student]:
        """A single file named after a student's id is theirs, whichever of the two came first."""
        student = known.by_id.get(self.preferred_id(attempt, unique_name))
        if student and student.keys.get(self.key, student.id) == student.id:
            return [student] if nfc(attempt.lms_id) in student.id else []
        return []

    def is_another(self, student: Student, assignment: str) -> bool:
        """Tell whether a student who was not found by key has a key of their own here."""
        return self.key in student.keys and not self.by_hand

    def could_be(self, name: str, listed: str) -> bool:
        """Tell whether a name in the download may be that of a row with the same key."""
        return True

    def preferred_id(self, attempt: Attempt, unique_name: bool) -> str:
        """Return the id that a new student gets if it is free."""
        if self.id_is_login or not attempt.name:
            return safe_id(attempt.lms_id)
        return safe_id(f"{name_as_id(attempt.name)}-{attempt.lms_id}")

    def sample_download(self, work: Sequence[SampleSubmission], title: str) -> SampleFiles:
        raise NotImplementedError

    def sample_roster(
        self, students: Sequence[SampleStudent], title: str, most: float
    ) -> Iterator[Row]:
        raise NotImplementedError


def name_as_id(name: str) -> str:
    return safe_id("-".join(name.replace(",", " ").split()), ID_BYTES - 30)


def grouped(items: Iterable[Item], *parts: str) -> list[list[Item]]:
    """Group the items whose names agree in these parts."""
    groups = defaultdict(list)
    for item in items:
        groups[item[0].group(*parts)].append(item)
    return list(groups.values())


def files_of(items: Iterable[Item]) -> list[File]:
    """Return the items' files. The group `file` of a pattern is the name that the student gave."""
    found = []
    for match, files in items:
        for file in files:
            if match["file"] and nfc(file.listed_as.rpartition("/")[2]) == match.string:
                # A module that is handed in again may be renamed `helpers-1.py`.
                file.own_name = re.sub(r"-\d+\.py$", ".py", match["file"])
        found += files
    return found


def set_time(attempt: Attempt, stamp: str, date: str) -> None:
    """Take an attempt's time and order from `date`, which is the `stamp` in its name, respelled."""
    try:
        attempt.clock_time = read_date(date).replace(tzinfo=None)
        attempt.order = int(attempt.clock_time.replace(tzinfo=UTC).timestamp())
    except ValueError:
        attempt.unreadable_time = stamp
