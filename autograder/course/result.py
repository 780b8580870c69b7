"""What grading found for one submission. The gradebook stores it as JSON."""

import enum
import json
from dataclasses import dataclass, field
from typing import Any

from autograder.course.assignment import Assignment
from autograder.course.files import digest
from autograder.course.submission import Submission
from labkit.checking.verdict import Verdict


class State(enum.StrEnum):
    GRADED = "graded"
    UNREADABLE = "unreadable"
    WRONG_ASSIGNMENT = "wrong assignment"
    NO_FILE = "no file was handed in"
    CRASHED = "the grader failed on it"
    OUT_OF_DATE = "not graded yet"


@dataclass
class Result:
    """Cells go by their keys. A score of None waits for a marker."""

    student: str
    fingerprint: str
    state: State = State.GRADED
    cause: str = ""  # of any other state
    ran_all: bool = False
    notes: list[str] = field(default_factory=list)
    scores: dict[str, float | None] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    holds: dict[str, str] = field(default_factory=dict)  # why a person must confirm a score
    answers: dict[str, str] = field(default_factory=dict)  # empty where the stub is untouched
    # A mark belongs to the text that it was given to. `texts` holds a digest of each cell's, and
    # `shelf` the marks of earlier texts, which come back if the student returns to one.
    texts: dict[str, str] = field(default_factory=dict)
    shelf: dict[str, dict[str, Any]] = field(default_factory=dict)
    work_digest: str = ""  # of the submission
    papers_digest: str = ""  # of its files that a marker may have read, such as a PDF
    # For the report's groups of identical work. Blank work and short answers have no entry.
    file_digests: dict[str, str] = field(default_factory=dict)  # by the name of the sheet
    answer_digests: dict[str, str] = field(default_factory=dict)
    compared_code: dict[str, str] = field(default_factory=dict)  # an answer with its helpers

    @property
    def status(self) -> str:
        return f"{self.state}: {self.cause}" if self.cause else str(self.state)

    @property
    def points(self) -> float:
        """The automatic points."""
        return round(sum(filter(None, self.scores.values())), 4)

    def follow(self, earlier: "Result") -> None:
        """Take over the earlier texts. A cell's mark also depends on the work around the cell."""
        is_new = earlier.work_digest not in ("", self.work_digest)
        for key, text in self.texts.items():
            version, _, old = earlier.texts.get(key, "").rpartition("/")
            if not old or not text.startswith(old):
                continue
            if key in self.verdicts:
                has_changed = self.scores[key] != earlier.scores.get(key)
            else:
                has_changed = key in self.scores and self.papers_digest != earlier.papers_digest
            if version := self.work_digest if is_new and has_changed else version:
                self.texts[key] = f"{version}/{text}"
        self.texts, self.shelf = earlier.texts | self.texts, earlier.shelf
        if self.state is not State.GRADED:
            self.work_digest, self.papers_digest = earlier.work_digest, earlier.papers_digest

    def was_marked_before(self, key: str) -> bool:
        return any(place.startswith(f"grade/{key}/") for place in self.shelf)

    def hold_on(self, key: str) -> str:
        """Return why this cell's automatic score does not count until a marker confirms it."""
        if self.scores.get(key) is not None and self.was_marked_before(key):
            return "a marker set its score, and the answer has changed after it was marked."
        return self.holds.get(key, "")

    def needs_a_person(self, key: str) -> bool:
        return self.scores.get(key) is None or bool(self.hold_on(key))

    def to_json(self) -> str:
        fields = {name: value for name, value in vars(self).items() if name not in _IN_STATUS}
        return json.dumps(fields | {"status": self.status}, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Result":
        fields = json.loads(text)
        state, _, cause = fields.pop("status").partition(": ")
        verdicts = {key: Verdict(**found) for key, found in fields.pop("verdicts").items()}
        return cls(**fields, state=State(state), cause=cause, verdicts=verdicts)


_IN_STATUS = ("state", "cause")


def fingerprint(assignment: Assignment, submission: Submission) -> str:
    """Return a digest of all that a submission's scores depend on."""
    problem, set_aside = submission.receipt.problem or "", submission.receipt.set_aside
    return digest([assignment.fingerprint, submission.digest, problem, *set_aside])
