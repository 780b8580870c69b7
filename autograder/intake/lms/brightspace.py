"""Brightspace: its roster, and its folders like `1234-5678 - Jane Doe - Oct 10, 2025 1022 AM`."""

import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.course.submission import Student
from autograder.intake.download.records import Attempt, File
from autograder.intake.lms.base import (
    Item,
    Lms,
    SampleFiles,
    files_of,
    grouped,
    set_time,
)
from autograder.intake.names import words
from autograder.intake.roster.base import Column, Roster, titles
from autograder.intake.roster.members import By, Member
from autograder.intake.roster.table import Row, format_number
from autograder.intake.sample_class import SampleStudent, SampleSubmission


class BrightspaceRoster(Roster):
    export_steps = "Grades > Enter Grades > Export, with Points grade, Last Name and First Name"
    student_key = "brightspace_id"
    bom = True
    _END = "End-of-Line Indicator"
    _HEADING = re.compile(
        r"(?is)(.*?)[\s_]Points[\s_]Grade[\s_]*(?:<(?:.*?Max.?Points:\s*([\d.,]+))?.*>)?"
    )

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        marked = "endoflineindicator" in titles(row) or any(
            map(BrightspaceRoster._HEADING.match, row)
        )
        return len(row) > 1 and (
            "orgdefinedid" in titles(row) or ("username" in titles(row) and marked)
        )

    def locate(self) -> None:
        self.table.respell("OrgDefinedId", "Username", self._END)
        self.identifiers = self.table.find_all("OrgDefinedId", "Username", "Email")
        self.names = self.table.find_all("First Name", "Last Name")
        if self._END not in self.table.header:
            self.table.insert(len(self.table.header), self._END, "#")

    def columns(self) -> list[Column]:
        matches = enumerate(map(self._HEADING.fullmatch, self.table.header))
        return [Column(index, match[1], match[2] or "") for index, match in matches if match]

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        index = self.table.header.index(self._END)
        self.table.insert(index, f"{title} Points Grade")
        return Column(index, title, format_number(max_points)), (
            "When importing, tick 'Create new grade item' and give it "
            f"{format_number(max_points)} maximum points."
        )

    def index(self, rows: list[Row], students: list[Student]) -> None:
        super().index(rows, students)
        # The download's numbers are not meant to be the roster's, so one that agrees may be
        # chance. They are trusted if more than half of the class agrees.
        numbers = [s.keys[self.student_key] for s in students if self.student_key in s.keys]
        listed = sum(bool(self.members.find(By.ID, number)) for number in numbers)
        self._numbers_agree = 2 * listed > len(numbers)

    def with_key_of(self, student: Student) -> set[Member]:
        same = self.members.find(By.ID, student.keys.get(self.student_key, ""))
        return same if self._numbers_agree else same & self.named(student.name)

    def named(self, name: str) -> set[Member]:
        login, rest = _login_and_name(name)
        namesakes, holders = self.members.named(rest), self.members.find(By.ID, login)
        agreeing = {m for m in holders if not m.name or set(words(m.name)) & set(words(rest))}
        return super().named(name) or agreeing or (namesakes if _is_no_name(login) else set())

    def why_nobody_found(self, path: Path, example: Student) -> str | None:
        if self.names:
            return None
        return (
            f"A Brightspace download is matched by name, and {path} has no names. "
            f"Export it again: {self.export_steps}."
        )


class Brightspace(Lms):
    name = "brightspace"
    roster = BrightspaceRoster
    key = roster.student_key
    pattern = (
        r"(?P<id>\d+)-(?P<second>\d+) ?- (?P<name>.*?) ?- (?P<stamp>"
        r"(?P<date>\d{4}-\d\d-\d\d|[^-]*?\d{4}),?\s(?P<hour>\d{1,2})[:_.h]?(?P<minute>\d\d)"
        r"(?:\s?(?P<half>[AaPp])\.?[Mm]\.?)?)(?: ?- (?P<file>.+)| \(\d+\))?"
    )
    feedback_ending = " - feedback"
    gives_times = matched_by_name = True

    def attempts(self, items: list[Item]) -> list[Attempt]:
        # One number is the person's and the other the assignment's, which classmates share.
        firsts, seconds = ({match[part] for match, _ in items} for part in ("id", "second"))
        names = {match["name"] for match, _ in items}
        number = "second" if len(firsts) == 1 and len(seconds) > 1 and len(names) > 1 else "id"
        attempts = []
        for group in grouped(items, number, "name", "stamp"):
            match = group[0][0]
            keys = {"feedback": match.string[: match.end("stamp")]}
            attempts.append(Attempt(match["name"], match[number], files_of(group), keys))
            set_time(attempts[-1], match["stamp"], _respelled(match))
        return attempts

    def student_keys(self, attempt: Attempt, assignment: str) -> dict[str, str]:
        login, rest = _login_and_name(attempt.name)
        parts = {"login": login, "plain_name": rest} if rest and _is_no_name(login) else {}
        return super().student_keys(attempt, assignment) | parts

    def own_files(self, files: list[File], attempts: list[Attempt]) -> dict[str, str]:
        return {f.name: "Brightspace's index" for f in files if f.name.endswith("index.html")}

    def sample_download(self, work: Sequence[SampleSubmission], title: str) -> SampleFiles:
        for submission in work:
            student, time = submission.student, submission.submitted_at
            ids = f"{student.number()}-{zlib.crc32(title.encode()) % 100_000}"
            stamp = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
            for name, content in submission.files.items():
                yield f"{ids} - {student.name} - {stamp}/{name}", content
        yield "index.html", b"<html><body>Synthetic submissions</body></html>"

    def sample_roster(
        self, students: Sequence[SampleStudent], title: str, most: float
    ) -> Iterator[Row]:
        identity = ["OrgDefinedId", "Username", "Last Name", "First Name", "Email"]
        yield [
            *identity,
            f"{title} Points Grade <Numeric MaxPoints:{most:g}>",
            "End-of-Line Indicator",
        ]
        for s in students:
            yield [f"#S{s.number('sis')}", f"#{s.login}", s.last, s.first, s.email, "", "#"]


def _respelled(match: re.Match[str]) -> str:
    """Put back the colon that a file's name cannot hold."""
    half = f" {match['half']}m" if match["half"] and int(match["hour"]) <= 12 else ""
    return f"{match['date']} {match['hour']}:{match['minute']}{half.lower()}"


def _login_and_name(name: str) -> tuple[str, str]:
    """Some schools put a username or an id first: `jdoe01 Jane Doe` or `N0111111 - Jane Doe`."""
    login, _, rest = name.partition(" ")
    return login, rest.removeprefix("- ")


def _is_no_name(word: str) -> bool:
    return any(map(str.isdigit, word))
