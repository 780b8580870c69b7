"""`scores.csv` for an assignment, and `term.csv` for all of them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from autograder.course.assignment import Assignment
from autograder.course.spreadsheet import csv_bytes
from autograder.course.submission import EMAIL, NAMESAKE
from autograder.results.standing import Standing

ABSENT = "not submitted"


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.4f}".rstrip("0").rstrip(".")


def scores_csv(assignment: Assignment, standings: list[Standing]) -> bytes:
    columns = [question.column for question in assignment.questions]
    rows = [["student", "status", *columns, "total", "late_penalty", "final", "name", "notes"]]
    for standing in standings:
        scores = [item.score for item in standing.items] or [None] * len(columns)
        figures = map(number, [*scores, standing.total, standing.penalty, standing.final])
        student = standing.student
        rows.append([student.id, standing.status, *figures, student.name, _notes(standing)])
    return csv_bytes(rows, key_columns=[0])


def _notes(standing: Standing) -> str:
    unmarked = f"unmarked: {', '.join(standing.unmarked)}" if standing.unmarked else ""
    comments = dict.fromkeys(
        f"comment on {item.question.column}: {comment}"
        for item in standing.items
        for comment in item.comments
    )
    return " | ".join(
        filter(
            None, [*standing.holds, unmarked, standing.lateness.told, *standing.notes, *comments]
        )
    )


def term_csv(term: Mapping[str, list[Standing]]) -> bytes:
    """A grade or the reason for none in each cell. A total waits until all its parts are final."""
    people = _people(term)
    students = {person: [s.student for s in work.values()] for person, work in people.items()}
    uses = Counter(seen_as[0].id for seen_as in students.values())
    out_of = sum(standings[0].out_of for standings in term.values())
    rows = []
    for person, work in people.items():
        student, name = students[person][0].id, students[person][-1].name
        if uses[student] > 1:
            student = f"{student} ({person.email or person.assignment})"
        own = list(map(work.get, term))
        cells = [ABSENT if s is None else s.outstanding or number(s.final) for s in own]
        finals = [standing.final for standing in own if standing]
        total = None if None in finals else sum(filter(None, finals))
        rows.append([student, name, *cells, number(total), number(out_of)])
    header = ["student", "name", *term, "total", "out_of"]
    return csv_bytes([header, *sorted(rows)], key_columns=[0])


class _Person(NamedTuple):
    email: str = ""
    student: str = ""
    assignment: str = ""  # of work that could be one of several people's


def _people(term: Mapping[str, list[Standing]]) -> dict[_Person, dict[str, Standing]]:
    """Group work by e-mail address where a roster gave one: in Moodle, an id is only a name."""
    addresses: dict[str, set[str]] = defaultdict(set)
    shared = set()
    for student in (standing.student for standings in term.values() for standing in standings):
        addresses[student.id] |= {student.keys.get(EMAIL, "")} - {""}
        if NAMESAKE in student.keys or len(addresses[student.id]) > 1:
            shared.add(student.id)
    people: dict[_Person, dict[str, Standing]] = defaultdict(dict)
    for name, standings in term.items():
        for standing in sorted(standings, key=lambda s: EMAIL not in s.student.keys):
            student = standing.student
            implied = "" if student.id in shared else "".join(addresses[student.id])
            email = student.keys.get(EMAIL, implied)
            person = _Person(email) if email else _Person(student=student.id)
            if name in people.get(person, ()) or (student.id in shared and not email):
                person = _Person(student=student.id, assignment=name)
            people[person][name] = standing
    return people
