"""Moodle: its worksheet, and its download of folders like `Jane Doe_123_assignsubmission_file`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.course.dates import read_date
from autograder.course.errors import UserError
from autograder.course.submission import Student
from autograder.intake.download.records import Attempt
from autograder.intake.lms.base import (
    Item,
    KnownStudents,
    Lms,
    SampleFiles,
    files_of,
    grouped,
    name_as_id,
)
from autograder.intake.names import joined_words, nfc, words
from autograder.intake.roster.base import Column, HandIn, Roster, titles
from autograder.intake.roster.members import Member
from autograder.intake.roster.table import Row, parse_number
from autograder.intake.sample_class import SampleStudent, SampleSubmission

_ANONYMOUS = "Participant"  # everyone's name under anonymous marking
# The parts of the worksheet's Status, in English.
_STATE = re.compile(
    r"(?i)(?P<work>submitted for grading|(?P<draft>draft))|no submission|no attempt"
)
_LATE = re.compile(r"(?i)\d \w+ late")
_EXTENSION = re.compile(r"(?i)extension granted until:? (.+?)(?: -|$)")


class MoodleRoster(Roster):
    """The grading worksheet of one assignment, whose headings are in the teacher's language."""

    export_steps = "the assignment > Submissions > Download grading worksheet"
    student_key = "participant"
    one_assignment = True
    _PARTICIPANT = re.compile(r"\D+(\d+)")
    _GRADE = ("Grade", "Bewertung", "Note", "Calificación", "Valutazione", "Cijfer", "Nota")
    _COMMENT = ("Feedback comments", "Feedback als Kommentar")

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        if {"identifier", "grade"} <= titles(row):
            return True
        # In any language there is a "Last modified (grade)", and then "Participant 123".
        first = next((cell.strip() for cell in below if cell.strip()), "")
        bracketed = any(re.search(r"[(（]\D+[)）]\s*$", cell) for cell in row)
        wide = sum(map(bool, row)) >= 5
        return wide and bracketed and bool(MoodleRoster._PARTICIPANT.fullmatch(first))

    has_own_keys = is_header

    def group_column(self) -> int | None:
        return self._group

    def locate(self) -> None:
        table = self.table
        if table.find("Identifier") is not None:
            table.respell("Identifier", "Grade", "Last modified (grade)", "Feedback comments")
        first = table.find("Identifier") or 0
        self._grade = table.find(*self._GRADE) or self._grade_by_shape()
        self.names = table.find_all("Full name")
        if not self.names and not joined_words(table.header[1]).startswith(("stat", "estad")):
            self.names = [1] if table.find("Identifier") is None else []
        details = [c for c in range(self._grade or 0) if c != first and c not in self.names]
        self.identifiers = [first, *details]
        self._group = table.find("Group", "Gruppe", "Groupe", "Grupo", "Gruppo", "Groep")
        self._changeable = table.find("Grade can be changed", "Bewertung kann geändert werden")
        self._status = table.find("Status")
        self._modified = table.find("Last modified (submission)")
        self.comment = table.find(*self._COMMENT)

    def _grade_by_shape(self) -> int | None:
        """Find the column of numbers or blanks that comes just before the one maximum."""
        columns = [set(cells) for cells in zip(*self.table.rows, strict=True)]
        numeric = [all(not cell or parse_number(cell) is not None for cell in c) for c in columns]
        maxima = [
            index
            for index in range(2, len(columns) - 1)
            if numeric[index - 1 : index + 2] == [True, True, False]
            and len(columns[index]) == 1
            and columns[index] != {""}
        ]
        return maxima[0] - 1 if len(maxima) == 1 else None

    def columns(self) -> list[Column]:
        header = self.table.header
        if self._grade is None:
            return [self._column(index) for index in range(2, len(header))]
        return [self._column(self._grade)]

    def _column(self, index: int) -> Column:
        english = self.table.find("Identifier") is not None
        maximum = self.table.find("Maximum grade", "Scale") if english else index + 1
        if maximum is None or maximum >= len(self.table.header):
            return Column(index, self.table.header[index])
        values = (row[maximum] for row in self.table.rows if row[maximum])
        return Column(index, self.table.header[index], next(values, ""))

    def check(self, column: Column) -> None:
        if "\n" in column.maximum or self.table.find("Scale") is not None:
            raise UserError(
                "This Moodle assignment is graded on a scale. Set its grade type to Point and "
                "download the worksheet again."
            )

    def is_student(self, row: Row) -> bool:
        return bool(self.key(row))

    def key(self, row: Row) -> str:
        match = self._PARTICIPANT.fullmatch(row[self.identifiers[0]])
        return match[1] if match else ""

    def hand_in(self, row: Row) -> HandIn:
        status, modified = ("" if c is None else row[c] for c in (self._status, self._modified))
        state, extension = _STATE.match(status), _EXTENSION.search(status)
        try:
            time = None if modified in ("", "-") else read_date(modified)
            until = read_date(extension[1]) if extension else None
        except ValueError:
            time = until = None
            # A draft is one whenever it was saved.
            state = state if state and state["draft"] else None
        if not state:
            return HandIn(is_readable=False)
        late, draft = bool(_LATE.search(status)), bool(state["draft"])
        return HandIn(True, bool(state["work"]), time, late, draft, until)

    def is_locked(self, row: Row) -> bool:
        return self._changeable is not None and row[self._changeable].lower() in ("no", "nein")

    def index(self, rows: list[Row], students: list[Student]) -> None:
        super().index(rows, students)
        self._groups: dict[str, set[Member]] = defaultdict(set)
        for member in self.members.all.values():
            for row in member.rows:
                if self._group is not None and (group := joined_words(row[self._group])):
                    self._groups[group].add(member)

    def with_key_of(self, student: Student) -> set[Member]:
        # The number in a folder's name can be a group's, and then it is someone else's here.
        return {m for m in super().with_key_of(student) if _could_be(student.name, m.name)}

    def group(self, student: Student) -> set[Member]:
        is_person = self.with_key_of(student) & self.members.named(student.name)
        if student.system != Moodle.name or is_person:
            return set()
        return self._groups[joined_words(student.name)]

    def why_not_found(self, student: Student) -> str | None:
        if not (holders := super().with_key_of(student)):
            return None
        first = min(holders, key=lambda member: member.position)
        return f"{student.id} has the number of {first.label}, but not the name."

    def why_nobody_found(self, path: Path, example: Student) -> str | None:
        return (
            f"No participant number in {path} is in the download, so it is probably the "
            f"worksheet of another assignment. This one's is under {self.export_steps}."
        )


class Moodle(Lms):
    name = "moodle"
    roster = MoodleRoster
    key = roster.student_key
    pattern = (
        r"(?P<name>.*?)(?:_(?P<id>\d+))?_assign(?:submission|feedback)_[a-z]+(?:_(?P<file>.*))?"
    )
    feedback_ending = "/feedback"
    key_lasts = False

    def attempts(self, items: list[Item]) -> list[Attempt]:
        attempts = []
        for group in grouped(items, "name", "id"):
            name, number = group[0][0].group("name", "id")
            # Moodle splits a folder's name at underscores, and before 4.1 wants one at the end.
            is_new = any(match.string.endswith(("_file", "_onlinetext")) for match, _ in group)
            keys = {"feedback": _folder(name, number) + ("" if is_new else "_")} if number else {}
            # The dates in the zip say nothing of lateness, but they show which download is newer.
            files = files_of(group)
            order = max(file.zip_date for file in files)
            attempts.append(Attempt(name, number or "", files, keys, order=order))
        return attempts

    # Moodle gives people new numbers in each assignment, so only the name carries over.
    def student_keys(self, attempt: Attempt, assignment: str) -> dict[str, str]:
        return {
            self.key: attempt.lms_id,
            "moodle_name": nfc(attempt.name),
            f"participant {attempt.lms_id}": assignment,
        }

    def known_by_key(self, attempt: Attempt, known: KnownStudents) -> list[Student]:
        numbered = known.by_key[f"participant {attempt.lms_id}", known.assignment]
        name = nfc(attempt.name)
        return [s for s in numbered if known.assignment or s.keys["moodle_name"] == name]

    def known_by_name(
        self, attempt: Attempt, unique_name: bool, known: KnownStudents
    ) -> list[Student]:
        # A student whom Moodle has not named, as after a lost receipt, is known by their id.
        for wanted in (self.preferred_id(attempt, False), self.preferred_id(attempt, unique_name)):
            if wanted in known.by_id and known.by_id[wanted].keys.keys() <= {"stem"}:
                return [known.by_id[wanted]]
        if not unique_name or attempt.name == _ANONYMOUS:
            return []
        namesakes = known.by_key["moodle_name", nfc(attempt.name)]
        # Someone with another number in this same assignment is another person.
        return [] if any(self.is_another(s, known.assignment) for s in namesakes) else namesakes

    def is_another(self, student: Student, assignment: str) -> bool:
        seen_in = {v for k, v in student.keys.items() if k.startswith("participant ")}
        return bool(assignment) and assignment in seen_in

    def could_be(self, name: str, listed: str) -> bool:
        return _could_be(name, listed)

    def preferred_id(self, attempt: Attempt, unique_name: bool) -> str:
        if unique_name and attempt.name not in ("", _ANONYMOUS):
            return name_as_id(attempt.name)
        return super().preferred_id(attempt, unique_name)

    def sample_download(self, work: Sequence[SampleSubmission], title: str) -> SampleFiles:
        for submission in work:
            folder = _folder(submission.student.name, str(submission.student.number(title)))
            yield from ((f"{folder}/{name}", content) for name, content in submission.files.items())

    def sample_roster(
        self, students: Sequence[SampleStudent], title: str, most: float
    ) -> Iterator[Row]:
        yield [
            *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
            *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
            "Feedback comments",
        ]
        for s in students:
            identity = [f"Participant {s.number(title)}", s.name, s.email]
            yield [*identity, "Submitted for grading", "", f"{most:.2f}", "Yes", "-", "-"]


def _folder(name: str, number: str) -> str:
    return f"{name.replace('_', ' ')}_{number}_assignsubmission_file"


def _could_be(name: str, listed: str) -> bool:
    # A spreadsheet garbles other alphabets, and saves letters that it lacks as question marks.
    if not re.search("[A-Za-z]", listed) or "?" in listed or name == _ANONYMOUS:
        return True
    return not set(words(name)).isdisjoint(words(listed)) or joined_words(name) == joined_words(
        listed
    )
