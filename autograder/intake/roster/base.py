"""What every system's roster has: students in rows, and grades in columns."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from autograder.course.submission import Student
from autograder.intake.names import joined_words, words
from autograder.intake.roster.members import By, Member, Members
from autograder.intake.roster.table import Row, Table


@dataclass(frozen=True)
class Column:
    """A column that can take grades."""

    index: int
    title: str  # without the id or the points that the LMS adds
    maximum: str = ""


@dataclass(frozen=True)
class HandIn:
    """What a roster says of one student's work. Times are as the LMS showed them, with no zone."""

    is_readable: bool = True
    has_work: bool = False
    time: datetime | None = None
    late: bool = False
    draft: bool = False
    extension: datetime | None = None


class Roster:
    """An LMS's table of students and grades. A subclass in `lms/` says what its columns mean."""

    export_steps: str
    student_key: str  # the entry of `Student.keys` that the first identifier column holds
    one_assignment = False  # if so, it has one grade column, and none can be added
    test_students: tuple[str, ...] = ()  # the names of students whom the LMS itself adds
    bom = False
    quote_all = False

    def __init__(self, table: Table) -> None:
        self.table = table
        self.identifiers: list[int] = []  # ids, logins and e-mail; the LMS's own key is first
        self.names: list[int] = []  # given name first
        self.comment: int | None = None
        self.members = Members()
        self.preamble: list[Row] = []  # rows that describe the columns
        self.locate()

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        raise NotImplementedError

    @staticmethod
    def has_own_keys(row: Row, below: Row) -> bool:
        """Tell whether a header is surely this system's, and holds ids that no other table has."""
        return False

    def group_column(self) -> int | None:
        exact = self.table.find("Group", "Group name", "Team", "Team name", "Groups")
        loose = [
            index
            for index, title in enumerate(map(words, self.table.header))
            if {"group", "team"}.intersection(title)
            and len(title) < 3
            and not title[-1].isdecimal()
        ]
        return loose[0] if exact is None and len(loose) == 1 else exact

    def locate(self) -> None:
        raise NotImplementedError

    def columns(self) -> list[Column]:
        raise NotImplementedError

    def imported(self) -> list[int]:
        """Return the columns that the LMS takes back as they are, and that no student writes."""
        return []

    def hand_in(self, row: Row) -> HandIn | None:
        return None

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        """Return the new column, and what the instructor must do about it."""
        raise NotImplementedError

    def check(self, column: Column) -> None:
        """Refuse a column in which the LMS would not read a number as points."""

    def is_student(self, row: Row) -> bool:
        """Tell a student from a total or a remark that someone typed below the table."""
        person = [row[column] for column in {*self.identifiers, *self.names}]
        alone = sum(map(bool, person)) == 1 and len(person) > 2
        is_remark = sum(map(bool, row)) == 1 and len(row) > 3
        return any(row[column] for column in self.identifiers) and not (alone or is_remark)

    def key(self, row: Row) -> str:
        return row[self.identifiers[0]].removeprefix("#")

    def name(self, row: Row) -> str:
        return " ".join(row[column] for column in self.names).strip()

    def is_locked(self, row: Row) -> bool:
        return False

    def index(self, rows: list[Row], students: list[Student]) -> None:
        """Prepare to look for these students in these rows."""
        for row in rows:
            self.members.add(row, self.name(row), self.key(row), [row[c] for c in self.identifiers])

    def with_key_of(self, student: Student) -> set[Member]:
        return self.members.find(By.KEY, student.keys.get(self.student_key, ""))

    def named(self, name: str) -> set[Member]:
        return self.members.named(name)

    def group(self, student: Student) -> set[Member]:
        """Return everyone who gets this grade, if the student is really a group."""
        return set()

    def why_not_found(self, student: Student) -> str | None:
        return None

    def why_nobody_found(self, path: Path, example: Student) -> str | None:
        """Say why nobody from this LMS's own download is found, if the cause is known."""
        return None


def titles(row: Row) -> set[str]:
    return set(map(joined_words, row))
