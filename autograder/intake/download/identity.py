"""Give each person an id that stays theirs all term and is never shared."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from autograder.course.submission import FOLDER, UPLOAD, Student
from autograder.intake.download.records import Attempt
from autograder.intake.lms.base import KnownStudents, Lms
from autograder.intake.names import collision_key, free_id, nfc, safe_id
from autograder.intake.people.directory import Directory

# These describe one attempt or one assignment, so they are not carried over.
_ATTEMPT_KEYS = ("feedback", "label", UPLOAD)


def identify(
    lms: Lms,
    attempts: list[Attempt],
    students: Mapping[str, Student],
    assignment: str,
    directory: Directory,
) -> None:
    """Set each attempt's student: a known one where that is certain, and else a new one."""
    # A person whose name needs no change comes first, and so gets that name as their id.
    ordered = sorted(attempts, key=lambda a: (safe_id(a.name) != a.name, a.name, a.lms_id))
    people = {(attempt.name, attempt.lms_id): attempt for attempt in ordered}
    namesakes = Counter(nfc(name) for name, _ in people)
    known, unclaimed = KnownStudents(students, assignment), dict(students)
    unclaimed = {p.id: Student(p.id, p.name, FOLDER) for p in directory.by_id.values()} | unclaimed
    taken = set(map(collision_key, unclaimed))

    def claim(candidates: list[Student]) -> Student | None:
        return unclaimed.pop(candidates[0].id, None) if len(candidates) == 1 else None

    by_key = {person: claim(lms.known_by_key(attempt, known)) for person, attempt in people.items()}
    found = {}
    for person, attempt in people.items():
        unique_name = namesakes[nfc(attempt.name)] == 1
        earlier = by_key[person]
        if not earlier:
            as_given = Student("", attempt.name, lms.name, lms.student_keys(attempt, assignment))
            authors = directory.authors(as_given, assignment)
            listed = [unclaimed[author.id] for author in authors if author.id in unclaimed]
            if not authors:
                earlier = claim(lms.known_by_name(attempt, unique_name, known))
            elif len(authors) == len(listed) == 1 and not lms.is_another(listed[0], assignment):
                earlier = claim(listed)
            unique_name = unique_name and not authors
        student_id = earlier.id if earlier else _new_id(lms, attempt, unique_name, taken)
        name = earlier.name if earlier and lms.by_hand else nfc(attempt.name)
        keys = {k: v for k, v in earlier.keys.items() if k not in _ATTEMPT_KEYS} if earlier else {}
        keys |= lms.student_keys(attempt, assignment)
        found[person] = Student(student_id, name or student_id, lms.name, keys)
    for attempt in attempts:
        student = found[attempt.name, attempt.lms_id]
        attempt.student = replace(student, keys=student.keys | attempt.keys)


def _new_id(lms: Lms, attempt: Attempt, unique_name: bool, taken: set[str]) -> str:
    wanted = lms.preferred_id(attempt, unique_name)
    if collision_key(wanted) in taken:
        wanted = lms.preferred_id(attempt, unique_name=False)
    return free_id(wanted, taken)
