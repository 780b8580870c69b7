"""The late penalty, computed from the settings each time that it is needed."""

import enum
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from autograder.course.errors import UserError
from autograder.course.people import ClassList
from autograder.course.settings import Deadline, LatePolicy, Settings
from autograder.course.submission import Doubt, Student, Submission
from autograder.course.wording import counted
from autograder.intake.lms import SYSTEMS
from autograder.intake.people.directory import Directory
from autograder.results.owners import Work

Value = TypeVar("Value")


class Hold(enum.Enum):
    """Why a grade or its penalty cannot be decided, and what the instructor can do."""

    NO_TIME = (
        "late by an unknown time",
        "Check that course.toml gives `due`, and give the times with `lowrank times`.",
    )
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

    TIME_NOT_READ = (
        "the time of handing in has not been read yet",
        "Give a new grading worksheet from Moodle, or a table of times, to `lowrank times`.",
    )
    NEWER_WORK = (
        "the worksheet shows work that is newer than the download",
        "Grade a new download and give the worksheet again, or correct `timezone`.",
    )
    SLIP_DAYS = (
        "it is not known how many slip days are left",
        "Grade each assignment with an earlier `due`, and settle the work that waits there.",
        False,
    )
    NAMESAKE = (
        "it is not known whose work this is",
        "Give Moodle's worksheet to `lowrank times`, or write "
        '"<this id>" = "<their id or e-mail>" under [work_of] in course.toml.',
        False,
    )
    RIVALS = (
        "the same student or group has more than one submission",
        'Choose one: write counts = ["<its id>"] under the assignment in course.toml.',
        False,
    )

    def __init__(self, reason: str, advice: str, needs_time: bool = True) -> None:
        self.reason, self.advice = reason, advice
        self.needs_time = needs_time  # if so, `handed_in` settles it too


@dataclass(frozen=True)
class Lateness:
    """`share` of the assignment's points is taken off. It is None while there is a `hold`."""

    share: float | None = 0.0
    told: str = ""
    doubt: str = ""  # for the instructor
    untimed: bool = False  # it counts as on time only because its time is unknown
    hold: Hold | None = None
    days: int = 0  # before slip days
    slip_days: int | None = 0  # spent on this work; None while that is not known

    @property
    def is_penalised(self) -> bool:
        """Whether a penalty or slip days are due, even if their size is unknown."""
        return bool(self.share or self.slip_days) or self.hold in (Hold.NO_TIME, Hold.SLIP_DAYS)


def held(hold: Hold, doubt: str = "") -> Lateness:
    return Lateness(None, hold.reason, doubt, hold=hold, slip_days=None)


def late_by(policy: LatePolicy, days: int) -> Lateness:
    too_late = policy.zero_after_days is not None and days > policy.zero_after_days
    share = 1.0 if too_late else min(1.0, days * policy.percent_per_day / 100)
    return Lateness(share, f"{counted(days, 'day')} late", days=days)


class Deadlines:
    """One assignment's due date, with its extensions matched to the students."""

    def __init__(
        self,
        settings: Settings,
        assignment: str,
        students: Iterable[Student],
        works: Sequence[Work] = (),
        directory: Directory | None = None,
    ) -> None:
        self._settings, self._directory = settings, directory or Directory(ClassList())
        deadline = settings.assignments.get(assignment, Deadline())
        self._due = deadline.due
        self.unmatched: list[str] = []
        self._owners: dict[str, set[str]] = {}
        self._copies: dict[str, list[str]] = {}
        for student in students:
            self._copies[student.id] = [student.id]
            for known_as in (student.id, student.name, *student.keys.values()):
                self._owners.setdefault(_folded(known_as), set()).add(student.id)
        self._work_of: dict[str, list[str]] = {}
        for work in works:
            self._copies |= dict.fromkeys(work.ids, work.ids)
            for person in work.people:
                self._work_of.setdefault(person.id, []).extend(work.ids)
        self._extensions: dict[str, list[datetime | float]] = {}
        for student_id, extension in [
            *self._by_student(deadline.extensions),
            *self._by_student(settings.extensions, for_term=True),
        ]:
            self._extensions.setdefault(student_id, []).append(extension)
        self._handed_in: dict[str, datetime] = {}
        for student_id, time in self._by_student(deadline.handed_in):
            if self._handed_in.setdefault(student_id, time) != time:
                raise UserError(
                    f"In course.toml, the work of {student_id} has two `handed_in` times."
                )

    @classmethod
    def of_class(
        cls, settings: Settings, assignment: str, works: Sequence[Work], directory: Directory
    ) -> "Deadlines":
        students = [copy.student for work in works for copy in work.copies]
        return cls(settings, assignment, students, works, directory)

    def submissions_of(self, typed: str, for_term: bool = False) -> list[str] | None:
        """Return the ids of the work that a typed name stands for, or None if it fits nobody.

        Raises ValueError if it fits several people.
        """
        people = {person.id for person in self._directory.typed(typed)}
        # One assignment's id need not be the id that the same person has for the term.
        if typed in self._copies and not (for_term and people):
            return self._copies[typed]
        if len(owners := people or self._named(typed)) > 1:
            raise ValueError(f'"{typed}" could be {" or ".join(sorted(owners))}. Write the id')
        return (self._work_of if people else self._copies).get(min(owners), []) if owners else None

    def _by_student(
        self, table: Mapping[str, Value], for_term: bool = False
    ) -> list[tuple[str, Value]]:
        found = []
        for typed, value in table.items():
            try:
                owners = self.submissions_of(typed, for_term)
            except ValueError as error:
                raise UserError(f"In course.toml, {error}.") from None
            found += [(owner, value) for owner in owners or []]
            if owners is None and self._directory.by_id:
                self.unmatched.append(f"{typed} (fits nobody in the class)")
            elif owners is None or not (owners or for_term):
                self.unmatched.append(typed)
        return found

    def _named(self, typed: str) -> set[str]:
        # Canvas knows "Ann Lee" and "Lee, Ann" only as "leeann".
        words = re.findall(r"[^\W_]+", _folded(typed))
        forms = [_folded(typed), "".join(words[-1:] + words[:-1]), "".join(words)]
        return next(filter(None, map(self._owners.get, forms)), set())

    def of_work(self, work: Work) -> Lateness:
        """Of identical copies, the first that was handed in counts."""
        if work.could_be:
            could_be = sorted(f"{person.id} ({person.contact})" for person in work.could_be)
            return held(Hold.NAMESAKE, f"It could be the work of {' or '.join(could_be)}.")
        if work.rivals:
            return held(
                Hold.RIVALS,
                f"The submissions are {', '.join(sorted([work.ids[0], *work.rivals]))}.",
            )
        found = map(self.lateness, work.copies)
        return min(found, key=lambda late: (late.untimed, late.days or bool(late.hold) / 2))

    def lateness(self, submission: Submission) -> Lateness:
        student, count = submission.student.id, len(submission.receipt.attempts)
        if student in self._handed_in:
            found = self._by_time(submission, self._handed_in[student])
        else:
            found = self._by_receipt(submission)
        dates = [e for e in self._extensions.get(student, []) if isinstance(e, datetime)]
        doubts = []
        if student in self._handed_in and count > 1:
            doubts.append(f"There are {count} attempts: see that `handed_in` is the right time.")
        if self._due and any(self._past(self._due, date) for date in dates):
            doubts.append("The extension ends before `due`, so `due` counts.")
        return replace(found, doubt=" ".join(doubts))

    def _by_receipt(self, submission: Submission) -> Lateness:
        receipt, handed_in = submission.receipt, submission.handed_in
        if receipt.doubt is Doubt.DRAFT:
            return held(Hold.DRAFT)
        if receipt.doubt is Doubt.LOST_RECEIPT:
            return held(Hold.LOST_RECEIPT)
        if receipt.doubt is Doubt.NEWER_WORK:
            return held(Hold.NEWER_WORK)
        if self._settings.late.has_penalty:
            if receipt.doubt is Doubt.UNREADABLE_TIME:
                return held(Hold.UNREADABLE_TIME)
            if receipt.doubt is Doubt.TIME_NOT_READ and self._due:
                return held(Hold.TIME_NOT_READ)
            due, is_extended = self._due_for(submission), submission.student.id in self._extensions
            if (
                receipt.late
                and due
                and handed_in
                and self._past(due, handed_in)
                and not is_extended
            ):
                return held(Hold.DISPUTED)
        found = self._by_time(submission, handed_in)
        if self._settings.late.has_penalty and not found.hold:
            added = receipt.added_time and datetime.fromisoformat(receipt.added_time)
            if receipt.added_late or (added and self._by_time(submission, added) != found):
                return held(Hold.LATE_FILE)
        return found

    def _by_time(self, submission: Submission, handed_in: datetime | None) -> Lateness:
        policy, due = self._settings.late, self._due_for(submission)
        if handed_in is None or due is None:
            if not submission.receipt.late:
                is_marked = SYSTEMS[submission.student.system].marks_late_work
                return Lateness(untimed=bool(policy.has_penalty and due and not is_marked))
            if not policy.has_penalty:
                return Lateness(0.0, "late, with no penalty", slip_days=None)
            return held(Hold.NO_TIME)
        if not self._past(handed_in, due, timedelta(minutes=policy.grace_minutes)):
            return Lateness()
        # Times in one zone are subtracted by the clock, so a day may have 23 or 25 hours.
        days = max(1, math.ceil((self._local(handed_in) - due) / timedelta(days=1)))
        return late_by(policy, days)

    def _due_for(self, submission: Submission) -> datetime | None:
        """Return the latest of `due` and every member's extensions, here and in the LMS."""
        in_lms = submission.receipt.extension
        dates = [self._due, datetime.fromisoformat(in_lms) if in_lms else None]
        for extension in self._extensions.get(submission.student.id, []):
            if isinstance(extension, datetime):
                dates.append(extension)
            elif self._due:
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
