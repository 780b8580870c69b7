"""Each person's lateness: that of their work, less the slip days that they still have."""

from collections import defaultdict
from dataclasses import dataclass, replace

from autograder.course.assignment import Assignment
from autograder.course.submission import read_timings
from autograder.course.wording import counted
from autograder.intake.people.directory import Directory
from autograder.results.lateness import Deadlines, Hold, Lateness, late_by
from autograder.results.owners import Work, find_owners


@dataclass
class _Balance:
    """The slip days that someone has left. The two differ while an earlier time is unknown."""

    least: int
    most: int
    waits_for: str = ""

    def spend(self, assignment: str, late: Lateness | None) -> None:
        if late is None or late.slip_days is None:
            self.least, self.waits_for = 0, self.waits_for or assignment
        else:
            self.least, self.most = max(0, self.least - late.days), max(0, self.most - late.days)


class SlipDays:
    """Earlier assignments are read only if slip days are set and someone is late."""

    def __init__(self, assignment: Assignment, directory: Directory) -> None:
        self._assignment, self._directory = assignment, directory
        self._policy = assignment.settings.late
        self._earlier: dict[str, dict[str, Lateness] | None] | None = None

    def spent_on(self, late: Lateness, work: Work, person: str) -> Lateness:
        if not (self._policy.slip_days and late.days) or late.hold:
            return late
        balance = self._balance(person)
        if self._directory.by_id and not work.people:
            balance = _Balance(0, self._policy.slip_days, "their place in the class list")
        used = min(late.days, balance.least)
        if used != min(late.days, balance.most):
            told = f"{late.told}; slip days wait for {balance.waits_for}"
            if self._policy.has_penalty:
                return replace(late, share=None, told=told, hold=Hold.SLIP_DAYS, slip_days=None)
            return replace(late, told=told, slip_days=None)
        told = f"{late.told}, {counted(used, 'slip day')} used, {balance.most - used} left"
        share = late_by(self._policy, late.days - used).share
        return replace(late, share=share, told=told, slip_days=used)

    def _balance(self, person: str) -> _Balance:
        if self._earlier is None:
            self._earlier = {name: self._lateness_in(name) for name in self._earlier_names()}
        balance = _Balance(self._policy.slip_days, self._policy.slip_days)
        for name, by_person in self._earlier.items():
            balance.spend(name, None if by_person is None else by_person.get(person, Lateness()))
        return balance

    def _earlier_names(self) -> list[str]:
        order, name = self._assignment.settings.by_due_date(), self._assignment.name
        return order[: order.index(name)] if name in order else order

    def _lateness_in(self, name: str) -> dict[str, Lateness] | None:
        """Return None for an assignment that has not been collected."""
        course, settings = self._assignment.course, self._assignment.settings
        submissions = read_timings(course, name)
        if not submissions:
            return None
        works = find_owners(course, settings, self._directory, name, submissions)
        deadlines = Deadlines.of_class(settings, name, works, self._directory)
        found: dict[str, Lateness] = defaultdict(Lateness)
        for work in works:
            late = deadlines.of_work(work)
            for person in [*work.owners, *(person.id for person in work.could_be)]:
                found[person] = found[person] if found[person].hold else late
        return found
