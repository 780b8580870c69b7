"""Canvas: its roster, and its download of files like `doejane_LATE_1234_5678_pca.ipynb`."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.course.submission import UPLOAD, Student, is_notebook
from autograder.intake.download.records import Attempt, Level
from autograder.intake.lms.base import (
    Item,
    KnownStudents,
    Lms,
    SampleFiles,
    Support,
    files_of,
    grouped,
)
from autograder.intake.names import joined_words
from autograder.intake.roster.base import Column, Roster, titles
from autograder.intake.roster.table import Row, format_number
from autograder.intake.sample_class import SampleStudent, SampleSubmission

_AFTER_NAME = (
    r"(?P<late>LATE_|late_)?(?P<id>anon_[A-Za-z0-9]+|\d+)_"
    r"(?:(?P<attachment>[1-9]\d{0,30})_(?P<file>.+)|(?:text|link)\.html)"
)
_NUMBERED_GROUP = re.compile(r"(?P<name>[^.]*?_(?P<number>\d{1,3}))_" + _AFTER_NAME, re.DOTALL)
_FEEDBACK_SUFFIXES = (".ipynb", ".zip", ".html")  # the best first


class CanvasRoster(Roster):
    export_steps = "Grades > Export > Export Entire Gradebook"
    student_key = "canvas_id"
    test_students = ("Student, Test",)
    _IDENTIFIERS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID")
    _DETAILS = ("Student", "LastName", "FirstName", "Section", "Root Account", *_IDENTIFIERS)
    _COMPUTED = re.compile(r"(?i)(Current|Final|Override) (Score|Points|Grade|Status)")

    @staticmethod
    def is_header(row: Row, below: Row) -> bool:
        return {"student", "id"} <= titles(row) or {"lastname", "id", "section"} <= titles(row)

    @staticmethod
    def has_own_keys(row: Row, below: Row) -> bool:
        marks = {"sisuserid", "sisloginid", "currentscore", "pointspossible"}
        return not marks.isdisjoint(titles(row + below))

    def group_column(self) -> None:
        """A column with such a title holds an assignment's grades."""

    def locate(self) -> None:
        self.table.respell(*self._DETAILS)
        self.identifiers = self.table.find_all(*self._IDENTIFIERS)
        self.names = self.table.find_all("Student") or self.table.find_all("FirstName", "LastName")
        self._points: Row | None = None
        for row in self.table.rows:
            described = "pointspossible" in joined_words(self.name(row)) or "(read only)" in row
            if described and not self.key(row) and self._points is None:
                self._points = row
                row[min(self.names)] = "    Points Possible"
            if row is self._points or not (self.name(row) or self.key(row)):
                self.preamble.append(row)

    def imported(self) -> list[int]:
        details = self.table.find_all(*self._DETAILS)
        return [column for column in range(len(self.table.header)) if column not in details]

    def columns(self) -> list[Column]:
        found = []
        for index, heading in enumerate(self.table.header):
            maximum = self._points[index] if self._points else ""
            computed = self._COMPUTED.search(heading) or joined_words(maximum) == "readonly"
            if heading and heading not in self._DETAILS and not computed:
                found.append(Column(index, re.sub(r"\s*[(（]\d+[)）]$", "", heading), maximum))
        return found

    def add_column(self, title: str, max_points: float) -> tuple[Column, str]:
        if self._points is None:
            self._points = [""] * len(self.table.header)
            self._points[min(self.names)] = "    Points Possible"
            self.table.rows.insert(0, self._points)
        taken = self.table.find_all(*self._DETAILS) + [column.index for column in self.columns()]
        index = max(taken) + 1
        self.table.insert(index, title)
        self._points[index] = format_number(max_points)
        advice = "When Canvas asks what it is, choose 'A new assignment'."
        return Column(index, title, self._points[index]), advice

    def why_nobody_found(self, path: Path, example: Student) -> str | None:
        if not example.keys.get(self.student_key, "").startswith("anon_"):
            return None
        return (
            "These submissions were downloaded with anonymous grading on, and Canvas's roster "
            "does not hold their anonymous ids. Enter the grades in SpeedGrader."
        )


class Canvas(Lms):
    name = "canvas"
    roster = CanvasRoster
    key = roster.student_key
    pattern = r"(?:(?=(?:LATE_)?anon_)|(?P<name>[^.]*?)_)" + _AFTER_NAME
    person_part = "name"  # one student's `try_1_2_a.ipynb` and `try_2_2_b.ipynb` differ in "id"
    feedback_ending = "feedback"
    marks_late_work = deducts_for_lateness = True

    def items(self, level: Level, support: Support) -> list[Item]:
        items = _with_numbered_groups(super().items(level, support))
        items = [(_best_reading(match, support), files) for match, files in items]
        return [] if _only_resembles_canvas(items) else items

    def attempts(self, items: list[Item]) -> list[Attempt]:
        attempts = []
        for group in grouped(items, "name", "id", "late"):
            for together in _split_into_attempts(group):
                last = together[-1][0]
                keys = _feedback_keys([match for match, _ in together])
                attempt = Attempt(last["name"] or "", last["id"], files_of(together), keys)
                attempt.late, attempt.order = bool(last["late"]), int(last["attachment"] or 0)
                attempts.append(attempt)
        return attempts

    def known_by_key(self, attempt: Attempt, known: KnownStudents) -> list[Student]:
        # A course of format 1 may hold the group `team_1` as the user 1, with this prefix.
        prefix = f"{attempt.name}_{attempt.lms_id}_"
        return super().known_by_key(attempt, known) or known.by_key["feedback", prefix]

    def feedback_suffix(self, student: Student) -> str | None:
        """Canvas gives a feedback file the name of the upload, so it must be of the same kind."""
        return _suffix(student.keys.get(UPLOAD, ""))

    def sample_download(self, work: Sequence[SampleSubmission], title: str) -> SampleFiles:
        for submission in work:
            student, time = submission.student, submission.submitted_at
            person = "".join(filter(str.isalnum, student.last + student.first)).lower()
            prefix = f"{person}_{'LATE_' * submission.late}{student.number()}"
            for index, (name, content) in enumerate(submission.files.items()):
                attachment = f"{time:%y%m%d%H%M}{student.number() % 10**6:06}{index:02}"
                yield f"{prefix}_{attachment}_{name}", content

    def sample_roster(
        self, students: Sequence[SampleStudent], title: str, most: float
    ) -> Iterator[Row]:
        identity = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        yield [*identity, f"{title} (4101)", "Current Score"]
        yield ["    Points Possible", "", "", "", "", f"{most:.2f}", "(read only)"]
        for s in students:
            yield [
                f"{s.last}, {s.first}",
                str(s.number()),
                f"S{s.number('sis')}",
                s.login,
                "Synthetic",
            ]


def _with_numbered_groups(items: list[Item]) -> list[Item]:
    """Read `team_1_1001_5001_pca.ipynb` as the user 1001 of the group `team_1`.

    It could be the user 1 and a file `5001_pca.ipynb`, so the first number must be shorter than
    every number that is, or would then be, an id.
    """
    groups = {match.string: _NUMBERED_GROUP.fullmatch(match.string) for match, _ in items}
    certain = min((len(m["id"]) for m, _ in items if not groups[m.string]), default=30)

    def read(match: re.Match[str]) -> re.Match[str]:
        group = groups[match.string]
        if not group or group.end("name") != match.end("id"):
            return match
        shortest = min(certain, len(group["id"]), len(group["attachment"] or group["id"]))
        return group if len(group["number"]) < shortest else match

    return [(read(match), files) for match, files in items]


def _best_reading(match: re.Match[str], support: Support) -> re.Match[str]:
    """Let the class list say which number in `team_2027_1001_5001_pca.ipynb` is the user's."""
    text = match.string
    ends = (found.start() for found in re.finditer(r"(?<=\d)_", text.partition(".")[0]))
    readings = (
        re.fullmatch(f"(?P<name>.{{{end}}})_{_AFTER_NAME}", text, re.DOTALL) for end in ends
    )
    if others := [reading for reading in readings if reading]:
        return max([match, *others], key=lambda m: support(m["name"] or "", m["id"]))
    return match


def _suffix(upload: str) -> str | None:
    name = ".ipynb" if is_notebook(upload) else upload.lower()
    return next(filter(name.endswith, _FEEDBACK_SUFFIXES), None)


def _feedback_keys(uploads: list[re.Match[str]]) -> dict[str, str]:
    """Choose the upload that feedback is attached to."""
    for suffix in _FEEDBACK_SUFFIXES:
        for match in reversed(uploads):
            if _suffix(match["file"] or "") == suffix:
                # Canvas takes the first two numbers for the ids, so the name must not hold one.
                name = re.sub(r"(?<![^_])(?=\d+(_|$))", "n", match["name"] or "")
                ids = match.string[len(match["name"] or "") : match.start("file")]
                return {"feedback": name + ids, UPLOAD: match["file"]}
    return {}


def _split_into_attempts(items: list[Item]) -> list[list[Item]]:
    """Start a new attempt where a notebook or zip comes again: Canvas calls it `pca-1.ipynb`."""
    attempts: list[list[Item]] = [[]]
    seen: set[str] = set()
    for item in sorted(items, key=lambda item: int(item[0]["attachment"] or 0)):
        name = (item[0]["file"] or "").lower()
        if name in seen or _without_repeat(name) in seen:
            attempts.append([])
        if name.endswith((".ipynb", ".zip")):
            seen.add(name)
        attempts[-1].append(item)
    return attempts


def _without_repeat(name: str) -> str:
    return re.sub(r"-\d+(?=\.\w+$)", "", name)


def _only_resembles_canvas(items: list[Item]) -> bool:
    """Tell whether the names are like `hw_3_2025_ada.ipynb` and `hw_3_2025_bo.ipynb`.

    Read as Canvas's, those would all be the work of one student, `hw`.
    """
    people = {match.group("name", "id") for match, _ in items}
    files = {_without_repeat(match["file"] or "") for match, _ in items}
    if len(people) != 1 or sum(name.endswith(".ipynb") for name in files) < 2:
        return False
    first = items[0][0]
    is_week_or_year = re.fullmatch(r"(20)?\d?\d", first["id"]) is not None
    return is_week_or_year or all(match["attachment"] == first["attachment"] for match, _ in items)
