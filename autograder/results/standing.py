"""Where each student stands: automatic scores, marks and the late penalty, put together."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.course.assignment import Assignment, Question
from autograder.course.gradebook.ledger import Ledger, Mark
from autograder.course.result import Result, State, fingerprint
from autograder.course.submission import Student, Submission
from autograder.results.lateness import Deadlines, Lateness
from labkit.checking.verdict import Verdict


@dataclass(frozen=True)
class Item:
    """One question of one student. `score` is None until it is marked."""

    question: Question
    score: float | None
    by_marker: bool
    verdict: Verdict | None
    answer: str
    comments: list[str]
    hold: str  # why a person must confirm the score; empty once one has


@dataclass(frozen=True)
class Standing:
    student: Student
    state: State
    status: str  # the state, with its cause
    out_of: float
    lateness: Lateness
    items: list[Item] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def total(self) -> float | None:
        """The points so far, before any penalty."""
        scores = [item.score or 0 for item in self.items]
        return round(sum(scores), 4) if self.state is State.GRADED else None

    @property
    def unmarked(self) -> list[str]:
        return [item.question.column for item in self.items if item.score is None]

    @property
    def holds(self) -> list[str]:
        return [f"{item.question.column} is held: {item.hold}" for item in self.items if item.hold]

    @property
    def penalty(self) -> float | None:
        if self.total is None or self.lateness.share is None:
            return None
        return round(min(max(self.total, 0), self.lateness.share * self.out_of), 4)

    @property
    def final(self) -> float | None:
        """The grade to send to the LMS, once nothing is outstanding."""
        if self.total is None or self.penalty is None or self.unmarked or self.holds:
            return None
        return round(self.total - self.penalty, 4)

    @property
    def outstanding(self) -> str:
        """Why there is no final grade."""
        if self.state is not State.GRADED:
            return self.status
        if self.holds:
            return "held for a person to look at"
        if self.unmarked:
            return "unmarked"
        return self.lateness.told if self.penalty is None else ""


@dataclass(frozen=True)
class Standings:
    """A class. `unmatched` are the names in the settings that belong to no submission."""

    students: list[Standing]
    unmatched: list[str]


def class_standings(
    assignment: Assignment, submissions: Mapping[str, Submission], ledger: Ledger
) -> Standings:
    results, marks = ledger.results(), ledger.marks()
    students = [submission.student for submission in submissions.values()]
    deadlines = Deadlines(assignment.settings, assignment.name, students)
    standings = [
        _standing(
            assignment, submission, results.get(name), marks[name], deadlines.lateness(submission)
        )
        for name, submission in submissions.items()
    ]
    return Standings(standings, deadlines.unmatched)


def _standing(
    assignment: Assignment,
    submission: Submission,
    result: Result | None,
    marks: dict[str, Mark],
    late: Lateness,
) -> Standing:
    student, out_of = submission.student, assignment.points
    if result is None or result.fingerprint != fingerprint(assignment, submission):
        result = Result(student.id, "", State.OUT_OF_DATE, "run lowrank grade")
    if result.state is not State.GRADED:
        return Standing(student, result.state, result.status, out_of, late)
    items = [_item(question, result, marks) for question in assignment.questions]
    notes = list(result.notes)
    for item in items:
        name = f'"{item.question.title}"' if item.question.title else item.question.column
        if (marks[item.question.key].manual_score or 0) > item.question.points:
            notes.append(f"The mark for {name} is above its points.")
        if item.score is None and result.was_marked_before(item.question.key):
            notes.append(f"The answer to {name} changed after it was marked.")
    return Standing(student, result.state, result.status, out_of, late, items, notes)


def _item(question: Question, result: Result, marks: dict[str, Mark]) -> Item:
    mark = marks[question.key]
    by_marker = mark.manual_score is not None
    score = mark.manual_score if by_marker else result.scores[question.key]
    hold = "" if by_marker or not question.points else result.hold_on(question.key)
    return Item(
        question,
        score=None if score is None else round(score + (mark.extra_credit or 0), 4),
        by_marker=by_marker,
        verdict=result.verdicts.get(question.key),
        answer="\n\n".join(filter(None, map(result.answers.get, question.answers))),
        comments=[text for key in question.answers if (text := marks[key].manual_comment)],
        hold="two marks differ, or one is for an earlier text." if mark.is_disputed else hold,
    )
