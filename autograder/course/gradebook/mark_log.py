"""Who gave each mark, when, and to which text. Nothing in the log is ever deleted."""

import enum
from dataclasses import dataclass
from typing import Annotated, Any

import sqlalchemy as sql
from pydantic import AwareDatetime, BaseModel, Field, StringConstraints
from sqlalchemy.dialects.sqlite import insert

from autograder.course.gradebook.connection import MARKS, RUBRIC

Name = Annotated[str, StringConstraints(max_length=300)]


class Given(BaseModel):
    """A mark as a marker gave it.

    `sitting` names one opening of the page, which counts its edits. `seen` holds, for each
    sitting, the last edit of this answer that the marker knew. A mark replaces only what it saw.
    """

    assignment: Name
    question: Name
    answer: Name
    text: Name  # the digest of the text that was shown
    sitting: Name
    seen: dict[Name, int]
    lines: list[Name] = []  # of the rubric
    score: Annotated[float, Field(ge=0, allow_inf_nan=False, strict=True)] | None = None
    comment: Annotated[str, StringConstraints(max_length=50_000)] = ""
    marker: Name = ""
    at: AwareDatetime | None = None

    def has_seen(self, other: "Given") -> bool:
        return self.seen.get(other.sitting, -1) >= other.seen.get(other.sitting, 0)

    def agrees_with(self, other: "Given") -> bool:
        return (self.score, self.comment) == (other.score, other.comment)


class MarkState(enum.StrEnum):
    ACCEPTED = "accepted"
    DISPUTED = "disputed"  # it waits for a decision
    CLOSED = "closed"  # decided, or the same as the mark that was there


@dataclass
class Logged:
    number: int
    student: str
    state: MarkState
    given: Given


class MarkLog:
    def __init__(self, session: Any, assignment: str) -> None:
        self._session, self._assignment = session, assignment

    def begin(self) -> None:
        """Keep other writers out until the commit, so that what is read next stays true."""
        self._session.execute(MARKS.delete().where(sql.false()))

    def read(self, question: str, student: str | None = None, after: int = 0) -> list[Logged]:
        query = MARKS.select().filter_by(assignment=self._assignment, question=question)
        query = query.filter_by(student=student) if student else query
        rows = self._session.execute(query.where(MARKS.c.number > after).order_by("number"))
        return [
            Logged(
                row.number, row.student, MarkState(row.state), Given.model_validate_json(row.mark)
            )
            for row in rows
        ]

    def disputed(self, only: str | None = None) -> set[tuple[str, str]]:
        """Return the student and the question of each mark that waits for a decision."""
        query = sql.select(MARKS.c.student, MARKS.c.question)
        query = query.filter_by(assignment=self._assignment, state=MarkState.DISPUTED)
        query = query.filter_by(student=only) if only else query
        return {(student, question) for student, question in self._session.execute(query)}

    def add(self, student: str, given: Given, state: MarkState) -> None:
        place = {"assignment": self._assignment, "student": student, "question": given.question}
        row = place | {"state": state, "mark": given.model_dump_json()}
        self._session.execute(MARKS.insert(), row)

    def close(self, logged: Logged) -> None:
        change = MARKS.update().filter_by(number=logged.number)
        self._session.execute(change, {"state": MarkState.CLOSED})

    def rubric_changes(self, question: str) -> list[Any]:
        query = RUBRIC.select().filter_by(assignment=self._assignment, question=question)
        return list(self._session.execute(query.order_by(sql.text("rowid"))))

    def change_rubric(self, question: str, line: str, points: float, added: bool) -> None:
        row = insert(RUBRIC).values((self._assignment, question, line, points, added))
        self._session.execute(row.on_conflict_do_update(set_={"points": points}))
