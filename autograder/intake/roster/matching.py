"""Find each student's row in a roster. What could be two people is never guessed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.course.submission import Student
from autograder.intake.lms import SYSTEMS
from autograder.intake.roster.base import Roster
from autograder.intake.roster.members import By, Member

_LOGIN_KEYS = [lms.key for lms in SYSTEMS.values() if lms.id_is_login]


@dataclass
class Matches:
    found: dict[str, list[Member]]  # by student id; several only for a group
    absent: list[Member]
    notes: list[str]


def match_students(
    roster: Roster, students: list[Student], lines: Mapping[str, int | None] = {}
) -> Matches:
    """`lines` has the roster's line of each student in the class list, or None if it has none."""
    at_line = {roster.table.line(row): m for m in roster.members.all.values() for row in m.rows}
    groups = {s.id: set() if s.id in lines else roster.group(s) for s in students}
    candidates = {}
    for s in students:
        if line := lines.get(s.id):
            candidates[s.id] = {at_line[line]}
        elif s.id in lines:  # By name, only a namesake could be found.
            candidates[s.id] = roster.with_key_of(s)
        else:
            candidates[s.id] = groups[s.id] or _candidates(roster, s)
    ambiguous = {s.id for s in students if not groups[s.id] and len(candidates[s.id]) > 1}
    claims = Counter(m for s in students if s.id not in ambiguous for m in candidates[s.id])
    found, notes = {}, []
    for student in students:
        members = sorted(candidates[student.id], key=lambda member: member.position)
        labels = " or ".join(member.label for member in members)
        if student.id in ambiguous:
            notes.append(f"{student.id} could be {labels}. Enter that grade by hand.")
        elif any(claims[member] > 1 for member in members):
            notes.append(f"{student.id} and another both match {labels}. Enter that grade by hand.")
        elif members:
            found[student.id] = members
        elif reason := roster.why_not_found(student):
            notes.append(reason)
    claimed = set().union(*candidates.values())
    return Matches(found, [m for m in roster.members.all.values() if m not in claimed], notes)


def _candidates(roster: Roster, student: Student) -> set[Member]:
    lms, members = SYSTEMS[student.system], roster.members
    if with_key := roster.with_key_of(student):
        return with_key
    if lms.matched_by_name:
        return roster.named(student.name)
    if lms.key == roster.student_key and lms.key in student.keys:
        return set()  # this LMS's own roster would list their key
    login = next(filter(None, map(student.keys.get, _LOGIN_KEYS)), student.id)
    return (
        members.find(By.ID, login)
        or members.find(By.MAILBOX, login)
        or members.named(login) | members.named(student.name)
    )
