"""Blackboard: its roster, and its files like `HW 3_jdoe_attempt_2025-10-10-22-05-09_pca.ipynb`."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from autograder.course.errors import UserError
from autograder.course.submission import Student
from autograder.intake import limits
from autograder.intake.download.records import Attempt, File
from autograder.intake.lms.base import (
    Item,
    Lms,
    SampleFiles,
    files_of,
    grouped,
    set_time,
)
from autograder.intake.roster.base import Column, Roster, titles
from autograder.intake.roster.members import By, Member
from autograder.intake.roster.table import Row, format_number
from autograder.intake.sample_class import SampleStudent, SampleSubmission

_STAMP = "%Y-%m-%d-%H-%M-%S"


class BlackboardRoster(Roster):
    export_steps = "Grade Center > Work Offline > Download"
    student_key = "username"
    bom = quote_all = True
    _HEADING = re.compile(r"(?s)(.*?)\s*(?:\[[^\[\]:]*:([^\[\]]*)\])?\s*\|\s*\d+")

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        return "username" in titles(row) and (
            any(map(BlackboardRoster._HEADING.fullmatch, row))
            or not titles(row).isdisjoint({"studentid", "lastaccess", "availability", "lastname"})
        )

    def locate(self) -> None:
        self.table.respell("Username", "Last Name", "First Name", "Student ID")
        self.identifiers = self.table.find_all("Username", "Student ID", "Email")
        self.names = self.table.find_all("First Name", "Last Name")
        if len(self.columns()) == 1:
            self.comment = self.table.find("Feedback to Learner")

    def columns(self) -> list[Column]:
        found = []
        for index, heading in enumerate(self.table.header):
            match = self._HEADING.fullmatch(heading)
            points = (match and match[2]) or ""
            if match and "up to" not in points.lower():  # "up to" marks a calculated total
                found.append(Column(index, match[1], re.sub(r"[^\d.,]", "", points)))
        return found

    def check(self, column: Column) -> None:
        heading = self.table.header[column.index]
        if re.search(r"(?i)\d (Percentage|Letter|Complete/Incomplete)\]", heading):
            raise UserError(
                f"The column {heading!r} does not show points. In Blackboard, set its primary "
                "display to Score and download the roster again."
            )

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        self.table.insert(len(self.table.header), title)
        return Column(len(self.table.header) - 1, title, format_number(max_points)), (
            "Blackboard makes it a text column worth 0 points: after the upload, edit it to "
            f"show a Score out of {format_number(max_points)}."
        )

    def with_key_of(self, student: Student) -> set[Member]:
        same = super().with_key_of(student)
        if student.name != student.keys.get(self.student_key, ""):
            return same
        # With no receipt, the username is the longest listed ending of `{title}_{username}`.
        parts = student.keys.get("label", "").split("_")
        endings = ("_".join(parts[start:]) for start in range(1, len(parts)))
        return next(filter(None, (self.members.find(By.KEY, ending) for ending in endings)), same)


class Blackboard(Lms):
    name = "blackboard"
    roster = BlackboardRoster
    key = roster.student_key
    pattern = (
        r"(?P<id>[^_]*_.+?)_attempt_(?P<stamp>(?P<day>\d{4}-\d\d-\d\d)-(?P<time>\d\d-\d\d-\d\d))"
        r"(?P<rest>_(?P<file>.*)|\..*)?"
    )
    gives_times = id_is_login = True

    def attempts(self, items: list[Item]) -> list[Attempt]:
        people, attempts = _people(items), []
        for group in grouped(items, "id", "stamp"):
            match = group[0][0]
            receipts = files_of(item for item in group if item[0]["rest"] == ".txt")
            work = files_of(item for item in group if item[0]["rest"] != ".txt")
            # A typed answer has no file of its own: it is in the receipt.
            attempt = Attempt(*people[match["id"]], work or receipts, {"label": match["id"]})
            attempt.receipts = receipts if work else []
            set_time(attempt, match["stamp"], f"{match['day']} {match['time'].replace('-', ':')}")
            attempts.append(attempt)
        return attempts

    def own_files(self, files: list[File], attempts: list[Attempt]) -> dict[str, str]:
        return {file.name: "Blackboard's receipt" for a in attempts for file in a.receipts}

    def sample_download(self, work: Sequence[SampleSubmission], title: str) -> SampleFiles:
        for submission in work:
            student = submission.student
            prefix = f"{title}_{student.login}_attempt_{submission.submitted_at:{_STAMP}}"
            receipt = f"Name: {student.name} ({student.login})\nAssignment: {title}\n"
            yield f"{prefix}.txt", receipt.encode()
            yield from ((f"{prefix}_{name}", content) for name, content in submission.files.items())

    def sample_roster(
        self, students: Sequence[SampleStudent], title: str, most: float
    ) -> Iterator[Row]:
        identity = ["Last Name", "First Name", "Username", "Student ID", "Availability"]
        yield [*identity, f"{title} [Total Pts: {most:g} Score] |4101"]
        for s in students:
            yield [s.last, s.first, s.login, f"S{s.number('sis')}", "Yes"]


def _people(items: list[Item]) -> dict[str, tuple[str, str]]:
    """Return the name and username for each `{title}_{username}`. Both may hold underscores."""
    people = {}
    for match, files in items:
        if match["rest"] == ".txt" and (person := _receipt_owner(match["id"], files[0])):
            people[match["id"]] = person
    labels = {match["id"] for match, _ in items}
    known_titles = [label.removesuffix(username) for label, (_, username) in people.items()]
    # The title is the part at the start that all labels share.
    starts = [text.split("_")[:-1] for text in [*known_titles, *(label[:-1] for label in labels)]]
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*starts, strict=False))))
    for label in labels - people.keys():
        username = label.split("_", shared)[-1]
        people[label] = username, username
    return people


def _receipt_owner(label: str, receipt: File) -> tuple[str, str] | None:
    if receipt.problem or receipt.size > limits.MB:
        return None
    first_line = receipt.read()[:500].decode("utf-8", "replace").partition("\n")[0]
    match = re.fullmatch(r"[^:]*:(.*)\((.+)\)\s*", first_line)
    if match and label.endswith(f"_{match[2]}"):
        return match[1].strip() or match[2], match[2]
    return None
