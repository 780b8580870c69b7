"""Give each person an id that stays theirs all term and is never shared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

from autograder.course.submission import FOLDER, Student
from autograder.intake.layouts import Person
from autograder.intake.names import ID_BYTES, collision_key, nfc, safe_id

_ATTEMPT_KEYS = ("feedback", "label")


def identify(
    system: str, people: Iterable[Person], known: Mapping[str, Student], assignment: str
) -> dict[Person, Student]:
    """Return a different student for each person: the known one where that is certain."""
    # Whoever can have their name as it is comes first, and so keeps it.
    ordered = sorted(set(people), key=lambda p: (safe_id(p.name) != p.name, p.name, p.value))
    namesakes = Counter(nfc(person.name) for person in ordered)
    register = _Register(known, assignment)
    found = {person: register.claim_by_key(person) for person in ordered}
    students = {}
    for person in ordered:
        # Under anonymous marking Moodle calls everyone Participant.
        unique_name = namesakes[nfc(person.name)] == 1 and person.name != "Participant"
        earlier = found[person] or register.claim_by_name(person, unique_name)
        student_id = earlier.id if earlier else register.new_id(person, unique_name)
        students[person] = _student(student_id, system, person, earlier, assignment)
    return students


def _student(
    student_id: str, system: str, person: Person, earlier: Student | None, assignment: str
) -> Student:
    keys = {k: v for k, v in (earlier.keys if earlier else {}).items() if k not in _ATTEMPT_KEYS}
    keys[person.key] = person.value
    if system == "moodle":
        keys |= {"moodle_name": nfc(person.name), f"participant {person.value}": assignment}
    name = earlier.name if earlier and system == FOLDER else nfc(person.name)
    return Student(student_id, name or student_id, system, keys)


class _Register:
    """The students already in the course. Each can be claimed by one person in a download."""

    def __init__(self, known: Mapping[str, Student], assignment: str) -> None:
        self._unclaimed = dict(known)
        self._assignment = assignment
        self._taken = {collision_key(student_id) for student_id in known}
        self._by_key: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in known.values():
            for pair in student.keys.items():
                self._by_key[pair].append(student)

    def _claim(self, candidates: list[Student]) -> Student | None:
        return self._unclaimed.pop(candidates[0].id, None) if len(candidates) == 1 else None

    def claim_by_key(self, person: Person) -> Student | None:
        if person.key != "participant":
            as_spelt = self._by_key["stem", person.name] if person.key == "stem" else []
            return self._claim(as_spelt or self._by_key[person.key, person.value])
        seen_in = self._by_key[f"participant {person.value}", self._assignment]
        if not self._assignment:
            seen_in = [s for s in seen_in if s.keys["moodle_name"] == nfc(person.name)]
        return self._claim(seen_in)

    def claim_by_name(self, person: Person, unique_name: bool) -> Student | None:
        if person.key == "participant":
            # Moodle numbers people afresh for each assignment, so only the name carries over.
            # Someone with another number in this same assignment is another person.
            namesakes = self._by_key["moodle_name", nfc(person.name)]
            if not unique_name or any(self._has_number(student) for student in namesakes):
                return None
            return self._claim(namesakes)
        # A loose file named after a student's id is theirs, whichever of the two came first.
        student = self._unclaimed.get(_label(person, unique_name))
        if student and student.keys.get(person.key, student.id) == student.id:
            return self._claim([student]) if nfc(person.value) in student.id else None
        return None

    def _has_number(self, student: Student) -> bool:
        numbered = (v for key, v in student.keys.items() if key.startswith("participant "))
        return bool(self._assignment) and self._assignment in numbered

    def new_id(self, person: Person, unique_name: bool) -> str:
        label = _label(person, unique_name)
        if collision_key(label) in self._taken:
            label = _label(person, unique_name=False)
        candidates = (label if number == 1 else f"{label}~{number}" for number in count(1))
        student_id = next(c for c in candidates if collision_key(c) not in self._taken)
        self._taken.add(collision_key(student_id))
        return student_id


def _label(person: Person, unique_name: bool) -> str:
    """Return the id that a person gets if it is free."""
    if person.key in ("stem", "username") or not person.name:
        return safe_id(person.value)
    name = safe_id("-".join(person.name.replace(",", " ").split()), ID_BYTES - 30)
    if person.key == "participant" and unique_name:
        return name
    return safe_id(f"{name}-{person.value}")
