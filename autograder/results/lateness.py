"""The late penalty, computed from the settings each time that it is needed."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from autograder.course.errors import UserError
from autograder.course.settings import Deadline, Settings
from autograder.course.submission import Student, Submission
from autograder.intake.lms import SYSTEMS

Value = TypeVar("Value")


@dataclass(frozen=True)
class Lateness:
    """`share` of the assignment's points is taken off. It is None while the time is unknown."""

    share: float | None = 0.0
    told: str = ""
    doubt: str = ""  # for the instructor
    untimed: bool = False  # it counts as on time only because its time is unknown


class Deadlines:
    """One assignment's due date, with its extensions matched to the students."""

    def __init__(self, settings: Settings, assignment: str, students: Iterable[Student]) -> None:
        self._settings = settings
        deadline = settings.assignments.get(assignment, Deadline())
        self._due = deadline.due
        self.unmatched: list[str] = []
        self._owners: dict[str, set[str]] = {}
        self._ids = set()
        for student in students:
            self._ids.add(student.id)
            for known_as in (student.id, student.name, *student.keys.values()):
                self._owners.setdefault(_folded(known_as), set()).add(student.id)
        self._extensions = self._by_student(deadline.extensions)
        self._handed_in = self._by_student(deadline.handed_in)

    def _by_student(self, table: Mapping[str, Value]) -> dict[str, Value]:
        found: dict[str, Value] = {}
        for typed, value in table.items():
            owners = {typed} if typed in self._ids else self._named(typed)
            if len(owners) > 1:
                choices = " or ".join(sorted(owners))
                raise UserError(f'In course.toml, "{typed}" could be {choices}. Write the id.')
            found |= dict.fromkeys(owners, value)
            self.unmatched += [] if owners else [typed]
        return found

    def _named(self, typed: str) -> set[str]:
        # Canvas knows "Ann Lee" and "Lee, Ann" only as "leeann".
        words = re.findall(r"[^\W_]+", _folded(typed))
        forms = [_folded(typed), "".join(words[-1:] + words[:-1]), "".join(words)]
        return next(filter(None, map(self._owners.get, forms)), set())

    def lateness(self, submission: Submission) -> Lateness:
        found, count = self._by_policy(submission), len(submission.receipt.attempts)
        if submission.student.id in self._handed_in and count > 1:
            doubt = f"There are {count} attempts: see that `handed_in` is the time of the last."
            return replace(found, doubt=doubt)
        return found

    def _by_policy(self, submission: Submission) -> Lateness:
        policy, student = self._settings.late, submission.student.id
        handed_in = self._handed_in.get(student, submission.handed_in)
        due = self._due_for(student)
        if handed_in is None or due is None:
            penalises = policy.percent_per_day > 0 or policy.zero_after_days is not None
            if not submission.receipt.late:
                is_marked = SYSTEMS[submission.student.system].marks_late_work
                in_doubt = penalises and due and not is_marked
                return Lateness(untimed=bool(in_doubt))
            if not penalises:
                return Lateness(0.0, "late, with no penalty")
            return Lateness(None, "late by an unknown time")
        late_by = self._utc(handed_in) - self._utc(due)
        if late_by <= timedelta(minutes=policy.grace_minutes):
            return Lateness()
        days = math.ceil(late_by / timedelta(days=1))
        too_late = policy.zero_after_days is not None and days > policy.zero_after_days
        share = 1.0 if too_late else min(1.0, days * policy.percent_per_day / 100)
        return Lateness(share, f"{days} day{'s' * (days > 1)} late")

    def _due_for(self, student: str) -> datetime | None:
        extension = self._extensions.get(student, 0.0)
        if isinstance(extension, datetime):
            return extension
        return self._due and self._due + timedelta(days=extension)

    def _utc(self, moment: datetime) -> datetime:
        # A deadline of 23:59 lasts until that minute ends, as it does in an LMS.
        return self._settings.aware(moment).astimezone(UTC).replace(second=0, microsecond=0)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
