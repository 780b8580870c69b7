"""The late penalty, computed from the settings each time that it is needed."""

import enum
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from autograder.course.errors import UserError
from autograder.course.settings import Deadline, Settings
from autograder.course.submission import Doubt, Student, Submission
from autograder.intake.lms import SYSTEMS

Value = TypeVar("Value")


class Hold(enum.Enum):
    """Why a penalty cannot be decided, and what the instructor can do besides `handed_in`."""

    NO_TIME = "late by an unknown time", "Check that course.toml gives `due`."
    UNREADABLE_TIME = (
        "the time of handing in cannot be read",
        "Download again with the LMS set to English, or correct timestamp.txt.",
    )
    DISPUTED = "late in the LMS, but not by `due`", "Check `timezone` and `due` in course.toml."
    LATE_FILE = "a file came later than the notebook, and late", "Decide which time counts."
    DRAFT = "a draft that was not submitted", "Decide whether it counts."
    LOST_RECEIPT = (
        "receipt.json is damaged or missing",
        "Grade the newest download again, and export.",
    )

    def __init__(self, reason: str, advice: str) -> None:
        self.reason, self.advice = reason, advice


@dataclass(frozen=True)
class Lateness:
    """`share` of the assignment's points is taken off. It is None while there is a `hold`."""

    share: float | None = 0.0
    told: str = ""
    doubt: str = ""  # for the instructor
    untimed: bool = False  # it counts as on time only because its time is unknown
    hold: Hold | None = None

    @property
    def is_penalised(self) -> bool:
        """Whether a penalty is due, even if its size is unknown."""
        return bool(self.share) or self.hold is Hold.NO_TIME


def _held(hold: Hold) -> Lateness:
    return Lateness(None, hold.reason, hold=hold)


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
        student, count = submission.student.id, len(submission.receipt.attempts)
        if student in self._handed_in:
            found = self._by_time(submission, self._handed_in[student])
        else:
            found = self._by_receipt(submission)
        extension, doubts = self._extensions.get(student), []
        if student in self._handed_in and count > 1:
            doubts.append(f"There are {count} attempts: see that `handed_in` is the right time.")
        if self._due and isinstance(extension, datetime) and self._past(self._due, extension):
            doubts.append("The extension ends before `due`, so `due` counts.")
        return replace(found, doubt=" ".join(doubts))

    def _by_receipt(self, submission: Submission) -> Lateness:
        receipt, handed_in = submission.receipt, submission.handed_in
        if receipt.doubt is Doubt.DRAFT:
            return _held(Hold.DRAFT)
        if receipt.doubt is Doubt.LOST_RECEIPT:
            return _held(Hold.LOST_RECEIPT)
        if self._settings.late.has_penalty:
            if receipt.doubt:
                return _held(Hold.UNREADABLE_TIME)
            due, is_extended = self._due_for(submission), submission.student.id in self._extensions
            if (
                receipt.late
                and due
                and handed_in
                and self._past(due, handed_in)
                and not is_extended
            ):
                return _held(Hold.DISPUTED)
        found = self._by_time(submission, handed_in)
        if self._settings.late.has_penalty and not found.hold:
            added = receipt.added_time and datetime.fromisoformat(receipt.added_time)
            if receipt.added_late or (added and self._by_time(submission, added) != found):
                return _held(Hold.LATE_FILE)
        return found

    def _by_time(self, submission: Submission, handed_in: datetime | None) -> Lateness:
        policy, due = self._settings.late, self._due_for(submission)
        if handed_in is None or due is None:
            if not submission.receipt.late:
                is_marked = SYSTEMS[submission.student.system].marks_late_work
                return Lateness(untimed=bool(policy.has_penalty and due and not is_marked))
            if not policy.has_penalty:
                return Lateness(0.0, "late, with no penalty")
            return _held(Hold.NO_TIME)
        if not self._past(handed_in, due, timedelta(minutes=policy.grace_minutes)):
            return Lateness()
        # Times in one zone are subtracted by the clock, so a day may have 23 or 25 hours.
        days = max(1, math.ceil((self._local(handed_in) - due) / timedelta(days=1)))
        too_late = policy.zero_after_days is not None and days > policy.zero_after_days
        share = 1.0 if too_late else min(1.0, days * policy.percent_per_day / 100)
        return Lateness(share, f"{days} day{'s' * (days > 1)} late")

    def _due_for(self, submission: Submission) -> datetime | None:
        """Return the latest of `due` and the student's extensions, here and in the LMS."""
        extension, in_lms = (
            self._extensions.get(submission.student.id),
            submission.receipt.extension,
        )
        dates = [self._due, datetime.fromisoformat(in_lms) if in_lms else None]
        if isinstance(extension, datetime):
            dates.append(extension)
        elif extension and self._due:
            dates.append(self._local(self._due) + timedelta(days=extension))
        return max(map(self._local, filter(None, dates)), default=None)

    def _past(self, moment: datetime, limit: datetime, grace: timedelta = timedelta()) -> bool:
        return self._local(moment).astimezone(UTC) - self._local(limit).astimezone(UTC) > grace

    def _local(self, moment: datetime) -> datetime:
        # A deadline of 23:59 lasts until that minute ends, as it does in an LMS.
        local = self._settings.aware(moment).astimezone(self._settings.timezone)
        return local.replace(second=0, microsecond=0)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
