"""Look people up in the class list. Several answers mean that nobody may be chosen."""

import re
from collections import defaultdict
from collections.abc import Iterable

from autograder.course.people import ClassList, Person
from autograder.course.submission import Student
from autograder.intake.lms import SYSTEMS
from autograder.intake.names import joined_words
from autograder.intake.roster.members import By, Index


class Directory:
    def __init__(self, class_list: ClassList) -> None:
        self.class_list = class_list
        self.by_id = {person.id: person for person in class_list.people}
        self.index: Index[Person] = Index()
        self._participants: dict[str, set[Person]] = defaultdict(set)
        self._groups: dict[str, dict[str, list[Person]]] = {}
        for person in class_list.people:
            self.index.enter(person, [person.name, *person.former_names], person.keys.values())
            for participant in person.participants:
                self._participants[participant].add(person)

    def typed(self, text: str) -> set[Person]:
        """Return who the instructor may mean by an id, a login, an e-mail address or a name."""
        if text in self.by_id:
            return {self.by_id[text]}
        find = self.index.find
        return find(By.ID, text) or find(By.MAILBOX, text) | self.index.named(text)

    def participant(self, assignment: str, number: str) -> set[Person]:
        return self._participants.get(f"{assignment}/{number}", set())

    def authors(self, student: Student, assignment: str) -> set[Person]:
        """Return who may have handed in the work that a download gave under this name."""
        if not self.by_id:
            return set()
        lms = SYSTEMS[student.system]
        key, own = student.keys.get(lms.key, student.id), self.by_id.get(student.id)
        if not lms.key_lasts:
            return self._by_participant(student, assignment, key)
        if own or lms.by_hand:
            return {own} if own else self.typed(key)
        holders = self.index.find(By.ID, key)
        if certain := {p for p in holders if lms.id_is_login or p.keys.get(lms.key) == key}:
            return certain
        if lms.id_is_login and (by_mailbox := self.index.find(By.MAILBOX, key)):
            return by_mailbox
        named = self.index.named(student.keys.get("plain_name", student.name))
        login = self.index.find(By.ID, student.keys.get("login", ""))
        # Someone whom this LMS knows by another key is a namesake.
        return login or holders & named or {p for p in named if lms.key not in p.keys}

    def _by_participant(self, student: Student, assignment: str, number: str) -> set[Person]:
        could_be, named = SYSTEMS[student.system].could_be, self.index.named(student.name)
        # The number may be a group's, so the name must fit too.
        certain = {
            person
            for person in self.participant(assignment, number)
            if any(could_be(student.name, name) for name in [person.name, *person.former_names])
        }
        here = f"{assignment}/"
        unnumbered = {p for p in named if not any(n.startswith(here) for n in p.participants)}
        return certain or unnumbered & self.participant("", number) or unnumbered

    def members(self, group: str, assignment: str) -> list[Person]:
        if assignment not in self._groups:
            self._groups[assignment] = defaultdict(list)
            for person, name in self.class_list.groups_for(assignment).items():
                self._groups[assignment][group_key(name)].append(self.by_id[person])
        groups = self._groups[assignment]
        return groups.get(group_key(group), []) if groups else []

    def support(self, assignment: str, name: str, key: str) -> int:
        """Count how far the class list agrees with one reading of a file's name."""
        holders = self.index.find(By.ID, key)
        is_named = self.members(name, assignment) or holders & self.index.named(name)
        return bool(holders) + bool(is_named)


def group_key(name: str) -> str:
    """Return the same text for `Team 01`, `team_1` and `1`."""
    return re.sub(r"^(group|team)?0*(?=\d)", "", joined_words(name)) or name


def labels(people: Iterable[Person], separator: str = ", ") -> str:
    return separator.join(sorted(person.label for person in people))
