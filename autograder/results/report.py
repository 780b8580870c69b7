"""`report.html`: how the class did, what to teach again, and who needs attention."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from autograder.course.assignment import Assignment
from autograder.course.result import State
from autograder.results import identical
from autograder.results.pages import render
from autograder.results.standing import Item, Standing, Standings
from labkit.checking.judging import BORROWED
from labkit.checking.verdict import Status
from labkit.running.runner import STOPPED

BINS = 10
STRUGGLING_BELOW = 0.4


@dataclass
class QuestionRow:
    name: str
    points: float
    mean: float | None
    pass_rate: float | None
    not_attempted: int
    unmarked: int


@dataclass
class MistakeRow:
    exercise: str
    name: str
    section: str
    students: list[str]


def report_html(
    assignment: Assignment, standings: Standings, absent: list[str], groups: list[identical.Group]
) -> str:
    graded = [standing for standing in standings.students if standing.state is State.GRADED]
    totals = [standing.total or 0 for standing in graded]
    by_question = zip(*(standing.items for standing in graded), strict=True)
    attention = [(s, reasons) for s in standings.students if (reasons := _concerns(s))]
    return render(
        "report.html",
        assignment=assignment,
        standings=standings,
        graded=graded,
        unmarked=[standing for standing in graded if standing.unmarked],
        held=[standing for standing in graded if standing.holds],
        late=[s for s in graded if s.lateness.days or s.lateness.is_penalised],
        median=statistics.median(totals) if totals else None,
        histogram=_histogram(totals, assignment.points),
        questions=[_question_row(items) for items in by_question],
        mistakes=_mistakes(graded),
        attention=sorted(attention, key=lambda e: e[0].state is State.GRADED and not e[0].holds),
        absent=absent,
        identical=identical.by_kind(groups),
        most_groups=identical.MOST_GROUPS,
        most_students=identical.MOST_STUDENTS,
    )


def _histogram(totals: list[float], out_of: float) -> list[tuple[str, int]]:
    counts = Counter(min(BINS - 1, max(0, int(BINS * total / (out_of or 1)))) for total in totals)
    return [(f"{100 * index // BINS}", counts[index]) for index in range(BINS)]


def _question_row(items: tuple[Item, ...]) -> QuestionRow:
    question = items[0].question
    scores = [item.score for item in items if item.score is not None]
    return QuestionRow(
        name=question.column,
        points=question.points,
        mean=round(statistics.fmean(scores), 2) if scores else None,
        pass_rate=statistics.fmean(s >= question.points for s in scores) if scores else None,
        not_attempted=sum(map(_not_attempted, items)),
        unmarked=len(items) - len(scores),
    )


def _not_attempted(item: Item) -> bool:
    if item.verdict:
        return item.verdict.status == Status.NOT_ATTEMPTED
    return item.score == 0 and not item.answer


def _mistakes(graded: list[Standing]) -> list[MistakeRow]:
    students = defaultdict(list)
    for standing in graded:
        for verdict in (item.verdict for item in standing.items):
            if verdict and verdict.mistake:
                students[verdict.name, verdict.mistake, verdict.section].append(standing.student.id)
    rows = [MistakeRow(*mistake, made_by) for mistake, made_by in students.items()]
    return sorted(rows, key=lambda row: -len(row.students))


def _concerns(standing: Standing) -> list[str]:
    if standing.state is not State.GRADED:
        return [f"Not scored, {standing.status}."]
    concerns = list(filter(None, [*standing.holds, *standing.notes, standing.lateness.doubt]))
    if hold := standing.lateness.hold:
        concerns.append(f"No final grade: {hold.reason}. {hold.advice}")
    for item in standing.items:
        if item.verdict and item.verdict.mistake in (STOPPED, BORROWED):
            concerns.append(f"`{item.question.column}`: {item.verdict.mistake}.")
    scored = sum(item.question.points for item in standing.items if item.score is not None)
    if (standing.total or 0) < STRUGGLING_BELOW * scored:
        concerns.append(f"Under {STRUGGLING_BELOW:.0%} of the points scored so far.")
    return concerns
