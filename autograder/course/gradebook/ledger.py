"""One assignment's scores and marks, in nbgrader's own tables.

nbgrader's `SaveAutoGrades` commits once a cell. This writes the same rows once a batch.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from autograder.course.assignment import Assignment, Question
from autograder.course.gradebook.connection import RESULTS, WRITTEN, open_gradebook
from autograder.course.gradebook.mark_log import MarkLog
from autograder.course.gradebook.structure import update_structure
from autograder.course.result import Result
from autograder.course.submission import Submission

GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__
STUDENTS, SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__
NOTEBOOKS = api.SubmittedNotebook.__table__
BY_HAND = {GRADES: ("manual_score", "extra_credit"), COMMENTS: ("manual_comment",)}


@dataclass
class Mark:
    """What a marker has entered for a cell."""

    manual_score: float | None = None
    extra_credit: float | None = None
    manual_comment: str | None = None
    is_disputed: bool = False


class Ledger:
    def __init__(self, gradebook: api.Gradebook, assignment: Assignment) -> None:
        update_structure(gradebook, assignment)
        self._session, self._name = gradebook.db, assignment.name
        self._settings = assignment.settings
        self.log = MarkLog(self._session, assignment.name)
        stored = gradebook.find_assignment(assignment.name)
        self._assignment_id = stored.id
        self._notebook_ids = [notebook.id for notebook in stored.notebooks]
        self._cells: dict[sql.Table, dict[str, tuple[str, str]]] = {GRADES: {}, COMMENTS: {}}
        for notebook in stored.notebooks:
            kinds = {GRADES: notebook.grade_cells, COMMENTS: notebook.solution_cells}
            for table, cells in kinds.items():
                for cell in [*cells, *notebook.task_cells]:
                    self._cells[table][cell.id] = (f"{notebook.name}/{cell.name}", notebook.id)

    def results(self, student: str | None = None) -> dict[str, Result]:
        query = sql.select(RESULTS.c.student, RESULTS.c.result).filter_by(assignment=self._name)
        rows = self._session.execute(query.filter_by(student=student) if student else query)
        return {student: Result.from_json(text) for student, text in rows}

    def students(self) -> set[str]:
        """Return those whom nbgrader lists as having handed this assignment in."""
        query = sql.select(SUBMISSIONS.c.student_id).filter_by(assignment_id=self._assignment_id)
        return set(self._session.scalars(query))

    def marks(self, only: str | None = None) -> dict[str, dict[str, Mark]]:
        """Return the marks by student and cell, of the class or of `only` one student."""
        marks: dict[str, dict[str, Mark]] = defaultdict(lambda: defaultdict(Mark))
        for table, fields in BY_HAND.items():
            query = (
                sql.select(SUBMISSIONS.c.student_id, table.c.cell_id, *(table.c[f] for f in fields))
                .select_from(table.join(NOTEBOOKS).join(SUBMISSIONS))
                .where(SUBMISSIONS.c.assignment_id == self._assignment_id)
            )
            query = query.where(SUBMISSIONS.c.student_id == only) if only else query
            for student, cell_id, *values in self._session.execute(query):
                if cell_id in self._cells[table]:
                    mark = marks[student][self._cells[table][cell_id][0]]
                    vars(mark).update(zip(fields, values, strict=True))
        for student, key in self.log.disputed(only):
            marks[student][key].is_disputed = True
        return marks

    def set_mark(
        self, result: Result, question: Question, score: float | None, comment: str
    ) -> None:
        """A test's comment goes to its answer cell, since nbgrader has no other place for it."""
        waits = score is None and result.needs_a_person(question.key)
        self._update(
            GRADES, result.student, question.key, manual_score=score, needs_manual_grade=waits
        )
        for key in question.answers[-1:]:
            self._update(COMMENTS, result.student, key, manual_comment=comment or None)

    def _update(self, table: sql.Table, student: str, key: str, **values: Any) -> None:
        cells = [cell for cell, (name, _) in self._cells[table].items() if name == key]
        own = (
            sql.select(NOTEBOOKS.c.id).join(SUBMISSIONS).where(SUBMISSIONS.c.student_id == student)
        )
        rows = table.update().where(table.c.cell_id.in_(cells), table.c.notebook_id.in_(own))
        self._session.execute(rows, values)

    def save(self, result: Result, submission: Submission) -> None:
        """Store a result, keeping each mark whose text is unchanged. Then call `commit`."""
        earlier = self.results(result.student).get(result.student) or Result(result.student, "")
        result.follow(earlier)
        notebooks = self._submitted_notebooks(submission)
        for table in BY_HAND:
            self._save_cells(table, notebooks, result, earlier.texts)
        row = {"assignment": self._name, "student": result.student, "result": result.to_json()}
        self._session.execute(RESULTS.insert().prefix_with("OR REPLACE"), row)

    def written_tables(self) -> set[str]:
        query = sql.select(WRITTEN.c.digest).filter_by(assignment=self._name)
        return set(self._session.scalars(query))

    def note_table(self, digest: str) -> None:
        row = {"assignment": self._name, "digest": digest}
        self._session.execute(WRITTEN.insert().prefix_with("OR IGNORE"), row)
        self.commit()

    def commit(self) -> None:
        self._session.commit()

    def _submitted_notebooks(self, work: Submission) -> dict[str, str]:
        student = work.student.id
        name = "" if work.student.name == student else work.student.name
        # nbgrader writes a name into its pages as it stands.
        listed = {"id": student, "last_name": re.sub(r"""[<>&"\\]""", "", name)[:128] or None}
        self._session.execute(STUDENTS.insert().prefix_with("OR IGNORE"), listed)
        submission = self._row_id(
            SUBMISSIONS, assignment_id=self._assignment_id, student_id=student
        )
        at = work.handed_in and self._settings.aware(work.handed_in)
        stamp = at and at.astimezone(UTC).replace(tzinfo=None)
        self._session.execute(SUBMISSIONS.update().filter_by(id=submission), {"timestamp": stamp})
        return {
            notebook: self._row_id(NOTEBOOKS, assignment_id=submission, notebook_id=notebook)
            for notebook in self._notebook_ids
        }

    def _row_id(self, table: sql.Table, **fields: str) -> str:
        self._session.execute(table.insert().prefix_with("OR IGNORE"), fields)
        return self._session.scalar(sql.select(table.c.id).filter_by(**fields))

    def _save_cells(
        self, table: sql.Table, notebooks: dict[str, str], result: Result, texts: dict[str, str]
    ) -> None:
        query = table.select().where(table.c.notebook_id.in_(notebooks.values()))
        stored = {row.cell_id: row._asdict() for row in self._session.execute(query)}
        rows = []
        for cell_id, (key, notebook) in self._cells[table].items():
            new = {"id": api.new_uuid(), "cell_id": cell_id, "notebook_id": notebooks[notebook]}
            row = stored.get(cell_id) or new | dict.fromkeys(BY_HAND[table])
            # Format 1 stored only the first part of a digest, without the answer's files.
            if key in texts and not result.texts[key].startswith(texts[key]):
                _shelve(row, BY_HAND[table], result, f"{table.name}/{key}", texts[key], key)
            if table is GRADES:
                # An empty cell that is held has nbgrader's own 0 until a marker decides.
                row["auto_score"] = result.scores.get(key)
                if row["auto_score"] is None and key in result.holds:
                    row["auto_score"] = 0.0
                row["needs_manual_grade"] = row["manual_score"] is None and result.needs_a_person(
                    key
                )
            else:
                row["auto_comment"] = "No response." if result.answers.get(key) == "" else None
            rows.append(row)
        if rows:
            self._session.execute(table.insert().prefix_with("OR REPLACE"), rows)


@contextmanager
def open_ledger(assignment: Assignment) -> Iterator[Ledger]:
    with open_gradebook(assignment.course) as gradebook:
        yield Ledger(gradebook, assignment)


def _shelve(
    row: dict[str, Any], fields: tuple[str, ...], result: Result, place: str, old: str, key: str
) -> None:
    """Put away the mark of the old text, and bring back any that the new text once had."""
    mark = {field: row[field] for field in fields}
    if any(value is not None for value in mark.values()):
        result.shelf[f"{place}/{old}"] = mark
    row |= result.shelf.pop(f"{place}/{result.texts[key]}", dict.fromkeys(fields))
