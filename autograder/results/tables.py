"""`scores.csv` for an assignment, and `term.csv` for all of them."""

from collections import defaultdict
from collections.abc import Mapping

from autograder.course.assignment import Assignment
from autograder.course.people import ClassList, Person
from autograder.course.spreadsheet import csv_bytes
from autograder.course.wording import counted
from autograder.results.standing import Standing, Standings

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
    group = f"group {standing.group}, submission {standing.work}" if standing.group else ""
    owner = f"counts for {standing.owner}" if standing.owner != standing.student.id else ""
    late = standing.lateness.told
    return " | ".join(
        filter(None, [*standing.holds, unmarked, late, group, owner, *standing.notes, *comments])
    )


def term_csv(term: Mapping[str, Standings], class_list: ClassList, slip_days: int) -> bytes:
    """A grade or the reason for none in each cell. A total waits until all its parts are final."""
    people = {person.id: person for person in class_list.people}
    class_ids = set(people)
    work: dict[Person, dict[str, Standing]] = defaultdict(dict)
    for name, standings in term.items():
        could_be = {each.ids[0]: each.could_be for each in standings.works}
        known = {each.ids[0] for each in standings.works if each.people}
        for standing in standings.people:
            owner = standing.owner
            if standing.work not in known and owner in class_ids:
                owner = f"{owner} ({name})"  # The id is that of someone else in the class.
            for person in could_be[standing.work]:
                work[people[person.id]].setdefault(name, standing)
            if not could_be[standing.work]:
                person = people.setdefault(
                    owner, Person(owner, standing.student.name, listed=False)
                )
                work[person][name] = standing
    out_of = sum(standings.students[0].out_of for standings in term.values())
    rows = []
    for person in people.values():
        if not (person.listed or work[person]):
            continue
        own = list(map(work[person].get, term))
        cells = [ABSENT if s is None else s.outstanding or number(s.final) for s in own]
        finals = [standing.final for standing in own if standing]
        total = None if None in finals else sum(filter(None, finals))
        used = {name: standing.lateness.slip_days for name, standing in work[person].items()}
        left = None if None in used.values() else slip_days - sum(filter(None, used.values()))
        notes = [f"{name}: {counted(days, 'slip day')}" for name, days in used.items() if days]
        notes += [] if person.listed or not class_list.people else ["not in the roster"]
        row = [person.id, person.name, *cells, number(total), number(out_of), person.contact]
        rows.append([*row, *[number(left)] * bool(slip_days), " | ".join(notes)])
    header = ["student", "name", *term, "total", "out_of", "contact"]
    header += [*["slip_days_left"] * bool(slip_days), "notes"]
    return csv_bytes([header, *sorted(rows)], key_columns=[0])
