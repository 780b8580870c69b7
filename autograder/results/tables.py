"""`scores.csv` for an assignment, and `term.csv` for all of them."""

from collections.abc import Mapping

from autograder.course.assignment import Assignment
from autograder.course.spreadsheet import csv_bytes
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
    by_student = {name: {s.student.id: s for s in standings} for name, standings in term.items()}
    names = {s.student.id: s.student.name for standings in term.values() for s in standings}
    out_of = sum(standings[0].out_of for standings in term.values())
    rows = [["student", "name", *term, "total", "out_of"]]
    for student, name in sorted(names.items()):
        own = [standings.get(student) for standings in by_student.values()]
        cells = [ABSENT if s is None else s.outstanding or number(s.final) for s in own]
        finals = [standing.final for standing in own if standing]
        total = None if None in finals else sum(filter(None, finals))
        rows.append([student, name, *cells, number(total), number(out_of)])
    return csv_bytes(rows, key_columns=[0])
