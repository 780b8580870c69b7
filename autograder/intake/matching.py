"""Find each student's row in a roster. What could be two people is never guessed."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from autograder.course.submission import Student
from autograder.intake.gradebooks import Gradebook
from autograder.intake.names import collision_key, words
from autograder.intake.table import Row, squash


@dataclass
class Member:
    """One person in the roster, who may be listed more than once."""

    name: str
    label: str  # for messages
    rows: list[Row] = field(default_factory=list)


@dataclass
class Matches:
    found: dict[str, list[Member]]  # by student id; several only for a Moodle group
    absent: list[Member]
    notes: list[str]


def match_students(
    system: str, book: Gradebook, rows: list[Row], students: list[Student]
) -> Matches:
    index = _Index(system, book, rows, students)
    candidates = {s.id: index.group(s) or index.candidates(s) for s in students}
    claims = Counter(number for numbers in candidates.values() for number in numbers)
    sole_claims = Counter(
        number for s in students if not index.is_ambiguous(s) for number in candidates[s.id]
    )
    found, notes = {}, []
    for student in students:
        members = [index.members[number] for number in sorted(candidates[student.id])]
        labels = " or ".join(member.label for member in members)
        if index.is_ambiguous(student):
            notes.append(f"{student.id} could be {labels}. Enter that grade by hand.")
        elif any(sole_claims[number] > 1 for number in candidates[student.id]):
            notes.append(f"{student.id} and another both match {labels}. Enter that grade by hand.")
        elif members:
            found[student.id] = members
        elif other := index.holder_of_number(student):
            notes.append(f"{student.id} has the number of {other.label}, but not the name.")
    absent = [member for number, member in enumerate(index.members) if number not in claims]
    return Matches(found, absent, notes)


def _fold(identifier: str) -> str:
    return collision_key(identifier.strip().lstrip("#'"))


def _without_zeros(identifier: str) -> str:
    """Return what a spreadsheet leaves of an identifier that it took for a number."""
    return identifier.lstrip("0") if identifier.isdecimal() else identifier


def _name_forms(name: str) -> set[str]:
    """Return what `Doe, Jane`, `jane_doe` and `doejane` have in common."""
    parts = words(name)[:12]
    turns = {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}
    return (turns | {" ".join(sorted(parts))}) - {""}


class _Index:
    """The roster's members, by everything that they can be called."""

    def __init__(self, system: str, book: Gradebook, rows: list[Row], students: list[Student]):
        self._system, self._book = system, book
        self.members: list[Member] = []
        self._by: dict[tuple[str, str], set[int]] = defaultdict(set)
        numbers: dict[tuple[str, ...], int] = {}
        for row in rows:
            name, ids = book.name(row), [row[column] for column in book.identifiers]
            number = numbers.setdefault((name, *ids), len(numbers))
            if number == len(self.members):
                shown = next(filter(None, ids)).removeprefix("#")
                self.members.append(Member(name, f"{name} ({shown})" if name else shown))
            self.members[number].rows.append(row)
            self._enter(row, number)
        # A Brightspace download's numbers are not meant to be the roster's, so one that agrees
        # may be chance. Half a class that agrees is not.
        own = [s.keys["brightspace_id"] for s in students if "brightspace_id" in s.keys]
        self._numbers_agree = 2 * sum(bool(self._get("id", number)) for number in own) > len(own)

    def _enter(self, row: Row, number: int) -> None:
        book = self._book
        key = _fold(book.key(row))
        ids = {key, *(_fold(row[column]) for column in book.identifiers)}
        entries = {
            "key": {key},
            "id": ids,
            "mailbox": {value.partition("@")[0] for value in ids},
            "name": _name_forms(book.name(row)),
            "group": set() if book.group is None else {squash(row[book.group])},
        }
        for kind, values in entries.items():
            for value in filter(None, values):
                self._by[kind, value].add(number)

    def _get(self, kind: str, value: str) -> set[int]:
        folded = _fold(value)
        return self._by.get((kind, folded)) or self._by.get((kind, _without_zeros(folded)), set())

    def _named(self, name: str) -> set[int]:
        forms = (squash(name), " ".join(sorted(words(name))))
        return set().union(*(self._by.get(("name", form), ()) for form in forms))

    def is_ambiguous(self, student: Student) -> bool:
        return not self.group(student) and len(self.candidates(student)) > 1

    def holder_of_number(self, student: Student) -> Member | None:
        holders = self._get("key", student.keys.get("participant", ""))
        return self.members[min(holders)] if holders and self._system == "moodle" else None

    def group(self, student: Student) -> set[int]:
        if student.system != "moodle" or self._by_key(student) & self._named(student.name):
            return set()
        return self._by.get(("group", squash(student.name)), set())

    def candidates(self, student: Student) -> set[int]:
        keyed = self._by_key(student)
        has_key = self._book.student_key in student.keys
        if keyed or (student.system == self._system != "brightspace" and has_key):
            return keyed
        if student.system == "brightspace":
            return self._named(student.name)
        called = student.keys.get("username") or student.keys.get("stem") or student.id
        return (
            self._get("id", called)
            or self._get("mailbox", called)
            or self._named(called) | self._named(student.name)
        )

    def _by_key(self, student: Student) -> set[int]:
        key = student.keys.get(self._book.student_key, "")
        if self._system == "brightspace":
            same = self._get("id", key)
            return same if self._numbers_agree else same & self._named(student.name)
        same = self._get("key", key)
        if self._system == "moodle":
            # The number in a folder's name can be a group's, and then it is someone else's here.
            return {n for n in same if _could_be(student.name, self.members[n].name)}
        if self._system == "blackboard" and student.name == key:
            # With no receipt, the username is the longest listed tail of `{title}_{username}`.
            parts = student.keys.get("label", "").split("_")
            tails = [self._get("key", "_".join(parts[start:])) for start in range(1, len(parts))]
            return next(filter(None, tails), same)
        return same


def _could_be(name: str, listed: str) -> bool:
    # A spreadsheet garbles other alphabets, and saves letters that it lacks as question marks.
    if not re.search("[A-Za-z]", listed) or "?" in listed or name == "Participant":
        return True
    return not set(words(name)).isdisjoint(words(listed)) or squash(name) == squash(listed)
