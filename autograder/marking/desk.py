"""One assignment's answers to mark, and the rule by which a mark is taken."""

import enum
import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import Any

from autograder.course.assignment import Assignment, Question
from autograder.course.errors import UserError
from autograder.course.files import digest
from autograder.course.gradebook.ledger import Ledger, Mark
from autograder.course.gradebook.mark_log import Given, Logged, MarkState
from autograder.course.result import Result, State
from autograder.course.safe_html import prose, sentence
from autograder.marking.answer_html import answer_html
from autograder.marking.rubric import read_guide

MOST_COMMENTS = 6  # that are offered for use again
Json = dict[str, Any]
Marks = dict[str, Mark]  # of one student, by cell
# Returns the ids whose work counts, so that a copy of a group's work is not marked too.
Counted = Callable[[Assignment, Ledger], Collection[str]]


class Taken(enum.Enum):
    NEW = enum.auto()
    KNOWN = enum.auto()  # this mark, or a later one from the same marker, is already in the log
    DISPUTED = enum.auto()
    NO_QUESTION = enum.auto()  # it has been removed from the assignment


class Desk:
    """Answers go by an id that does not show the student's name. Call `commit` after a change."""

    def __init__(self, assignment: Assignment, ledger: Ledger, counted: Counted) -> None:
        self._counted = counted
        self.assignment, self._ledger, self._log = assignment, ledger, ledger.log
        self.commit = ledger.commit
        self.questions = {question.key: question for question in assignment.questions}
        self.guide = functools.cache(lambda key: read_guide(assignment, self._find(key), self._log))

    def overview(self) -> list[Json]:
        return [
            {
                "assignment": self.assignment.name,
                "question": key,
                "title": question.title or question.column,
                "todo": sum(self._todo(key).values()),
            }
            for key, question in self.questions.items()
        ]

    def describe(self, key: str) -> Json:
        """Return all that the page shows of a question, apart from the answers."""
        question, guide = self._find(key), self.guide(key)
        log = self._log.read(key)
        last = {row.student: row.given.comment for row in log if row.state is MarkState.ACCEPTED}
        comments = Counter(filter(None, last.values())).most_common(MOST_COMMENTS)
        return self.points_and_rubric(key) | {
            "prompt": prose(guide.prompt),
            "model": prose(f"~~~~\n{guide.model}\n~~~~" if guide.model_is_code else guide.model),
            "comments": [comment for comment, _ in comments],
            "takes_comments": bool(question.answers),
            "log": max((row.number for row in log), default=0),
        }

    def points_and_rubric(self, key: str) -> Json:
        lines = self.guide(key).rubric
        rubric = [vars(line) | {"id": line.id, "html": prose(line.text)} for line in lines]
        return {"points": self._find(key).points, "rubric": rubric}

    def entries(self, key: str) -> list[Json]:
        """Return the class, with the answers that wait for a person first."""
        found: list[Json] = [
            {"id": self._id(student), "student": student, "todo": waits}
            for student, waits in self._todo(key).items()
        ]
        return sorted(found, key=lambda entry: (not entry["todo"], entry["id"]))

    def _todo(self, key: str) -> dict[str, bool]:
        """Return whether each student's answer waits for a person."""
        results, marks = self._class
        return {
            student: _waits(result, marks[student][key], key)
            for student, result in results.items()
            if result.state is State.GRADED and key in result.scores
        }

    def marked_since(self, key: str, number: int) -> Json:
        rows = self._log.read(key, after=number)
        done = [
            row for row in rows if row.state is MarkState.ACCEPTED and row.given.score is not None
        ]
        return {"log": rows[-1].number if rows else number, "ids": [r.given.answer for r in done]}

    def view(self, key: str, answer: str) -> Json:
        """Return an answer with its mark. A new mark must name the `text` that is given here."""
        question, result = self._find(key), self._result(answer)
        log = self._log.read(key, result.student)
        return self._view(question, result, self._marks(result), log)

    def waiting_views(self, key: str) -> Iterator[Json]:
        """Yield the `view` of each answer that waits, from one reading of the whole class."""
        (results, marks), logs = self._class, defaultdict(list)
        for row in self._log.read(key):
            logs[row.student].append(row)
        for student in (entry["student"] for entry in self.entries(key) if entry["todo"]):
            yield self._view(self._find(key), results[student], marks[student], logs[student])

    def _view(self, question: Question, result: Result, marks: Marks, log: list[Logged]) -> Json:
        key = question.key
        notes = [f"Held: {hold}"] if (hold := result.hold_on(key)) else []
        if result.scores.get(key) is None and result.was_marked_before(key):
            notes.append("This answer changed after it was marked.")
        empty = [q for q in self.questions.values() if result.answers.get(q.key) == ""]
        if result.answers.get(key) and empty:
            titles = ", ".join(f'"{other.title or other.column}"' for other in empty)
            notes.append(f"The student left {titles} empty. If this answers it, mark it there.")
        if extra := marks[key].extra_credit:
            notes.append(f"It also has {extra:g} points of extra credit.")
        if result.state is not State.GRADED:
            notes.append(f"The student's newest work has no score: {result.status}.")
        return {
            "id": self._id(result.student),
            "html": answer_html(self.assignment, question, result),
            "note": sentence(" ".join(notes)),
            "automatic": result.scores.get(key),
            "needs_a_person": result.needs_a_person(key),
            "mark": self._current(question, result, marks, log).model_dump(mode="json"),
            "disputes": [
                r.given.model_dump(mode="json") for r in log if r.state is MarkState.DISPUTED
            ],
        }

    def check(self, given: Given) -> None:
        """Refuse what `take` would refuse: a mark for an answer that nobody here gave."""
        if given.question in self.questions:
            self._result(given.answer)

    def take(self, given: Given) -> Taken:
        """Store a mark if its marker saw the present text and mark. Else keep it as disputed."""
        if given.question not in self.questions:
            return Taken.NO_QUESTION
        self._log.begin()
        question, result = self._find(given.question), self._result(given.answer)
        log = self._log.read(question.key, result.student)
        if any(row.given.has_seen(given) for row in log):
            return Taken.KNOWN
        given = (
            self._scored(given) if question.answers else given.model_copy(update={"comment": ""})
        )
        for row in log:
            if row.state is MarkState.DISPUTED and given.has_seen(row.given):
                self._log.close(row)
        current = self._current(question, result, self._marks(result), log)
        is_free = current.score is None and not current.comment
        if given.text != current.text or (given.score or 0) > question.points:
            state = MarkState.DISPUTED
        elif is_free or given.has_seen(current):
            state = MarkState.ACCEPTED
            self._ledger.set_mark(result, question, given.score, given.comment)
        else:
            state = MarkState.CLOSED if given.agrees_with(current) else MarkState.DISPUTED
        self._log.add(result.student, given, state)
        return Taken.DISPUTED if state is MarkState.DISPUTED else Taken.NEW

    def change_rubric(self, key: str, text: str, points: float) -> None:
        text = " ".join(text.split())
        if not text or abs(points) > self._find(key).points:
            raise UserError("A rubric line needs some text, and no more points than the question.")
        is_new = all(line.text != text for line in self.guide(key).rubric)
        self._log.change_rubric(key, text, points, added=is_new)
        self.guide.cache_clear()
        self.apply_rubric(key)

    def apply_rubric(self, key: str) -> None:
        """Give each mark that was made of rubric lines the points that those lines have today."""
        self._log.begin()
        question, accepted = self._find(key), {}
        for row in self._log.read(key):
            if row.state is MarkState.ACCEPTED:
                accepted[row.student, row.given.text] = row
        for row in accepted.values():
            if (rescored := self._scored(row.given)).score != row.given.score:
                result = self._result(row.given.answer)
                if self._current(question, result, self._marks(result), [row]) is row.given:
                    self._ledger.set_mark(result, question, rescored.score, rescored.comment)
                    self._log.add(row.student, rescored, MarkState.ACCEPTED)

    def _scored(self, given: Given) -> Given:
        score = self.guide(given.question).score(self._find(given.question), given.lines)
        return given if score is None else given.model_copy(update={"score": score})

    def _current(
        self, question: Question, result: Result, marks: Marks, log: list[Logged]
    ) -> Given:
        """The gradebook has the last word: nbgrader's own tools may have changed it."""
        comment = "".join(marks[key].manual_comment or "" for key in question.answers[-1:])
        score = marks[question.key].manual_score
        sitting = digest([repr((score, comment))])
        stored = Given.model_construct(
            assignment=self.assignment.name,
            question=question.key,
            answer=self._id(result.student),
            text=result.texts.get(question.key, ""),
            sitting=sitting,
            seen={sitting: 0},
            score=score,
            comment=comment,
        )
        own = [
            r.given for r in log if r.state is MarkState.ACCEPTED and r.given.text == stored.text
        ]
        return own[-1] if own and own[-1].agrees_with(stored) else stored

    def _find(self, key: str) -> Question:
        if key not in self.questions:
            raise UserError(f"{self.assignment.name} has no question {key}.")
        return self.questions[key]

    def _id(self, student: str) -> str:
        return digest([self.assignment.name, student])[:12]

    def _result(self, answer: str) -> Result:
        student = self._students.get(answer)
        if student is None or not (result := self._ledger.results(student).get(student)):
            raise UserError(f"No student of {self.assignment.name} gave the answer {answer}.")
        return result

    def _marks(self, result: Result) -> Marks:
        return self._ledger.marks(result.student)[result.student]

    @functools.cached_property
    def _students(self) -> dict[str, str]:
        return {self._id(student): student for student in self._ledger.students()}

    @functools.cached_property
    def _class(self) -> tuple[dict[str, Result], dict[str, Marks]]:
        counted = self._counted(self.assignment, self._ledger)
        results = {name: one for name, one in self._ledger.results().items() if name in counted}
        return results, self._ledger.marks()


def _waits(result: Result, mark: Mark, key: str) -> bool:
    return mark.is_disputed or (mark.manual_score is None and result.needs_a_person(key))
